"""The ranges in which a journal numbers its entries and its invoices."""

from .....ledger import Book
from ....contract import NotApplicable
from ....profiles.journal import accounts, has_written_ids
from .records import need_whole_book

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
    """The ranges of entry numbers. Voided entries and those of no value use up a number too."""
    if not has_written_ids(book):
        raise NotApplicable("needs numbered entries")
    tables = ["lines", "main.voided"] if "voided" in book.tables else ["lines"]
    rows = " UNION ALL ".join(f"SELECT row_id, entry AS label, date FROM {name}" for name in tables)
    return _ranges(book, "journal_numbers", rows)


def numbered_invoices(book: Book) -> str:
    """The ranges of the numbers on sales invoices, which credit notes may share."""
    rows = f"""
        SELECT row_id, invoice AS label, date FROM lines WHERE invoice_key IS NOT NULL
            AND account IN (SELECT account FROM {accounts(book)} WHERE nature = 'revenue')"""
    if "voided" in book.tables:
        rows += " UNION ALL SELECT row_id, invoice, date FROM main.voided"
    return _ranges(book, "journal_invoice_numbers", rows)


def _ranges(book: Book, table: str, rows: str) -> str:
    """A row per label that ends in a number, with its `range_no` and the number before it."""
    need_whole_book(book)
    return book.derive(
        table,
        f"""WITH parsed AS (
            SELECT min(row_id) AS row_id, min(date) AS date,
                   rtrim(label, '0123456789') AS prefix,
                   try_cast(substr(label, length(prefix) + 1) AS BIGINT) AS number
            FROM ({rows}) GROUP BY label HAVING number IS NOT NULL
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
