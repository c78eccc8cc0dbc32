"""Claims that amounts and dates prove: a refund, a series or a rate."""

from collections import Counter, defaultdict
from decimal import Decimal

from ....findings.wording import money
from ....ledger import Book, Row
from ....tools.lookups.history import in_words, series_of
from ..figures import figures
from .kinds import FACTS, Claim, Flagged, Proof, Unproven

LEAST_RATE, MOST_UNITS, OTHERS_AT_A_RATE = 10, 400, 3


def refunded(claim: Claim, book: Book, flagged: Flagged) -> Proof:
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


def series(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    found = series_of(book, flagged.rows)
    own = [each for each in found if each.is_asked]
    rows = book.rows(flagged.rows, FACTS)
    documents = {row.entry if book.kind == "journal" else row.row_id: row for row in rows}
    if len(own) < len(documents) or found[0].kind == "bill":
        raise Unproven("the flagged rows are not all instalments of one regular fee or rate")
    if any(each.is_extra for each in own):
        raise Unproven("one of them is more than the series makes due")
    invoices = [row.invoice_key for row in documents.values() if row.invoice_key]
    if len(set(invoices)) < len(invoices):
        raise Unproven("two of them pay the same invoice")
    return Proof(f"Each is due in {in_words(found)}.", tuple(each.row_id for each in own[:10]))


def rate(claim: Claim, book: Book, flagged: Flagged) -> Proof:
    """Bills for days or hours at one rate are often in a neat ratio, or add up to another."""
    price = next((each.value for each in figures(claim.quote)), Decimal(0))
    if not LEAST_RATE <= price < 10**15 or price % 5 == 0:  # which divides many amounts by chance
        raise Unproven("the quote is no rate, or one too small or round to prove anything")
    rows = book.rows(flagged.rows, FACTS)
    usual = book.query(
        "SELECT DISTINCT abs(amount) AS amount FROM lines WHERE party = $party AND amount <> 0",
        {"party": rows[0].party},
    )
    whole = {r.amount for r in usual if r.amount <= MOST_UNITS * price and r.amount % price == 0}
    own = {abs(row.amount or 0) for row in rows}
    if not own <= whole or len(whole - own) < OTHERS_AT_A_RATE:
        raise Unproven("these and several more of the vendor's amounts are not whole units of it")
    words = f"These and {len(whole - own)} more of the vendor's amounts are whole units of"
    return Proof(f"{words} {money(price, rows[0].currency)}.", tuple(flagged.rows[:10]))


def _listed(ids: list[int]) -> str:
    return ("rows " if len(ids) > 1 else "row ") + ", ".join(map(str, ids[:10]))
