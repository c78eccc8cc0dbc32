"""The approval limits: those that the user gave, or else those that the amounts reveal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ....findings import Criteria
from ....findings.wording import money
from ....ledger import Book
from ...profiles.bills import amount_at, bills

COMMON_STEPS = ("1", "1.5", "2", "2.5", "3", "5")
# How readily a figure is chosen as a limit: 10,000, then 5,000 and 2,500, then the rest.
ROUNDNESS = """CASE trim(replace(ceiling::TEXT, '.', ''), '0')
    WHEN '1' THEN 1 WHEN '5' THEN 0.75 WHEN '25' THEN 0.5 ELSE 0 END"""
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

    def known_sql(self) -> str:
        return f"ceiling IN {limits_sql(self.amounts)}"

    def name(self, limit: Decimal) -> str:
        if limit not in self.amounts:
            return f"the round figure of {money(limit, self.currency)}"
        kind = "approval" if self.given else "apparent"
        return f"the {kind} limit of {money(limit, self.currency)}"


def limits_sql(amounts: Iterable[Decimal]) -> str:
    listed = ", ".join(f"{amount:f}" for amount in sorted(set(amounts)))
    return f"(SELECT unnest([{listed}]::DECIMAL(18, 2)[]) AS ceiling)"


def round_figures(book: Book, share: float, steps: Sequence[str] = COMMON_STEPS) -> list[Decimal]:
    """Those that could be a limit: above this share of the book's bills, and within reach."""
    least, most = amount_at(book, share), 2 * amount_at(book, 1)
    figures = (Decimal(step) * 10**power for power in range(15) for step in steps)
    return [figure for figure in figures if least <= figure <= most]


def approval_limits(book: Book, criteria: Criteria) -> ApprovalLimits:
    book = book.whole  # a slice is too small to show them
    currency = main_currency(book)
    if given := sorted({limit for limit in criteria.approval_limits if limit > 0}):
        return ApprovalLimits(tuple(given), currency, given=True)
    return ApprovalLimits(
        book.once("limits", lambda: _inferred(book, currency)), currency, given=False
    )


def main_currency(book: Book) -> str | None:
    sql = "SELECT currency FROM lines GROUP BY ALL ORDER BY count(*) DESC, 1 LIMIT 1"
    return book.once("main currency", lambda: book.value(sql))


def _inferred(book: Book, currency: str | None) -> tuple[Decimal, ...]:
    """A limit shows as a cliff: many vendors just beneath a round figure and few just above.

    The figure itself and prices such as 999.99 are popular anyway, so they count for neither side.
    """
    cliffs = book.query(
        f"""SELECT ceiling, count(DISTINCT payee) FILTER (spend <= 0.995 * ceiling) AS under,
                   count(DISTINCT payee) FILTER (spend >= 1.005 * ceiling) AS above
            FROM {bills(book)} JOIN {limits_sql(round_figures(book, 0.5))}
                ON spend BETWEEN 0.9 * ceiling AND 1.11 * ceiling
            WHERE bought AND currency IS NOT DISTINCT FROM $currency
            GROUP BY ceiling ORDER BY ceiling""",
        {"currency": currency},
    )
    return tuple(
        cliff.ceiling
        for cliff in cliffs
        if cliff.under >= _LEAST_VENDORS
        and cliff.under >= 2.5 * cliff.above
        and cliff.under - cliff.above >= 3.8 * (cliff.under + cliff.above) ** 0.5
    )
