"""Recurring series: rents and fees, through drift, rate changes and late payment."""

from ...ledger import Book
from .bills import bills
from .parties import calendar, payees

MONTH = 30.4
PERIODS = {7: "week", 14: "fortnight", 28: "four weeks", MONTH: "month", 91: "quarter"}
_DRIFT, _RATE_CHANGE = 1e-4, 0.04  # the second also joins a daily rate's 30 and 31 days
_MOST = 400  # instalments
_PERIOD = f"""CASE WHEN usual_gap BETWEEN 6 AND 8 THEN 7 WHEN usual_gap BETWEEN 13 AND 15 THEN 14
    WHEN four_weeks >= greatest(3, 0.55 * (members - 1)) AND five_weeks = 0 THEN 28
    WHEN usual_gap BETWEEN 26 AND 35 THEN {MONTH} WHEN usual_gap BETWEEN 84 AND 98 THEN 91
    WHEN members >= 6 AND (until - since) / (members - 1) BETWEEN 26 AND 45 THEN {MONTH} END"""


def instalments(book: Book) -> str:
    """A row for each bill in a series of each `kind`: one `fee`, a `rate` that changes a little, or
    a vendor's only `bill`.

    A bill is `ahead` when it follows closely on the `previous` one and leaves the series a period
    ahead of its schedule. One that makes up for a late or missed instalment is not.
    """
    return book.derive(
        "instalments",
        f"""WITH members AS ({_members_sql(book)}), spaced AS MATERIALIZED (
            SELECT *, lag(row_id) OVER in_turn AS previous, day - lag(day) OVER in_turn AS gap,
                   row_number() OVER in_turn AS turn
            FROM members WINDOW in_turn AS (PARTITION BY series ORDER BY row_id)
        ), rhythms AS (
            SELECT series, count(*) AS members, min(day) AS since, max(day) AS until,
                   quantile_disc(gap, 0.6) AS usual_gap,
                   count_if(gap IN (27, 28, 29)) AS four_weeks,
                   count_if(gap BETWEEN 31 AND 36) AS five_weeks, ({_PERIOD})::DOUBLE AS period,
                   min(spend) AS least, max(spend) AS most, max(refunds) AS refunded
            FROM spaced GROUP BY series
            HAVING period IS NOT NULL AND (min(kind) = 'bill' OR most < 1.15 * least)
        ), timed AS (
            SELECT *, (day - since) / period - turn AS lateness,
                   count_if(abs(gap - period) <= 0.25 * period) OVER whole AS on_time,
                   count_if(gap < 0.7 * period) OVER whole AS early,
                   coalesce(min(lateness) OVER earlier, -1)
                       - coalesce(max(lateness) OVER later, lateness) AS lead
            FROM spaced JOIN rhythms USING (series)
            WINDOW whole AS (PARTITION BY series),
                earlier AS (whole ORDER BY turn ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING),
                later AS (whole ORDER BY turn ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)
        )
        SELECT row_id, series, kind, previous, gap, turn, members, period, on_time, early, least,
               most, since, until, refunded,
               coalesce(gap < 0.7 * period AND lead > 0.55, false) AS ahead,
               floor((until - since) / period + 1.3)::INTEGER AS room,
               -- Twelve payments in a book of twelve months are no more than are due.
               period >= 28 AND since < opens + 2 * period AND until > closes - 2 * period
                   AND members = round((closes - opens) / period) AS fills_book
        FROM timed,
             (SELECT min(day) AS opens, max(day) AS closes FROM {calendar(book)} WHERE covered)
        WHERE on_time >= greatest(2, 0.6 * (members - 3)) OR period = {MONTH} AND members >= 6
            AND kind <> 'bill' AND (until - since) / (members - 1) >= 26""",
    )


def scheduled(book: Book) -> str:
    """A table of the bills in a series. One is `due` when a fee or rate accounts for it,
    and `regular` when its series keeps good time."""
    return book.derive(
        "scheduled",
        f"""SELECT row_id, bool_or(kind <> 'bill' AND NOT ahead) AS due,
                   bool_or(on_time >= greatest(3, 0.6 * (members - 1))) AS regular
            FROM {instalments(book)} GROUP BY row_id""",
    )


def _members_sql(book: Book) -> str:
    def chain(step: float) -> str:
        return f"sum(coalesce(step > {step}, true)::INT) OVER by_size"

    return f"""
        WITH stepped AS (
            SELECT row_id, payee, day, spend, refunds,
                   size - lag(size) OVER (PARTITION BY payee ORDER BY spend, row_id) AS step
            FROM {bills(book)} JOIN {payees(book)} USING (payee)
            WHERE pay_days >= 3 AND last_day - first_day >= 13 AND (times > 1
                OR closely_read AND payments <= if(most_times > 1, 100, 24))
        ), chained AS MATERIALIZED (
            SELECT *, hash(payee, 'fee', {chain(_DRIFT)}) AS fee,
                   hash(payee, 'rate', {chain(_RATE_CHANGE)}) AS rate
            FROM stepped WINDOW by_size AS (
                PARTITION BY payee ORDER BY spend, row_id ROWS UNBOUNDED PRECEDING)
        ), fees AS (
            SELECT fee FROM chained GROUP BY fee HAVING count(*) BETWEEN 3 AND {_MOST}
        ), rates AS (
            SELECT rate FROM chained GROUP BY rate
            HAVING count(*) BETWEEN 3 AND {_MOST}
               AND count(DISTINCT fee) BETWEEN 2 AND (count(*) + 1) / 2
        )
        SELECT fee AS series, 'fee' AS kind, row_id, day, spend, refunds
        FROM chained SEMI JOIN fees USING (fee)
        UNION ALL SELECT rate, 'rate', row_id, day, spend, refunds
        FROM chained SEMI JOIN rates USING (rate)
        UNION ALL SELECT payee, 'bill', row_id, day, spend, refunds
        FROM bills JOIN payees USING (payee)
        WHERE payments BETWEEN 5 AND {_MOST} AND amounts > 1 AND pay_days >= payments - 2
          AND last_day - first_day >= 5 * payments AND spend BETWEEN usual / 2 AND usual * 2"""
