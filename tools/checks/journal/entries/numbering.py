"""The ranges in which a journal numbers its entries."""

from .....ledger import Book
from ....contract import NotApplicable
from ....profiles.journal import has_written_ids

NEW_RANGE = 500  # a longer jump between two numbers starts another range
# A number may begin with its year or month, after which a counter starts again.
_STAMPED = [
    f"""strftime(date, '{stamp}') <> strftime(previous_date, '{stamp}')
        AND number::TEXT ^@ strftime(date, '{stamp}')
        AND previous::TEXT ^@ strftime(previous_date, '{stamp}')"""
    for stamp in ("%Y", "%y", "%Y%m", "%y%m", "%Y%m%d")
]
_FISCAL = """number > 9999 AND left(number::TEXT, 4) <> left(previous::TEXT, 4)
    AND abs(left(number::TEXT, 4)::INT - year(date)) <= 1
    AND (number::TEXT)[5:] SIMILAR TO '0*1'"""
_RESTARTS = f"coalesce({' OR '.join([*_STAMPED, _FISCAL])}, false)"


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
            SELECT min(row_id) AS row_id, min(date) AS date,
                   regexp_replace(entry, '[0-9]+$', '') AS prefix,
                   try_cast(regexp_extract(entry, '[0-9]+$') AS BIGINT) AS number
            FROM (SELECT row_id, entry, date FROM lines) GROUP BY entry HAVING number IS NOT NULL
        ), in_series AS (
            -- Where hardly a number comes twice, journals and files share one counter.
            SELECT row_id, number, date,
                   CASE WHEN (SELECT count(DISTINCT number) < 0.95 * count(*) FROM parsed)
                        THEN prefix ELSE '' END AS series
            FROM parsed
        ), stepped AS (
            SELECT *, lag(number) OVER onward AS previous, lag(row_id) OVER onward AS previous_row,
                   lag(date) OVER onward AS previous_date
            FROM in_series WINDOW onward AS (PARTITION BY series ORDER BY number, row_id)
        ), marked AS (
            SELECT *, CASE WHEN number - previous <= 1 THEN false
                           WHEN number - previous <= {NEW_RANGE} THEN {_RESTARTS}
                           ELSE true END AS opens_range
            FROM stepped
        )
        SELECT row_id, number, previous_row, IF(opens_range, NULL, previous) AS previous,
               sum(opens_range::INT) OVER (ORDER BY series, number, row_id ROWS UNBOUNDED PRECEDING)
                   AS range_no
        FROM marked""",
    )
