"""From a query over bills to its hits, worded for payments or for a journal."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from ...findings import Criteria, Hit, Priority, Scorecard
from ...findings.wording import count, money
from ...ledger import Book, Row
from ..contract import Result
from ..profiles.bills import has_credits, items
from ..profiles.parties import NEW_AFTER_DAYS
from .habit import best_candidates, measured

PAYMENTS = ("payments|transactions", "amount")
BILLS = ("payments|transactions|journal", "amount")
_SMALL_BOOK = 2000  # rows
_STEEP, _FEW = -2, 400  # with crowding so steep, no hit after so many could be worth reading


def in_any_book(card: Scorecard, on_cards: float = 0) -> Scorecard:
    """The scorecard, with room to learn that its hits count differently in another kind of book."""
    kinds = {
        "on_cards": (on_cards, "The book has merchant categories, as card books do"),
        "in_journal": (0, "The book is a journal"),
        "small_book": (0.75, "A small book holds few coincidences"),
    }
    return replace(card, factors={**card.factors, **kinds})


@dataclass(frozen=True)
class Candidate:
    """One row of the query, with the first and last of the items that it names."""

    book: Book
    facts: Row
    first: Row
    last: Row

    @property
    def payee(self) -> str:
        return name_of(self.first)

    @property
    def paid(self) -> str:
        return "booked" if self.book.kind == "journal" else "paid"

    @property
    def to(self) -> str:
        return f"{'for' if self.book.kind == 'journal' else 'to'} {self.payee}"

    @property
    def payment(self) -> str:
        return "entry" if self.book.kind == "journal" else "payment"

    def payments(self, number: int, adjective: str = "") -> str:
        plural = "entries" if self.book.kind == "journal" else "payments"
        return count(number, f"{adjective} {self.payment}".strip(), f"{adjective} {plural}".strip())

    def money(self, amount: Decimal | float) -> str:
        return money(amount, self.first.currency)

    def money_range(self, least: Decimal | float, most: Decimal | float) -> str:
        """Such as `410.00 to 450.00`, or one amount where the two read the same."""
        return " to ".join(dict.fromkeys([self.money(least), self.money(most)]))

    def no_credit(self) -> str:
        """Only said where a credit would show, and none does."""
        if self.book.kind == "journal" or self.facts.credits:
            return ""
        if has_credits(self.book):
            return "The payee has no credit of this amount."
        return "The book holds no credits, so a refund would not show in it."

    def first_seen(self) -> str:
        if self.facts.unbroken < NEW_AFTER_DAYS:
            return ""
        days = f"{self.facts.unbroken:,} days"
        return f"It first appears after {days} of continuous records without it."

    def hit(
        self,
        title: str,
        *reasons: str,
        subject: str | None = None,
        limit: Decimal | None = None,
        pattern: bool = False,
        at_most: Priority = "high",
    ) -> Hit:
        return Hit(
            rows=tuple(self.facts.rows),
            title=title,
            reasons=tuple(reason for reason in reasons if reason),
            exposure=None if self.facts.exposure is None else _exact(self.facts.exposure),
            currency=self.first.currency,
            subject=subject or self.first.party,
            limit=limit,
            pattern=pattern,
            at_most=at_most,
        )


def _exact(amount: Decimal | float) -> Decimal:
    return amount if isinstance(amount, Decimal) else Decimal(f"{amount:.2f}")


def name_of(row: Row) -> str:
    if row.vendor or row.vendor_id:
        return row.vendor or f"Vendor {row.vendor_id}"
    return row.party or (f'"{row.description}"' if row.description else "an unnamed payee")


def on(row: Row) -> str:
    """Such as ` on 2025-03-04`, or nothing in a book without dates."""
    return f" on {row.date}" if row.date else ""


def date_sql(day: str) -> str:
    return f"(DATE '1970-01-01' + ({day})::INTEGER)"


def payment_hits(
    book: Book,
    criteria: Criteria,
    sql: str,
    describe: Callable[[Candidate], Hit],
    scorecard: Scorecard,
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Like `best_hits`, but text is fetched after the cut, so that the query need not carry it."""
    is_journal = book.kind == "journal"
    small = 0 if is_journal else min(max(math.log10(_SMALL_BOOK / (book.whole.size or 1)), 0), 2)
    sql = f"""SELECT *, {book.has("category")} AS on_cards, {is_journal} AS in_journal,
                     {small} AS small_book FROM ({sql})"""
    if scorecard.crowding <= _STEEP and criteria.max_findings <= Criteria().max_findings:
        criteria = criteria.model_copy(update={"max_findings": min(criteria.max_findings, _FEW)})
    kept, left_out = best_candidates(book, criteria, sql, scorecard, parameters)
    # A journal's items stand for several lines each, and all of those are cited.
    ids = {row for each in kept for row in (each.rows if is_journal else _ends(each.rows))}
    shown = {row.row_id: row for row in _items_at(book, ids)} if ids else {}
    hits: list[Hit] = []
    for each in kept:
        hit = describe(Candidate(book, each, shown[each.rows[0]], shown[each.rows[-1]]))
        if is_journal:
            others = [line for row in hit.rows for line in shown[row].rows]
            hit = replace(hit, rows=tuple(dict.fromkeys([*hit.rows, *others])))
        hits.append(measured(hit, each, scorecard))
    return Result(hits=hits, left_out=left_out)


def together(*results: Result) -> Result:
    return Result(
        hits=[hit for result in results for hit in result.hits],
        left_out=sum(result.left_out for result in results),
    )


def _ends(rows: list[int]) -> tuple[int, int]:
    return rows[0], rows[-1]


def _items_at(book: Book, ids: set[int]) -> list[Row]:
    return book.query(
        f"""FROM {items(book)} WHERE row_id IN (SELECT unnest(from_json($ids, '["BIGINT"]')))""",
        {"ids": str(sorted(ids))},
    )
