"""Look at rows in full."""

from pydantic import Field

from ...ledger import Book
from ..contract import Options, Result, ToolError, tool
from .row_table import row_table

MOST_ROWS = 30


class Wanted(Options):
    ids: list[int] = Field(min_length=1, max_length=MOST_ROWS, description="Row numbers")


@tool()
def rows(book: Book, options: Wanted) -> Result:
    """Show rows of any table in full, with the other lines of their journal entry."""
    asked = list(dict.fromkeys(options.ids))
    found = book.rows([row for row in asked if 0 <= row < 2**62], "row_id")
    if not found:
        raise ToolError("there are no such rows")
    ids = [row.row_id for row in found]
    if book.has("entry"):
        ids += [
            row.row_id
            for row in book.query(
                f"""SELECT row_id FROM lines
                WHERE entry IN (SELECT entry FROM lines WHERE row_id IN {tuple(ids)})
                  AND row_id NOT IN {tuple(ids)} ORDER BY row_id LIMIT {MOST_ROWS + 1}"""
            )
        ]
    table = row_table(book, ids[:MOST_ROWS], most_columns=1000)
    table.truncated = len(ids) > MOST_ROWS
    return Result(table=table)
