"""The days on which the books are closed."""

from .....findings import Criteria
from .....ledger import Book


def year_end_month(book: Book, criteria: Criteria) -> int:
    return _known_year_end(book, criteria) or 12


def _known_year_end(book: Book, criteria: Criteria) -> int | None:
    """The month of the given period end, or the last of a book that holds one whole year."""
    if criteria.period_end:
        return criteria.period_end.month
    sql = """SELECT month(max(date)) FROM lines
             HAVING max(date) - min(date) BETWEEN 355 AND 366 AND day(max(date)) >= 25"""
    return book.once("year end month", lambda: book.value(sql))


def closes(book: Book, criteria: Criteria) -> str:
    """A table of `close_date` and `close_name`, and whether it `ends_year` or `ends_quarter`.

    Where its end is not known, a year may end in December or where the book starts or ends.
    """
    end, month = criteria.period_end, year_end_month(book, criteria)
    given = f"DATE '{end}'" if end else "NULL::DATE"
    year_ends = "[12, month(first_day - INTERVAL 1 MONTH), final]"
    if _known_year_end(book, criteria):
        year_ends = f"[{month}]"
    return book.derive(
        f"journal_closes_{end.toordinal() if end else 0}",
        f"""WITH span AS (
            SELECT min(date) AS first_day,
                   CASE WHEN day(max(date)) >= 25 THEN month(max(date)) ELSE 12 END AS final
            FROM lines
        )
        SELECT close_date, coalesce(close_date = {given}, false) AS ends_period,
               ends_period OR list_contains({year_ends}, month(close_date)) AS ends_year,
               ends_year OR month(close_date) % 3 = {month % 3} AS ends_quarter,
               CASE WHEN ends_period THEN 'period end'
                    WHEN month(close_date) = {month} THEN 'year end'
                    WHEN month(close_date) % 3 = {month % 3} THEN 'quarter end'
                    ELSE 'month end' END AS close_name
        FROM span, (SELECT last_day(date) AS close_date FROM lines UNION SELECT {given})
        WHERE close_date IS NOT NULL""",
    )
