"""Amounts that crowd just beneath an approval limit."""

from dataclasses import replace

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import NotApplicable, Result, check
from .charges import PAYMENTS, charges
from .hits import Candidate, payment_hits
from .limits import ApprovalLimits, approval_limits, limits_sql

_MARGINS = (0.0025, 0.02, 0.05, 0.1, 0.2)


@check(needs=PAYMENTS)
def under_limit(book: Book, criteria: Criteria) -> Result:
    """Find a vendor or buyer whose amounts crowd just beneath an approval limit. One fixed price
    counts once, however often it is paid.

    Innocent explanation: work quoted to a budget, or goods that happen to cost about that much.

    Next step: ask for the quotations, and see whether one person ordered and approved them all.
    """
    limits = approval_limits(book, criteria)
    if not limits.amounts:
        raise NotApplicable("no approval limit was given, and none was found in the amounts")
    sides = ["('vendor', payee)"]
    if book.roles & {"unit", "user"}:
        sides.append("('buyer', buyer)")
    sql = f"""
        WITH nearby AS (
            SELECT row_id, spend, ceiling, payee, unnest([{", ".join(sides)}]) AS who
            FROM {charges(book)} JOIN {limits_sql(limits.amounts)}
                ON spend BETWEEN ceiling / 2 AND ceiling * 2
            WHERE refunds = 0 AND currency IS NOT DISTINCT FROM $currency AND payee IS NOT NULL
        ), bands AS (
            SELECT *, spend <= ceiling AND spend >= ceiling * (1 - margin)
                      AND (spend < ceiling OR margin > {_MARGINS[0]}) AS inside
            FROM nearby, (SELECT unnest({list(_MARGINS)}) AS margin)
        ), counts AS (
            SELECT who, ceiling, margin, count(DISTINCT spend) AS amounts,
                   count(DISTINCT spend) FILTER (inside) AS crowded,
                   count_if(spend > ceiling AND spend <= ceiling * (1 + margin)) AS just_over,
                   count(DISTINCT payee) FILTER (inside) AS vendors,
                   list(row_id ORDER BY spend DESC, row_id) FILTER (inside) AS rows,
                   sum(spend) FILTER (inside) AS exposure
            FROM bands GROUP BY who, ceiling, margin
        ), shares AS (
            -- A vendor's amounts bunch somewhere anyway, so the band is given twice its width.
            SELECT *, crowded / amounts AS seen, greatest(-2 * ln(1 - margin) / ln(4),
                   sum(crowded) OVER everyone / (20 + sum(amounts) OVER everyone)) AS expected
            FROM counts WINDOW everyone AS (PARTITION BY who[1], ceiling, margin)
        )
        SELECT rows, exposure, ceiling, margin, just_over, who[1] AS side,
               0.2 * (1 + just_over) ** 2 * exp(-amounts / (1 + crowded / 15) * (
                   seen * ln(seen / expected) + (1 - seen) * ln((1.0001 - seen) / (1 - expected))))
                   AS chance
        FROM shares WHERE len(rows) >= 3 AND crowded >= if(margin = {_MARGINS[0]}, 2, 3)
            AND seen > expected AND crowded > 2 * just_over
            AND (side = 'vendor' OR vendors >= 3) AND chance < 0.02
        QUALIFY row_number() OVER (PARTITION BY who, ceiling ORDER BY chance, margin) = 1"""
    parameters = {"currency": limits.currency}
    result = payment_hits(book, criteria, sql, lambda case: _describe(case, limits), parameters)
    return replace(result, notes=limits.notes)


def _describe(case: Candidate, limits: ApprovalLimits) -> Hit:
    facts = case.facts
    buyer = (case.first.user or case.first.unit) if facts.side == "buyer" else None
    payments = count(len(facts.rows), "payment") + (
        f" by {buyer}" if buyer else f" to {case.payee}"
    )
    return case.hit(
        f"{payments} just under {case.money(facts.ceiling)}",
        f"{payments}, from {case.money(case.last.spend)} to {case.money(case.first.spend)}, lie "
        f"within {float(100 * facts.margin):g}% of {limits.name(facts.ceiling)}. "
        f"They come to {case.money(facts.exposure)}.",
        f"The same distance above the limit holds {count(facts.just_over, 'payment')}.",
        subject=buyer,
        pattern=True,
    )
