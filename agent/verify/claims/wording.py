"""Claims that words and coding prove: parts of one document, a memo or a clause."""

from collections import defaultdict

from ....findings.wording import count
from ....ledger import Book, Row, quote_name
from ....tools.documents.quotations import find_quotation
from ...text import quoted
from ..memos import ASSERTS, TERMS, holds_words, plain_words, undated
from .kinds import CODINGS, FACTS, WORDINGS, Claim, Flagged, Proof, Unproven


def parts(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    rows = book.rows(flagged.rows, FACTS)
    numbers = ("entry",) if book.kind == "journal" else ("invoice_key", "entry", "id")
    shared = [{getattr(row, name) for row in rows} for name in numbers]
    is_one_document = any(len(values) == 1 and None not in values for values in shared)
    if not is_one_document or len({(row.party, row.date) for row in rows}) > 1:
        raise Unproven("the rows do not share one vendor, date and document number")
    if not _equal_amounts(rows):
        raise Unproven("it explains equal amounts, and these rows differ")
    coding = ", ".join(["amount, account, category, unit", *map(quote_name, book.units)])
    groups: defaultdict[object, list[Row]] = defaultdict(list)
    for row, codes in zip(rows, book.rows(flagged.rows, coding), strict=True):
        groups[tuple(codes)].append(row)
    if not all(len(alike) == 1 or _worded_apart(alike) for alike in groups.values()):
        raise Unproven("two of the rows have the same amount, coding and goods")
    words = f"The {count(len(rows), 'row')} are lines of one document, each for something else."
    return Proof(words, tuple(flagged.rows[:10]))


def _equal_amounts(rows: list[Row]) -> list[list[Row]]:
    groups: defaultdict[object, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.amount, row.currency].append(row)
    return [group for group in groups.values() if len(group) > 1 and group[0].amount]


def _worded_apart(rows: list[Row]) -> bool:
    """A memo that only adds to another, as "Leaflets (urgent)" does, names the same goods."""
    memos = [row.description or "" for row in rows]
    return all(plain_words(memo) and not ASSERTS.search(memo) for memo in memos) and not any(
        holds_words(memo, other)
        for at, memo in enumerate(memos)
        for other in memos[:at] + memos[at + 1 :]
    )


def quotation(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    rows = book.rows(flagged.rows, f"{FACTS}, concat_ws(' ', description, text) AS memo")
    holding = [row for row in rows if holds_words(row.memo, claim.quote)]
    if not holding or sum(map(str.isalpha, claim.quote)) < 2:
        raise Unproven("those exact words are not in a flagged row's description")
    if any(ASSERTS.search(row.memo) for row in holding):
        raise Unproven("a memo can describe goods, but never proves an approval or a refund")
    is_one_entry = book.kind == "journal" and len({row.entry for row in rows}) == 1
    repeats = [] if is_one_entry else _equal_amounts(rows)
    is_of_goods = (WORDINGS | CODINGS).issuperset(flagged.checks[:1]) and not repeats
    if not (is_of_goods or TERMS.search(claim.quote)):
        raise Unproven("only a quantity, a period or terms can account for a sum, not the goods")
    if repeats:
        if not all(map(_worded_apart, repeats)) or len(holding) == len(rows):
            raise Unproven("the words do not tell the equal amounts apart")
    elif {r.entry or r.row_id for r in holding} != {r.entry or r.row_id for r in rows}:
        raise Unproven("the words are in only some of the flagged rows")
    elif _is_usual(book, holding[0], claim.quote, flagged):
        raise Unproven("the vendor's or account's ordinary rows say the same")
    first = holding[0].row_id
    return Proof(f"The description in row {first} says {quoted(claim.quote)}.", (first,))


def _is_usual(book: Book, row: Row, words: str, flagged: Flagged) -> bool:
    if not (goods := undated(words)):
        return True
    whose = "party" if row.party else "account"
    others = book.query(
        f"""SELECT description, count(*) AS size FROM lines
            WHERE {whose} = $name AND row_id NOT IN (SELECT unnest($ids)) GROUP BY 1""",
        {"name": getattr(row, whose), "ids": flagged.rows},
    )
    alike = sum(each.size for each in others if holds_words(undated(each.description), goods))
    if WORDINGS.issuperset(flagged.checks[:1]):  # the question is what it is, not what it cost
        return 2 * alike > sum(each.size for each in others)
    return alike > 0


def clause(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    vendors = [row.party for row in book.rows(flagged.rows, "party") if row.party]
    passage = find_quotation(book, claim.quote, vendors[0] if vendors else None)
    if passage is None:
        raise Unproven("no document about this case holds those exact words, four or more")
    return Proof(f"{passage.place} says {quoted(claim.quote, 400)}.", passage=passage)
