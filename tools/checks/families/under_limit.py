"""Amounts that crowd just beneath an approval limit, or any round figure that may be one."""

from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import amount_at
from ...profiles.parties import payees
from ...profiles.series import scheduled
from ..candidates import BILLS, Candidate, in_any_book, payment_hits
from ..habit import levelled_sql
from .limits import (
    COMMON_STEPS,
    ROUNDNESS,
    ApprovalLimits,
    approval_limits,
    limits_sql,
    round_figures,
)

_MARGINS = (0.0025, 0.02, 0.05, 0.1, 0.2, 0.3)
_REACH = 2  # amounts within this factor of a ceiling show where the payee's amounts lie anyway
CROWDED = in_any_book(
    Scorecard(
        "under_ceiling",
        base=0,
        factors={
            "rarity": (1.5, "So many amounts so near the ceiling are unlikely by chance"),
            "known_limit": (2, "The ceiling is an approval limit"),
            "large": (0.5, "The ceiling is a large sum for this book"),
            "roundness": (1.5, "The ceiling is a figure often used as a limit"),
            "stands_off": (-3, "They cluster by themselves, short of the ceiling"),
            "spills": (-2, "Some amounts lie just above the ceiling"),
            "trade": (-1, "There are so many that this is the payee's ordinary size"),
            "above": (-3, "The payee has larger bills too"),
            "regular": (-3, "They are one regular bill"),
            "set_prices": (-1.5, "They are a few prices, paid again and again"),
            "bunched": (2, "Several fall on one day"),
            "by_buyer": (-1, "They are one buyer's, at several vendors"),
        },
        money=0.25,
        crowding=-2,
        matter="limit",
    )
)


@check(needs=BILLS)
def under_limit(book: Book, criteria: Criteria) -> Result:
    """Find a vendor or buyer whose amounts crowd just beneath an approval limit, or beneath any
    round figure that could be one. One fixed price counts once, unless it is paid many times a day.

    Innocent explanation: work quoted to a budget, or goods that happen to cost about that much.

    Next step: ask for the quotations, and see whether one person ordered and approved them all.
    """
    limits = approval_limits(book, criteria)
    sql = f"""
        WITH crowds AS MATERIALIZED ({_crowds_sql(book, limits)}), members AS (
            SELECT crowds.*, list(row_id ORDER BY spend DESC, row_id) AS rows,
                   sum(spend) AS exposure, min(spend) AS least, max(spend) AS most,
                   count(DISTINCT spend) AS prices,
                   count(DISTINCT day) AS days, count(DISTINCT payee) AS vendors,
                   count(*) FILTER (regular) / count(*) AS regular, min(payee) AS vendor
            FROM crowds JOIN ({_sides_sql(book, limits)}) AS sides USING (who, by_buyer)
            LEFT JOIN {scheduled(book)} USING (row_id)
            WHERE spend >= ceiling * (1 - margin) AND {_beneath(limits)} GROUP BY ALL
        ), larger AS (
            SELECT vendor, ceiling, count(*) AS over_ceiling
            FROM (SELECT DISTINCT vendor, ceiling FROM members WHERE NOT by_buyer)
            JOIN bills ON payee = vendor WHERE spend > ceiling GROUP BY ALL
        )
        SELECT *, {limits.known_sql()} AS known_limit,
               least(log10(ceiling / {amount_at(book, 0.9) or 1}), 1.5) AS large,
               {ROUNDNESS} AS roundness,
               (ceiling - most) / (ceiling - least + ceiling / 100) AS stands_off,
               least(3 * just_over / len(rows), 1) AS spills,
               greatest(log2(greatest(days, len(rows) / 2.5) / 12), 0) AS trade,
               coalesce(over_ceiling / (over_ceiling + len(rows)), 0) AS above,
               log10(greatest(days / prices, 1)) AS set_prices,
               if({book.has("date")}, log10(len(rows) / days), 0) AS bunched
        FROM members LEFT JOIN larger USING (vendor, ceiling)
        WHERE len(rows) >= 3 AND (NOT by_buyer OR vendors >= 3)
          AND (prices >= 3 OR prices = 2 AND margin = {_MARGINS[0]} AND known_limit
               OR len(rows) >= 6 AND len(rows) >= 3 * days AND margin <= 0.05
                   AND (known_limit OR large > 0.5)
                   AND {book.has("date")})
        QUALIFY row_number() OVER (PARTITION BY who, by_buyer, rows[1]
                                   ORDER BY known_limit DESC, surprise DESC, ceiling) = 1"""
    parameters = {"currency": limits.currency}
    result = payment_hits(
        book, criteria, sql, lambda case: _describe(case, limits), CROWDED, parameters
    )
    return replace(result, notes=limits.notes)


def _beneath(limits: ApprovalLimits) -> str:
    """A round figure is a popular price, so it counts as within a limit only if that is known."""
    return (
        f"(spend < ceiling OR spend = ceiling AND margin > {_MARGINS[0]} AND {limits.known_sql()})"
    )


def _sides_sql(book: Book, limits: ApprovalLimits) -> str:
    """Each bill as its vendor's and, where a limit is known, as its buyer's."""
    sides = {"payee": "payments >= 3" + ("" if limits.amounts else " AND closely_read")}
    if limits.amounts and book.roles & {"unit", "user"}:
        sides["buyer"] = (
            f"spend BETWEEN {min(limits.amounts) / _REACH:f} AND {max(limits.amounts) * _REACH:f}"
        )
    return " UNION ALL ".join(
        f"""SELECT {who} AS who, {who == "buyer"} AS by_buyer, row_id, spend, day, payee, times
            FROM bills JOIN {payees(book)} USING (payee)
            WHERE {which} AND bought AND refunds = 0 AND currency IS NOT DISTINCT FROM $currency"""
        for who, which in sides.items()
    )


def _crowds_sql(book: Book, limits: ApprovalLimits) -> str:
    """The most telling margin beneath each ceiling. A price paid n times counts as root n."""
    figures = round_figures(book, 0.5 if book.size > 100 else 0, (*COMMON_STEPS, "4", "7.5"))
    bands = ", ".join(
        f"""{{'margin': {margin}::DOUBLE,
             'inside': sum(weight) FILTER (
                 ratio BETWEEN {1 - margin} AND 1 AND (ratio < 1 OR known)),
             'just_over': count_if(ratio > 1 AND ratio <= {1 + margin})}}"""
        for margin in _MARGINS
    )
    return f"""
        WITH sides AS MATERIALIZED ({_sides_sql(book, limits)}), ceilings AS (
            SELECT ceiling, {limits.known_sql()} AS known, ceiling::DOUBLE AS figure
            FROM {limits_sql([*limits.amounts, *figures])}
        ), crowded AS (
            SELECT who, by_buyer, ceiling, known, figure FROM sides JOIN ceilings
                ON spend::DOUBLE BETWEEN {0.999 - _MARGINS[-1]} * figure AND figure
            WHERE known OR NOT by_buyer GROUP BY ALL HAVING count(*) >= 3
        ), nearby AS (
            SELECT who, by_buyer, ceiling, known, spend::DOUBLE / figure AS ratio,
                   1 / sqrt(times) AS weight
            FROM sides JOIN crowded USING (who, by_buyer)
            WHERE spend::DOUBLE BETWEEN figure / {_REACH} AND figure * {_REACH}
        ), counts AS (
            SELECT who, by_buyer, ceiling, known, sum(weight) AS amounts,
                   unnest([{bands}], recursive := true)
            FROM nearby GROUP BY who, by_buyer, ceiling, known
            HAVING count_if(ratio BETWEEN {1 - _MARGINS[-1]} AND 1) >= 3
        ), shares AS (
            -- A vendor's amounts bunch somewhere anyway, so the band is given more than its width.
            SELECT *, least(inside / amounts, 0.9999) AS seen,
                   -1.5 * ln(1 - margin) / ln({_REACH**2}) AS expected
            FROM counts WHERE inside >= 2 AND inside > 3 * just_over AND seen > expected
              AND (margin < 0.2 OR known OR {ROUNDNESS} > 0.5)
        )
        SELECT who, by_buyer, ceiling, margin, just_over,
               round(amounts * (seen * log10(seen / expected)
                   + (1 - seen) * log10((1 - seen) / (1 - expected))), 6) AS surprise,
               {levelled_sql("surprise")} AS rarity
        FROM shares WHERE surprise > 1.5
        QUALIFY row_number() OVER (PARTITION BY who, by_buyer, ceiling
                                   ORDER BY surprise DESC, margin) = 1"""


def _describe(case: Candidate, limits: ApprovalLimits) -> Hit:
    facts = case.facts
    buyer = (case.first.user or case.first.unit) if facts.by_buyer else None
    whose = f" by {buyer}" if buyer else f" {case.to}" if case.first.party else ""
    payments = case.payments(len(facts.rows)) + whose
    how = "just" if facts.margin <= 0.1 else "crowd"
    sizes = case.money_range(case.last.spend, case.first.spend)
    return case.hit(
        f"{payments} {how} under {case.money(facts.ceiling)}",
        f"{payments}, of {sizes}, lie within {100 * facts.margin:g}% of "
        f"{limits.name(facts.ceiling)}. They come to {case.money(facts.exposure)}.",
        f"The same distance above it holds {case.payments(facts.just_over)}.",
        f"They fall on only {facts.days} days." if facts.bunched > 0.3 and facts.days > 1 else "",
        subject=buyer,
        limit=facts.ceiling,
        pattern=True,
    )
