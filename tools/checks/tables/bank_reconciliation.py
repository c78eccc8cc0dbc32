"""What is on the bank statement but not in the books, and the other way round."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ....ledger.cells.dates import MONTHS
from ...contract import Result, check
from .matching.bank_items import Wording
from .matching.cash import Sides, sides
from .matching.clearing import EARLY, SOON, Clearing, Item
from .matching.stakes import misfit, most_fail

IN_TRANSIT = 15  # days for which any payment may be outstanding
CHEQUE_DAYS = 30  # and a cheque
CHEQUE = re.compile(r"(?i)\b(che(ck|que)|chq|chk|scheck)")
# A list of payments to vendors is not expected to hold these.
ROUTINE = re.compile(
    r"(?i)payroll|salar|wages|gehalt|lohn|\b(paye|hmrc|irs|vat|tva|urssaf)\b|finanzamt"
    r"|pension|interest|(bank|service|account|monthly|wire) (fee|charge)|^charges|kontof|frais banc"
)


@dataclass(frozen=True)
class Leftovers:
    """What is unmatched within the dates that both sides cover."""

    bank: list[Item]
    books: list[Item]
    brought_forward: list[Item]  # on the bank, and probably booked before the books begin
    outstanding: list[Item]  # in the books, and probably on the next statement


@check(needs=("bank", "date", "amount"))
def bank_reconciliation(book: Book, criteria: Criteria) -> Result:
    """Reconcile the bank statement with the cash account, or with the payments.

    Innocent explanation: a charge or a transfer that is not yet booked, one booked to another
    account, or a cheque that was never presented.

    Next step: get the bank's own record of the item, with the payee, and the client's
    reconciliation.
    """
    hits: list[Hit] = []
    notes: list[str] = []
    for pair in sides(book.whole):
        result = _reconcile(book.whole, pair)
        hits += result.hits
        notes += result.notes
    hits.sort(key=lambda hit: (hit.at_least != "high", -abs(hit.exposure or 0), hit.rows))
    kept = hits[: criteria.max_findings]
    return Result(hits=kept, left_out=len(hits) - len(kept), notes=notes)


def _reconcile(book: Book, pair: Sides) -> Result:
    cleared = Clearing(pair.bank, pair.books)
    left = _leftovers(book, pair, cleared)
    books = pair.account or ("the journal" if book.kind == "journal" else "the payments")
    matched = len(cleared.matched)
    if (
        not matched
        or (
            most_fail(len(left.bank), matched + len(left.bank))
            and most_fail(len(left.books), len(pair.books) - len(cleared.books) + len(left.books))
        )
        or len(left.bank) > 4 * matched + 20
    ):
        reason = f"Only {matched:,} of its {len(pair.bank):,} lines match {books}."
        rows = [item.row_id for item in left.bank or pair.bank]
        return misfit("The bank statement does not fit the books", reason, rows)
    note = (
        f"{matched:,} of {count(len(pair.bank), 'bank line')} match {books}, with "
        f"{count(cleared.batches, 'batch', 'batches')}. Taken as timing differences: "
        f"{len(left.brought_forward):,} at the start and {len(left.outstanding):,} at the end."
    )
    currency = pair.currency or book.value("SELECT min(currency) FROM lines")
    say = Wording(books, currency)
    altered = _altered(left)
    hits = [say.altered(line, rows) for line, rows in altered.items()]
    seen = Counter(word for item in cleared.matched for word in item.words)
    for group in _alike([line for line in left.bank if line not in altered]):
        is_routine = all(
            ROUTINE.search(line.text) and not any(map(seen.get, line.words)) for line in group
        )
        hits.append(say.unrecorded(group, expected=is_routine and book.kind != "journal"))
    explained = {row for rows in altered.values() for row in rows}
    unbanked = [row for row in left.books if row not in explained]
    if most_fail(len(unbanked), len(pair.books)):
        reason = f"{len(unbanked):,} of {len(pair.books):,} rows are not on it."
        rows = [row.row_id for row in unbanked]
        hits += misfit(f"The bank statement does not fit most of {books}", reason, rows).hits
    else:
        hits += [say.unbanked(row) for row in unbanked]
    return Result(hits=hits, notes=[note])


def _leftovers(book: Book, pair: Sides, cleared: Clearing) -> Leftovers:
    start, end = (
        day.toordinal() for day in book.query("SELECT min(date), max(date) FROM lines")[0]
    )
    first, last = (
        day.toordinal() for day in book.audited.query("SELECT min(date), max(date) FROM lines")[0]
    )
    lags = sorted(cleared.lags) or [0]
    usual = max(lags[len(lags) * 99 // 100], EARLY)
    known = {word for item in pair.books for word in item.words}

    def grace(item: Item) -> int:
        return max(usual, CHEQUE_DAYS if CHEQUE.search(item.text) else 0)

    def is_older(line: Item) -> bool:
        familiar = line.cents > 0 or CHEQUE.search(line.text) or line.words & known
        return line.day < start + grace(line) and bool(familiar)

    # The books may stop a few days short of their month's end.
    last = max(last, _month_end(last)) if last == end else last
    first = min(first, date.fromordinal(first).replace(day=1).toordinal())
    is_cash_book = (
        book.kind == "journal" or sum(i.cents > 0 for i in pair.books) > len(pair.books) / 5
    )
    bank = [i for i in cleared.bank if first <= i.day <= last and (is_cash_book or i.cents < 0)]
    books = [
        item
        for item in cleared.books
        if pair.bank[0].day <= item.day <= pair.bank[-1].day and (is_cash_book or item.cents < 0)
        if book.table_of(item.row_id) == "lines"
    ]
    late = {i for i in books if i.day > pair.bank[-1].day - max(grace(i), IN_TRANSIT)}
    return Leftovers(
        [line for line in bank if not is_older(line)],
        [row for row in books if row not in late],
        [line for line in bank if is_older(line)],
        [row for row in books if row in late],
    )


def _month_end(day: int) -> int:
    later = date.fromordinal(date.fromordinal(day).replace(day=28).toordinal() + 4)
    return later.toordinal() - later.day


def _altered(left: Leftovers) -> dict[Item, list[Item]]:
    """Bank lines that are nearly a row with the same payee or cheque, or nearly one day's batch."""
    by_word: defaultdict[str, list[Item]] = defaultdict(list)
    by_day: defaultdict[int, list[Item]] = defaultdict(list)
    for row in left.books:
        by_day[row.day].append(row)
        for word in row.words:
            by_word[word].append(row)
    found: dict[Item, list[Item]] = {}
    used: set[Item] = set()
    for line in sorted(left.bank, key=lambda line: -abs(line.cents)):
        days = range(line.day, line.day - SOON - 1, -1)
        batches = [by_day[day] for day in days if len(by_day[day]) > 2]
        near = [b for b in batches if 0.5 < sum(row.cents for row in b) / line.cents < 2]
        named = {row for word in line.words if len(by_word[word]) < 4 for row in by_word[word]}
        alike = [row for row in named if row.day in days and row.cents * line.cents > 0]
        for rows in (*near, *([alike] if len(alike) == 1 else [])):
            if used.isdisjoint(rows):
                found[line] = rows
                used.update(rows)
                break
    return found


def _alike(lines: list[Item]) -> list[list[Item]]:
    """Lines that differ only in their numbers are one matter, unless they are cheques."""
    groups: defaultdict[object, list[Item]] = defaultdict(list)
    for line in lines:
        words = frozenset(w for w in line.words if w.isalpha() and w[:3] not in MONTHS)
        key = (words, line.cents > 0) if words and not CHEQUE.search(line.text) else line
        groups[key].append(line)
    return list(groups.values())
