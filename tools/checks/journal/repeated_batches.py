from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries
from .entries import entry_hit, entry_hits

BATCH = 8  # copies in one month
CARD = Scorecard(
    "repeated_batches",
    4.5,
    {"above_usual": (2, "The month has many more copies than others have")},
    matter="repeat",
)


@check(needs=("journal", "date", "amount", "account"))
def repeated_batches(book: Book, criteria: Criteria) -> Result:
    """Find a month in which many entries have an exact copy, as when a file is imported twice.

    Innocent explanation: a run of like charges, such as one fee for each of many customers.

    Next step: compare the two sets in the system's import log, and agree the month to the bank.
    """
    table = entries(book)
    sql = f"""
        WITH copies AS MATERIALIZED (
            SELECT max(entry_no) AS entry_no, [min(entry_no)] AS related, last_day(date) AS month
            FROM {table} GROUP BY hash(content, party, description, unit, invoice_key), date
            HAVING count(*) = 2
        ), months AS (
            SELECT month, count(entry_no) AS copied
            FROM (SELECT DISTINCT last_day(date) AS month FROM {table})
            LEFT JOIN copies USING (month) GROUP BY month
        ), batches AS (
            SELECT month, copied, quantile_disc(copied, 0.75)
                       OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
                             EXCLUDE CURRENT ROW) AS usual
            FROM months QUALIFY copied >= greatest({BATCH}, 3 * usual)
        )
        SELECT *, size AS exposure, hash(month) AS cause,
               least(log10(copied / (coalesce(usual, 0) + 1)), 2) AS above_usual
        FROM copies JOIN batches USING (month) JOIN {table} USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    return entry_hit(
        entry,
        f"Entries booked twice in {entry.month:%Y-%m}",
        "Another entry of that day has the same accounts, sums, party and description.",
        f"The month has {entry.copied:,} such pairs."
        + ("" if entry.usual is None else f" Most others have {entry.usual:,} at most."),
    )
