"""A vendor, account, unit or user, month by month."""

from ...findings import Table
from ...ledger import Book
from ..contract import Result, ToolError, tool
from .history import Whose, rows_of

MOST_MONTHS = 36


@tool(needs=("amount", "date"))
def months(book: Book, options: Whose) -> Result:
    """Show monthly totals for a vendor, account, unit or user, or for the book."""
    signed = "amount" if book.kind == "journal" else "spend"
    with rows_of(book, options) as (part, _, notes):
        rows = part.query(
            f"""WITH totals AS (
                SELECT date_trunc('month', date)::DATE AS month, currency, count(*) AS size,
                       sum(greatest({signed}, 0)) AS out, -sum(least({signed}, 0)) AS back,
                       max(abs(amount)) AS largest
                FROM lines WHERE date IS NOT NULL GROUP BY ALL
            ), calendar AS (
                SELECT unnest(generate_series(min(month), max(month), INTERVAL 1 MONTH))::DATE
                AS month FROM totals
            )
            SELECT strftime(month, '%Y-%m') AS name, coalesce(size, 0) AS size, out,
                   nullif(back, 0), largest, currency,
                   dense_rank() OVER (ORDER BY month DESC) AS age
            FROM calendar LEFT JOIN totals USING (month) ORDER BY month DESC, currency"""
        )
    if not rows:
        raise ToolError("none of those rows has a date")
    if earlier := max(rows[-1].age - MOST_MONTHS, 0):
        notes.append(f"Left out: {earlier:,} earlier months, which `until` reaches.")
    out = "debits" if book.kind == "journal" else "paid"
    columns = ["month", "rows", out, "credits", "largest", "currency"]
    kept = [at for at in range(len(columns)) if any(row[at] is not None for row in rows)]
    cells = [[row[at] for at in kept] for row in rows if row.age <= MOST_MONTHS]
    return Result(notes=notes, table=Table(columns=[columns[at] for at in kept], rows=cells))
