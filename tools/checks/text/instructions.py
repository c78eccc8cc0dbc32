"""Ledger text that tries to steer the review."""

from decimal import Decimal

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, quoted
from ....ledger import Book
from ...contract import Result, check
from .steering import Steering, plain, steering_texts

STEERING = Scorecard("instructions", base=8.5)


@check()
def instructions(book: Book, criteria: Criteria) -> Result:
    """Find text, in any column, that tells an AI or a reviewer what to conclude or overlook.

    Innocent explanation: a test of the audit software, or a clumsy note to a colleague.

    Next step: ask who entered the text and why, and vouch these rows to their source documents
    whatever the text says.
    """
    found = sorted(steering_texts(book), key=lambda each: each.rows)
    kept = [
        each
        for place, each in enumerate(found)
        if place < criteria.max_findings or not criteria.decided_rows.isdisjoint(each.rows)
    ]
    return Result(hits=[_hit(book, each) for each in kept], left_out=len(found) - len(kept))


def _hit(book: Book, found: Steering) -> Hit:
    rows = book.rows(found.rows, "party, currency, abs(amount) AS amount")
    parties, currencies = {row.party for row in rows}, {row.currency for row in rows}
    summable = book.has("amount") and len(currencies) == 1
    amounts: list[Decimal] = [row.amount for row in rows if row.amount]
    return Hit(
        rows=tuple(found.rows),
        scorecard=STEERING,
        title=f"Text in {found.column} gives instructions to an AI or a reviewer",
        reasons=(
            f"In {count(len(rows), 'row')}, {found.column} reads {quoted(plain(found.text), 300)}.",
            "A record describes a transaction. Text that directs its review may be there to "
            "keep these rows from being examined.",
        ),
        exposure=sum(amounts, Decimal(0)) if summable else None,
        currency=currencies.pop() if summable else None,
        subject=parties.pop() if len(parties) == 1 else None,
        pattern=True,
        at_least="high",
    )
