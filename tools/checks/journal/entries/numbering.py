"""The ranges in which a journal numbers its entries."""

from .....ledger import Book
from ....contract import NotApplicable
from ....profiles.journal import has_written_ids

NEW_RANGE = 500  # a longer jump between two numbers starts another range


def numbered(book: Book) -> str:
    """A row per entry whose id ends in a number, with its `range_no` and the number before it.

    Entries of no value count too, since they use up a number.
    """
    if not has_written_ids(book):
        raise NotApplicable("needs numbered entries")
    if book.schema != "main":
        raise NotApplicable("needs the whole book, since any part of it has gaps")
    return book.derive(
        "journal_numbers",
        f"""WITH parsed AS (
            SELECT min(row_id) AS row_id, regexp_replace(entry, '[0-9]+$', '') AS prefix,
                   try_cast(regexp_extract(entry, '[0-9]+$') AS BIGINT) AS number
            FROM (SELECT row_id, entry FROM lines) GROUP BY entry HAVING number IS NOT NULL
        ), in_series AS (
            -- Where hardly a number comes twice, journals and files share one counter.
            SELECT row_id, number,
                   CASE WHEN (SELECT count(DISTINCT number) < 0.95 * count(*) FROM parsed)
                        THEN prefix ELSE '' END AS series
            FROM parsed
        ), stepped AS (
            SELECT *, lag(number) OVER onward AS previous, lag(row_id) OVER onward AS previous_row
            FROM in_series WINDOW onward AS (PARTITION BY series ORDER BY number, row_id)
        ), marked AS (
            SELECT *, coalesce(number - previous > {NEW_RANGE}, true) AS opens_range FROM stepped
        )
        SELECT row_id, number, previous_row, IF(opens_range, NULL, previous) AS previous,
               sum(opens_range::INT) OVER (ORDER BY series, number, row_id ROWS UNBOUNDED PRECEDING)
                   AS range_no
        FROM marked""",
    )
