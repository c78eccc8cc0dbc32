"""A unit price far above what the same item cost before."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import times
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import bills
from ..candidates import PAYMENTS, Candidate, in_any_book, on, payment_hits

_RECENT = 8  # purchases that set the going price
_LEAST_RISE = 1.2
JUMPED = in_any_book(
    Scorecard(
        "price_jump",
        base=0.5,
        factors={
            "leap": (4, "The rise is far beyond how this price has varied"),
            "history": (1, "The item has a long history to judge by"),
            "habit": (-2, "This item's price often jumps"),
            "fell_back": (1, "The price fell back on the next purchase"),
        },
        matter="size",
    )
)


@check(needs=(*PAYMENTS, "party", "unit_price|quantity"))
def price_jumps(book: Book, criteria: Criteria) -> Result:
    """Find a unit price well above what the vendor recently charged for the same item.

    Innocent explanation: an agreed rise, a rush order, or a different pack size.

    Next step: compare the price with the contract, price list or purchase order.
    """
    sql = f"""
        WITH priced AS (
            SELECT row_id, hash(payee, description) AS item, bills.spend, quantity,
                   coalesce(unit_price::DOUBLE, bills.spend::DOUBLE / nullif(quantity, 0))
                       AS price
            FROM {bills(book)}
            JOIN (SELECT row_id, description, quantity, unit_price FROM lines) USING (row_id)
            WHERE payee IS NOT NULL AND refunds = 0 AND price > 0
        ), compared AS (
            SELECT *, count(*) OVER recent AS known, max(price) OVER recent AS highest,
                   min(price) OVER recent AS lowest, lead(price) OVER in_turn AS next_price
            FROM priced WINDOW in_turn AS (PARTITION BY item ORDER BY row_id),
                recent AS (in_turn ROWS BETWEEN {_RECENT} PRECEDING AND 1 PRECEDING)
        ), habits AS (
            SELECT item, count(*) AS purchases,
                   count_if(price >= {_LEAST_RISE} * highest) AS rises
            FROM compared GROUP BY item
        )
        SELECT [row_id] AS rows, (spend * (1 - highest / price))::DECIMAL(18, 2) AS exposure,
               price, highest, lowest, known, next_price < price / {_LEAST_RISE} AS fell_back,
               least(log10(1 + ln(price / highest) / (0.15 + ln(highest / lowest))), 1) AS leap,
               log10(least(purchases, 30)) AS history, log10(rises) AS habit
        FROM compared JOIN habits USING (item)
        WHERE known >= 3 AND price >= {_LEAST_RISE} * highest AND leap > 0.15"""
    return payment_hits(book, criteria, sql, _describe, scorecard=JUMPED)


def _describe(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    before = case.money_range(facts.lowest, facts.highest)
    ratio = facts.price / facts.highest
    rise = f"{times(ratio)} as much" if ratio >= 2 else f"{ratio - 1:.0%} more"
    return case.hit(
        f"{case.payee} charged {rise} for {row.description or 'each unit'}",
        f"The unit price{on(row)} was {case.money(facts.price)}. "
        f"The {facts.known} purchases before it were at {before}.",
        f"The difference on this purchase is {case.money(facts.exposure)}.",
        "The price fell back on the next purchase." if facts.fell_back else "",
    )
