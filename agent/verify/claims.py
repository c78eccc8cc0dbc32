"""The innocent causes that a model may claim, each tested against the book."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from ...findings import Passage
from ...findings.wording import count, money
from ...ledger import Book, Row, quote_name
from ...tools.documents.quotations import find_quotation
from ...tools.lookups.history import in_words, series_of
from ..text import Prose, quoted
from .memos import ASSERTS, holds_words, plain_words, undated

ClaimKind = Literal["refunded", "series", "parts", "quotation", "clause"]
FACTS = "row_id, date, amount, spend, currency, party, invoice_key, entry, id, account, description"
OWN_CHECK = "model"
# What the book itself can answer. Any other check, such as one about who did a thing, when or to
# whom, is answered by no credit, rhythm or memo.
REPEATS = frozenset({
    "booked_twice", "doubled_lines", "duplicates", "extra_instalments", "quickened_pace",
    "reworked_amounts", "summed_bills",
})  # fmt: skip
SIZES = frozenset({
    "implausible_amounts", "outliers", "round_sums", "slipped_decimals", "transposed_digits",
    "under_limit", "unusual_amounts",
})  # fmt: skip
PURPOSES = frozenset({
    "foreign_charges", "items", "miscoded_payments", "price_jumps", "raised_levels",
    "rare_accounts", "rare_pairs", "scams", "split_purchases", "watchlist", "wrong_account",
    "wrong_side", OWN_CHECK,
})  # fmt: skip
WORDINGS = frozenset({"foreign_charges", "items", "scams", OWN_CHECK})


class Claim(BaseModel):
    kind: ClaimKind
    rows: list[int] = Field(default=[], json_schema_extra={"maxItems": 10})
    quote: Prose = ""


@dataclass(frozen=True)
class Flagged:
    """What a claim has to explain."""

    rows: list[int]
    checks: tuple[str, ...] = ()
    exposure: Decimal | None = None


@dataclass(frozen=True)
class Proof:
    words: str  # written by code, for the reader
    rows: tuple[int, ...] = ()
    passage: Passage | None = None


class Unproven(Exception):
    """The message tells the model what the book shows instead."""


def kinds_for(book: Book, flagged: Flagged) -> list[ClaimKind]:
    """The claims that could explain this case."""
    is_of_money = bool(flagged.rows) and (REPEATS | SIZES | PURPOSES).issuperset(flagged.checks)
    is_of_money &= not any(map(book.is_reference, flagged.rows))
    has_amounts, first = is_of_money and book.has("amount"), flagged.checks[:1]
    has_memos = book.has("description") or book.has("text")
    possible: dict[ClaimKind, bool] = {
        "refunded": has_amounts,
        "series": has_amounts and book.has("date") and (REPEATS | SIZES).issuperset(first),
        "parts": has_amounts and len(flagged.rows) > 1 and REPEATS.issuperset(first),
        # At a merchant on the watch-list, the memo is the buyer's own story.
        "quotation": is_of_money and has_memos and "watchlist" not in flagged.checks,
        "clause": bool(book.documents),
    }
    return [kind for kind, is_possible in possible.items() if is_possible]


def prove(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    """Raises `Unproven` unless the book bears the claim out."""
    if claim.kind not in kinds_for(book, flagged):
        raise Unproven("that kind of claim cannot explain this case")
    return TESTS[claim.kind](claim, book, flagged)


def _refunded(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    if book.kind == "journal":
        return _reversed(claim, book, flagged)
    paid = [row for row in book.rows(flagged.rows, FACTS) if (row.spend or 0) > 0]
    credits = [r for r in book.rows(sorted(set(claim.rows)), FACTS) if (r.spend or 0) < 0]
    if not (paid and credits):
        raise Unproven("none of its rows is a credit")
    back, owed = -sum(row.spend for row in credits), flagged.exposure or _excess(paid)
    for credit in credits:
        own = [row for row in paid if (row.party, row.currency) == (credit.party, credit.currency)]
        if not own or credit.party is None:
            raise Unproven(f"row {credit.row_id} is another vendor's, or in another currency")
        if not _follows(credit, own):
            raise Unproven(f"row {credit.row_id} is dated before the payments")
        same_invoice = credit.invoice_key and credit.invoice_key in {r.invoice_key for r in own}
        same_amount = back == owed or -credit.spend in {row.spend for row in own}
        if not same_invoice and (not same_amount or _credits_another_bill(book, credit)):
            raise Unproven(f"row {credit.row_id} is a credit for something else")
    if back < owed:
        raise Unproven("the credits are less than the sum in question")
    ids = [row.row_id for row in credits]
    words = f"The vendor credited {money(back, credits[0].currency)} in {_listed(ids)}."
    return Proof(words, tuple(ids))


def _excess(paid: list[Row]) -> Decimal:
    """All but one of several equal payments, and otherwise the whole."""
    amounts = [row.spend for row in paid]
    is_repeat = len(amounts) > 1 and len(set(amounts)) == 1
    return sum(amounts[1:] if is_repeat else amounts, Decimal(0))


def _follows(later: Row, rows: list[Row]) -> bool:
    return later.date is None or any(row.date is None or row.date <= later.date for row in rows)


def _credits_another_bill(book: Book, credit: Row) -> bool:
    sql = "SELECT count(*) FROM lines WHERE party = $party AND invoice_key = $key AND spend > 0"
    return bool(book.value(sql, {"party": credit.party, "key": credit.invoice_key}))


def _reversed(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    """Whole entries must be undone: one line's opposite is any settlement or clearing."""
    booked = _entries_of(book, flagged.rows)
    undoing = {k: rows for k, rows in _entries_of(book, claim.rows).items() if k not in booked}
    originals = [row for rows in booked.values() for row in rows]
    lines = [row for rows in undoing.values() for row in rows]
    wrong, undone = _postings(originals, 1), _postings(lines, -1)
    left = wrong - undone
    one_copy_stands = left <= undone and any(left == _postings(r, 1) for r in booked.values())
    if not undone or not undone <= wrong or not all(_follows(row, originals) for row in lines):
        raise Unproven("its rows are not a later entry with the same lines on the other side")
    if left and not one_copy_stands:
        raise Unproven("part of what was flagged still stands")
    ids = [row.row_id for row in lines]
    return Proof(f"The entry was reversed, line for line, in {_listed(ids)}.", tuple(ids))


def _entries_of(book: Book, ids: list[int]) -> dict[object, list[Row]]:
    rows = book.rows(ids, FACTS)
    if names := [row.entry for row in rows if row.entry]:
        sql = f"SELECT {FACTS} FROM lines WHERE entry IN (SELECT unnest($names)) ORDER BY row_id"
        rows = book.query(sql, {"names": names})
    entries: defaultdict[object, list[Row]] = defaultdict(list)
    for row in rows:
        entries[row.entry or row.row_id].append(row)
    return entries


def _postings(rows: list[Row], sign: int) -> Counter[object]:
    return Counter((row.account, row.currency, sign * row.amount) for row in rows if row.amount)


def _series(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    series = series_of(book, flagged.rows)
    own = [each for each in series if each.is_asked]
    rows = book.rows(flagged.rows, FACTS)
    documents = {row.entry if book.kind == "journal" else row.row_id: row for row in rows}
    if len(own) < len(documents) or series[0].kind == "bill":
        raise Unproven("the flagged rows are not all instalments of one regular fee or rate")
    if any(each.is_extra for each in own):
        raise Unproven("one of them is more than the series makes due")
    invoices = [row.invoice_key for row in documents.values() if row.invoice_key]
    if len(set(invoices)) < len(invoices):
        raise Unproven("two of them pay the same invoice")
    return Proof(f"Each is due in {in_words(series)}.", tuple(each.row_id for each in own[:10]))


def _parts(claim: Claim, book: Book, flagged: Flagged) -> Proof:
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


def _quotation(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    rows = book.rows(flagged.rows, f"{FACTS}, concat_ws(' ', description, text) AS memo")
    holding = [row for row in rows if holds_words(row.memo, claim.quote)]
    if not holding or sum(map(str.isalpha, claim.quote)) < 2:
        raise Unproven("those exact words are not in a flagged row's description")
    if any(ASSERTS.search(row.memo) for row in holding):
        raise Unproven("a memo can describe goods, but never proves an approval or a refund")
    is_one_entry = book.kind == "journal" and len({row.entry for row in rows}) == 1
    if not is_one_entry and (repeats := _equal_amounts(rows)):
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


def _clause(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    vendors = [row.party for row in book.rows(flagged.rows, "party") if row.party]
    passage = find_quotation(book, claim.quote, vendors[0] if vendors else None)
    if passage is None:
        raise Unproven("no document about this case holds those exact words, four or more")
    return Proof(f"{passage.place} says {quoted(claim.quote, 400)}.", passage=passage)


def _listed(ids: list[int]) -> str:
    return ("rows " if len(ids) > 1 else "row ") + ", ".join(map(str, ids[:10]))


TESTS: dict[ClaimKind, Callable[[Claim, Book, Flagged], Proof]] = {
    "refunded": _refunded,
    "series": _series,
    "parts": _parts,
    "quotation": _quotation,
    "clause": _clause,
}
