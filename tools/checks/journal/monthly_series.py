from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import SERIES, entries
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits
from .entries.calendar import MONTH, calendar, month_name

LEAST_MONTHS = 5
REGULAR = 0.75  # the share of months in which a series has its usual number of entries
LONGEST_PAUSE = 45  # days; a cycle of just over a month skips a calendar month now and then
MANY = 4  # series that miss one month have one cause
CARD = Scorecard(
    "monthly_series",
    2.5,
    {
        "regular": (1.5, "The series hardly ever misses a month"),
        "steady": (1, "Its sums hardly vary"),
        "fixed_sum": (1, "It is for one fixed sum"),
        "widespread": (1.5, "Several series break in the same month"),
    },
)


@check(needs=("journal", "date", "amount", "account"))
def monthly_series(book: Book, criteria: Criteria) -> Result:
    """Find a month in which a monthly entry, such as rent or depreciation, is missing.
    An entry that only slipped into the next month is passed over.

    Innocent explanation: the month was booked under another description, or a catch-up was agreed.

    Next step: agree the number of charges in the period to the contract or schedule.
    """
    sql = f"""
        WITH ordinary AS NOT MATERIALIZED (
            FROM {entries(book)} WHERE NOT carried_over
        ), months AS MATERIALIZED (
            SELECT series, {MONTH} AS month, count(*) AS times,
                   sum(size) AS total, max(entry_no) AS last_entry, min(entry_no) AS first_entry,
                   min(date) AS first_day, max(date) AS last_day
            FROM (SELECT entry_no, date, size, unnest({SERIES}) AS series FROM ordinary
                  UNION ALL
                  SELECT entry_no, date, size, hash(content, party) FROM ordinary
                  SEMI JOIN (SELECT content FROM ordinary GROUP BY content
                             HAVING count(*) >= {LEAST_MONTHS}) USING (content))
            GROUP BY ALL
        ), idle_months AS (
            -- A month that the whole book lacks is a finding of its own.
            SELECT month FROM ({calendar(book)}) WHERE empty
        ), habits AS MATERIALIZED (
            SELECT series, min(month) AS first_month, max(month) AS last_month,
                   last_month - first_month + 1 AS span, quantile_disc(times, 0.5) AS usual,
                   quantile_disc(total, 0.5) AS typical, quantile_disc(total, 0.2) AS low,
                   quantile_disc(total, 0.8) AS high
            FROM months GROUP BY series HAVING count(*) >= {LEAST_MONTHS}
        ), regular AS MATERIALIZED (
            SELECT habits.*, count_if(times = usual) AS regular_months
            FROM habits JOIN months USING (series) GROUP BY ALL
            HAVING regular_months >= {REGULAR} * span
        ), expected AS (
            SELECT *, coalesce(times, 0) - usual AS extra,
                   lag(extra, 1, 0) OVER onward AS extra_before,
                   lead(extra, 1, 0) OVER onward AS extra_after,
                   lag(last_entry IGNORE NULLS) OVER onward AS entry_before,
                   lead(first_entry IGNORE NULLS) OVER onward AS entry_after,
                   lead(first_day IGNORE NULLS) OVER onward
                       - lag(last_day IGNORE NULLS) OVER onward AS pause
            FROM (SELECT *, unnest(range(first_month, last_month + 1)) AS month FROM regular)
            LEFT JOIN months USING (series, month)
            WINDOW onward AS (PARTITION BY series ORDER BY month)
        ), odd AS MATERIALIZED (
            SELECT series, month, usual, typical, span, regular_months, entry_after AS entry_no,
                   [entry_before] AS related, typical AS exposure, high < 1.5 * low AS steady,
                   high = low AS fixed_sum
            FROM expected
            WHERE extra = -usual AND usual NOT IN (extra_before, extra_after)
              AND pause > {LONGEST_PAUSE}
              AND month NOT IN (FROM idle_months)
        ), charges AS MATERIALIZED (
            SELECT hash(debit_account, size) AS charge, {MONTH} AS month, count(*) AS charged
            FROM {entries(book)}
            WHERE size IN (SELECT size FROM odd JOIN {entries(book)} USING (entry_no)) GROUP BY ALL
        ), reworded AS (
            -- The month has the sum as often as the next does, under other words.
            SELECT series, odd.month FROM odd JOIN {entries(book)} USING (entry_no)
            JOIN charges AS own ON own.charge = hash(debit_account, size) AND own.month = odd.month
            JOIN charges AS next ON next.charge = own.charge AND next.month = {MONTH}
            WHERE own.charged >= next.charged
        ), weighed AS (
            SELECT *, greatest(1, span - regular_months - (SELECT count(*) FROM idle_months))
                       AS odd_months,
                   count(DISTINCT entry_no) OVER (PARTITION BY month) >= {MANY}
                       AS widespread
            FROM odd ANTI JOIN reworded USING (series, month)
        )
        SELECT *, IF(widespread, hash(month), hash(series, month)) AS cause,
               {rarity_sql("pow(odd_months, 2) / span")} AS regular
        FROM weighed JOIN {entries(book)} USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    month = month_name(entry.month)
    subject = entry.party or entry.debit_account or entry.credit_account
    what = "Monthly entries" if entry.entry_count > 1 else f"Monthly entry for {subject}"
    rhythm = "once" if entry.usual == 1 else f"{entry.usual:,} times"
    hit = entry_hit(
        entry,
        f"{what} missing from {month}",
        f"Such an entry was made {rhythm} in {entry.regular_months} of {entry.span} months, "
        f"for about {money(entry.typical, entry.currency)} a month.",
        f"{month} has none, and neither month beside it makes up for that. "
        "The rows shown are from the months on either side.",
        subject=subject,
    )
    loose = entry.odd_months > 1 and not entry.widespread
    return replace(hit, at_most="medium") if loose else hit
