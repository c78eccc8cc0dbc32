"""From a payment check's query to its hits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from ....findings import Criteria, Hit, Priority
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result
from ..habit import best_candidates

_SHOWN = """date, spend, currency, vendor, vendor_id, party, invoice, unit, "user", account,
            category, description, bank_account, address"""


@dataclass(frozen=True)
class Candidate:
    """One row of the query, with the first and last of the book's rows that it names."""

    facts: Row
    first: Row
    last: Row

    @property
    def payee(self) -> str:
        return name_of(self.first)

    def money(self, amount: Decimal | float) -> str:
        return money(amount, self.first.currency)

    def hit(
        self,
        title: str,
        *reasons: str,
        subject: str | None = None,
        variety: str = "",
        pattern: bool = False,
        at_most: Priority = "high",
    ) -> Hit:
        return Hit(
            rows=tuple(self.facts.rows),
            chance=min(self.facts.chance, 1),
            title=title,
            reasons=tuple(reason for reason in reasons if reason),
            exposure=self.facts.exposure,
            currency=self.first.currency,
            subject=subject or self.first.party,
            variety=variety,
            pattern=pattern,
            at_most=at_most,
        )


def name_of(row: Row) -> str:
    if row.vendor or row.vendor_id:
        return row.vendor or f"Vendor {row.vendor_id}"
    return f'"{row.description}"' if row.description else "an unnamed payee"


def on(row: Row) -> str:
    """Such as ` on 2025-03-04`, or nothing in a book without dates."""
    return f" on {row.date}" if row.date else ""


def payment_hits(
    book: Book,
    criteria: Criteria,
    sql: str,
    describe: Callable[[Candidate], Hit],
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Like `best_hits`, but text is fetched after the cut, so that the query need not carry it."""
    kept, left_out = best_candidates(book, criteria, sql, parameters)
    ends = book.rows([row.rows[end] for row in kept for end in (0, -1)], _SHOWN)
    candidates = map(Candidate, kept, ends[::2], ends[1::2])
    return Result(hits=[describe(candidate) for candidate in candidates], left_out=left_out)
