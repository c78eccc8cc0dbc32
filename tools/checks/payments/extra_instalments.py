"""One payment too many in a regular series."""

from ....findings import Criteria, Hit
from ....ledger import Book
from ...contract import Result, check
from ..habit import chance_sql
from .charges import PAYMENTS, charges, payees
from .hits import Candidate, payment_hits

_PERIODS = {7: "week", 14: "fortnight", 30: "month", 91: "quarter"}
_PERIOD = """CASE WHEN usual_gap BETWEEN 6 AND 8 THEN 7 WHEN usual_gap BETWEEN 13 AND 15 THEN 14
    WHEN usual_gap BETWEEN 26 AND 35 THEN 30.4 WHEN usual_gap BETWEEN 84 AND 98 THEN 91 END"""


@check(needs=(*PAYMENTS, "date", "party|description"))
def extra_instalments(book: Book, criteria: Criteria) -> Result:
    """Find an extra payment in a weekly, monthly or quarterly series, such as a thirteenth rent.

    Innocent explanation: arrears, a deposit, or the next instalment paid early.

    Next step: compare the number of payments with the contract or the vendor's statement.
    """
    sql = f"""
        WITH members AS (
            SELECT hash(payee, spend) AS series, true AS fixed, row_id, day, spend, refunds
            FROM {charges(book)} WHERE times BETWEEN 4 AND 600 AND payee IS NOT NULL
            UNION ALL  -- a vendor's only bill, whose amount varies
            SELECT payee, false, row_id, day, spend, refunds
            FROM charges JOIN {payees(book)} USING (payee)
            WHERE payments BETWEEN 7 AND 600 AND amounts > 1 AND pay_days >= payments - 2
              AND last_day - first_day >= 5 * payments AND spend BETWEEN usual / 2 AND usual * 2
        ), spaced AS (
            SELECT *, lag(row_id) OVER in_turn AS previous, day - lag(day) OVER in_turn AS gap
            FROM members WINDOW in_turn AS (PARTITION BY series ORDER BY row_id)
        ), rhythms AS (
            SELECT series, quantile_disc(gap, 0.6) AS usual_gap, {_PERIOD} AS period,
                   count(*) AS payments, max(day) - min(day) AS days, max(refunds) AS refunded
            FROM spaced GROUP BY series HAVING period IS NOT NULL AND payments >= 4
        ), neighboured AS (
            SELECT *, least(lag(gap) OVER in_turn, lead(gap) OVER in_turn) AS gap_beside
            FROM spaced JOIN rhythms USING (series)
            WINDOW in_turn AS (PARTITION BY series ORDER BY row_id)
        ), regular AS (
            SELECT series, period, payments, fixed,
                   count_if(abs(gap - period) <= 0.25 * period) AS on_time,
                   count_if(gap < 0.7 * period) AS early,
                   -- A month missed elsewhere in the series does not excuse an extra one here.
                   count_if(gap > 1.7 * period AND gap_beside >= 0.7 * period) AS missed,
                   payments - refunded - 1 - round(days / period - 0.2) + missed AS surplus,
                   min((gap, row_id, previous, spend)) FILTER (gap IS NOT NULL) AS closest
            FROM neighboured
            GROUP BY series, period, payments, fixed, refunded, days
            HAVING early BETWEEN 1 AND 2 + payments // 12 AND on_time >= if(period < 30, 6, 2)
               AND on_time >= 0.65 * (payments - 3) AND surplus >= 1
        )
        SELECT [closest[2], closest[3]] AS rows, closest[4] AS exposure, closest[1] AS gap,
               period, payments, surplus, fixed, missed,
               {chance_sql("greatest(payments - 3 - on_time, 0)", "on_time", "0.1", lean=1)}
                   * if(fixed, 0.0003, 0.01) * (1 + 30 / on_time ** 2)
                   * if(period < 30, 5, 1) * if(gap = 0, 10, 1) * surplus ** 2
                   * (1 + 2 * missed) AS chance
        FROM regular
        QUALIFY row_number() OVER (PARTITION BY rows ORDER BY chance, fixed DESC) = 1"""
    return payment_hits(book, criteria, sql, _describe)


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    period, amount = _PERIODS[round(facts.period)], case.money(facts.exposure)
    return case.hit(
        f"Extra payment of {amount} in a {period}ly series to {case.payee}",
        f"{case.payee} is paid {'' if facts.fixed else 'about '}{amount} once a {period}, "
        + (
            f"but was paid on {earlier.date} and again on {later.date}."
            if facts.gap
            else f"but was paid twice on {later.date}."
        ),
        f"There are {facts.payments} payments where the dates leave room for "
        f"{facts.payments - facts.surplus:.0f}, and no credit makes up the difference."
        if not facts.missed
        else "No credit followed. The series also has a break, which this payment may make up for.",
    )
