from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import best_hits
from .entries.calendar import calendar, month_name

DOUBLED = 1.75  # of the usual month's entries
CARD = Scorecard("monthly_volume", 7, {"doubled": (-2.5, "The month is too busy, not empty")})


@check(needs=("journal", "date", "amount"))
def monthly_volume(book: Book, criteria: Criteria) -> Result:
    """Find a month with next to no entries, or with twice as many as the months around it in a book
    that is otherwise steady.

    Innocent explanation: a shutdown or a seasonal peak, or one month's work booked in another.

    Next step: agree the month's totals to the trial balance, and check how the export was made.
    """
    sql = f"""
        WITH compared AS (
            SELECT *, mad(made) OVER () AS spread,
                   max(made) OVER (ORDER BY month ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING
                                   EXCLUDE CURRENT ROW) AS busiest_near,
                   max(last_row) OVER (ORDER BY month
                       ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS row_before,
                   min(first_row) OVER (ORDER BY month
                       ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS row_after
            FROM ({calendar(book)})
        ), judged AS (
            SELECT *, made >= {DOUBLED} * usual AND made >= 1.5 * busiest_near
                          AND spread < 0.15 * usual AS doubled,
                   count_if(NOT empty) OVER (ORDER BY month) AS full_before,
                   count_if(NOT empty) OVER () AS full_months
            FROM compared
        )
        SELECT doubled, min(month) AS first_month, max(month) AS last_month,
               sum(made) AS made, usual,
               IF(doubled, [min(first_row), max(last_row)], [min(row_before), max(row_after)])
                   AS rows,
               NULL::DECIMAL AS exposure
        FROM judged WHERE doubled OR empty AND full_before BETWEEN 1 AND full_months - 1
        GROUP BY doubled, full_before, usual"""
    return best_hits(book, criteria, sql, _describe, scorecard=CARD)


def _describe(run: Row) -> Hit:
    first, last = month_name(run.first_month), month_name(run.last_month)
    when = first if first == last else f"{first} to {last}"
    amount = "Far more entries than usual" if run.doubled else "Almost no entries"
    return Hit(
        rows=tuple(run.rows),
        title=f"{amount if run.made else 'No entries'} in {when}",
        reasons=(
            f"The book has {count(run.made, 'entry', 'entries')} in {when}, where a usual month "
            f"has {run.usual:,.0f}. The rows shown mark its start and end.",
        ),
        pattern=True,
    )
