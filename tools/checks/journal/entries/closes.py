"""The days on which the books are closed."""

from .....findings import Criteria
from .....ledger import Book


def closes(book: Book, criteria: Criteria) -> str:
    """A table of `close_date`, `close_name` and `close_share`: how many entries fall near one.

    Where the user gives no period end, a year may end in December or where the book starts or ends.
    """
    end = criteria.period_end
    given = f"DATE '{end}'" if end else "NULL::DATE"
    year_ends = f"[{end.month}]" if end else "[12, month(first_day - INTERVAL 1 MONTH), final]"
    return book.derive(
        f"journal_closes_{end.toordinal() if end else 0}",
        f"""WITH span AS (
            SELECT min(date) AS first_day,
                   CASE WHEN day(max(date)) >= 25 THEN month(max(date)) ELSE 12 END AS final
            FROM lines
        ), named AS (
            SELECT close_date, CASE
                WHEN close_date = {given} THEN 'period end'
                WHEN month(close_date) = {end.month if end else 12} THEN 'year end'
                WHEN month(close_date) % 3 = {end.month % 3 if end else 0} THEN 'quarter end'
                ELSE 'month end' END AS close_name,
                list_contains({year_ends}, month(close_date)) AS may_end_year
            FROM span, (SELECT last_day(date) AS close_date FROM lines UNION SELECT {given})
            WHERE close_date IS NOT NULL
        )
        SELECT close_date, close_name, CASE
            WHEN close_name = 'period end' THEN 0.01 WHEN may_end_year THEN 0.03
            WHEN close_name = 'quarter end' THEN 0.08 ELSE 0.2 END::DOUBLE AS close_share
        FROM named""",
    )
