"""The approval limits: those that the user gave, or else those that the amounts reveal."""

from dataclasses import dataclass
from decimal import Decimal

from ....findings import Criteria
from ....findings.wording import money
from ....ledger import Book
from .charges import charges

_COMMON_LIMITS = tuple(
    Decimal(int(step * 10**power)) for power in range(2, 7) for step in (5, 10, 15, 20, 25, 30)
)
ROUND_FIGURES = tuple(
    map(Decimal, (500, 1000, 2500, 5000, 10_000, 25_000, 50_000))
)  # stand in for a limit where none is known
_LEAST_VENDORS = 15


@dataclass(frozen=True)
class ApprovalLimits:
    amounts: tuple[Decimal, ...]
    currency: str | None  # the book's main one: a limit means nothing in any other
    given: bool

    @property
    def notes(self) -> list[str]:
        if self.given:
            return []
        if not self.amounts:
            return ["No approval limit was given, and none was found in the amounts."]
        listed = " and ".join(money(limit, self.currency) for limit in self.amounts)
        return [f"No approval limit was given. Many vendors' amounts stop short of {listed}."]

    def name(self, limit: Decimal) -> str:
        kind = "approval" if self.given else "apparent"
        return f"the {kind} limit of {money(limit, self.currency)}"


def limits_sql(amounts: tuple[Decimal, ...]) -> str:
    return f"(SELECT unnest([{', '.join(f'{a:f}' for a in amounts)}])::DECIMAL(18, 2) AS ceiling)"


def approval_limits(book: Book, criteria: Criteria) -> ApprovalLimits:
    book = book.whole  # a slice is too small to show them
    currency = main_currency(book)
    if given := sorted({limit for limit in criteria.approval_limits if limit > 0}):
        return ApprovalLimits(tuple(given), currency, given=True)
    return ApprovalLimits(
        book.once("limits", lambda: _inferred(book, currency)), currency, given=False
    )


def main_currency(book: Book) -> str | None:
    return book.value("SELECT currency FROM lines GROUP BY ALL ORDER BY count(*) DESC, 1 LIMIT 1")


def _inferred(book: Book, currency: str | None) -> tuple[Decimal, ...]:
    """A limit shows as a cliff: many vendors just beneath a round figure and few just above.

    The figure itself and prices such as 999.99 are popular anyway, so they count for neither side.
    """
    cliffs = book.query(
        f"""SELECT ceiling, count(DISTINCT payee) FILTER (spend <= 0.995 * ceiling) AS under,
                   count(DISTINCT payee) FILTER (spend >= 1.005 * ceiling) AS above
            FROM {charges(book)} JOIN {limits_sql(_COMMON_LIMITS)}
                ON spend BETWEEN 0.9 * ceiling AND 1.11 * ceiling
            WHERE currency IS NOT DISTINCT FROM $currency GROUP BY ceiling ORDER BY ceiling""",
        {"currency": currency},
    )
    return tuple(
        cliff.ceiling
        for cliff in cliffs
        if cliff.under >= _LEAST_VENDORS
        and cliff.under >= 2.5 * cliff.above
        and cliff.under - cliff.above >= 3.8 * (cliff.under + cliff.above) ** 0.5
    )
