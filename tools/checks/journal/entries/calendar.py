"""How busy each month of a journal is."""

from .....ledger import Book
from ....profiles.journal import entries

MONTH = "year(date) * 12 + month(date) - 1"
LEAST_MONTHS, LEAST_USUAL = 4, 10  # a shorter or quieter book has no usual month
EMPTY = 0.1  # of the usual month's entries


def month_name(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}"


def calendar(book: Book) -> str:
    """SQL for every month from the first to the last, with the entries `made` and the `usual`."""
    return f"""
        WITH counted AS (
            SELECT {MONTH} AS month, count(*) AS made,
                   min(entry_no) AS first_row, max(entry_no) AS last_row
            FROM {entries(book)} GROUP BY ALL
        ), every_month AS (
            SELECT month, coalesce(made, 0) AS made, first_row, last_row
            FROM (SELECT unnest(range(min(month), max(month) + 1)) AS month FROM counted)
            LEFT JOIN counted USING (month)
        )
        SELECT *, median(made) OVER () AS usual, made <= {EMPTY} * usual AS empty FROM every_month
        QUALIFY count(*) OVER () >= {LEAST_MONTHS} AND usual >= {LEAST_USUAL}"""
