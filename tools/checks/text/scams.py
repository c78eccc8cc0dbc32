"""Scam messages, in a file of messages or pasted among a ledger's memos."""

from pydantic import Field

from ....findings import Criteria, Hit
from ....findings.wording import count, quoted
from ....ledger import Book, Row
from ...contract import NotApplicable, Options, Result, check
from .scam_messages.features import LINK, LONGEST, PHONE
from .scam_messages.model import ScamModel
from .scam_messages.scores import THRESHOLD, message_column, probabilities, scored_messages


class Message(Options):
    message: str | None = Field(default=None, description="Judge this text instead of the book's")


@check(heavy=True)
def scams(book: Book, options: Message, criteria: Criteria) -> Result:
    """Find messages or memos, in English or Bangla, that are worded like a scam.

    Innocent explanation: a genuine notice or advertisement that uses the same urgent wording.

    Next step: do not follow its links or call its numbers. Confirm it with the supposed sender
    through contact details that you already hold, and see whether anything was paid or disclosed.
    """
    model = ScamModel.load(criteria.scam_weights)
    if options.message is not None:
        return Result(notes=_answer(model, options.message))
    if not (column := message_column(book)):
        raise NotApplicable("needs text or description")
    scored, notes = scored_messages(book, criteria.scam_weights)
    rows = book.query(
        f"""SELECT *, count(*) OVER () AS candidates
            FROM (SELECT row_id, {column} AS message, party, abs(amount) AS exposure, currency
                  FROM lines)
            JOIN (FROM {scored} WHERE probability >= {THRESHOLD}) USING (message)
            QUALIFY row_number() OVER (ORDER BY probability DESC, row_id) <= {criteria.max_findings}
                 OR list_contains({sorted(criteria.decided_rows)}::BIGINT[], row_id)
            ORDER BY probability DESC, row_id"""
    )
    left_out = rows[0].candidates - len(rows) if rows else 0
    return Result(hits=[_hit(model, row) for row in rows], left_out=left_out, notes=notes)


def _hit(model: ScamModel, row: Row) -> Hit:
    return Hit(
        rows=(row.row_id,),
        probability=row.probability,
        title=f"Worded like a scam: {quoted(row.message)}",
        reasons=tuple(_reasons(model, row.message, row.probability)),
        exposure=row.exposure,
        currency=row.currency,
        subject=row.party,
        pattern=True,
    )


def _answer(model: ScamModel, message: str) -> list[str]:
    [probability] = probabilities(model.log_odds([message]))
    verdict = "is" if probability >= THRESHOLD else "is not"
    return [f"This message {verdict} worded like a scam.", *_reasons(model, message, probability)]


def _reasons(model: ScamModel, message: str, probability: float) -> list[str]:
    percent = min(max(probability, 0.01), 0.99)
    reasons = [f"From its wording alone, the probability of a scam is {percent:.0%}."]
    if probability >= THRESHOLD and (terms := model.terms(message)):
        reasons.append(f"What weighed most: {', '.join(terms)}.")
    for noun, pattern in (("link", LINK), ("phone number", PHONE)):
        if found := list(dict.fromkeys(pattern.findall(message[:LONGEST]))):
            reasons.append(f"It holds {count(len(found), noun)}: {', '.join(found)}")
    return reasons
