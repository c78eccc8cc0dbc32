"""Ask anything of the rows, in read-only SQL."""

from pydantic import Field

from ...ledger import Book
from ..contract import Options, Result, ToolError, tool
from ..sandbox.query import Caps, run_select
from ..sandbox.select_only import computes_row_ids, draws_on_rows

MODEL_CAPS = Caps(rows=200, seconds=15, megabytes=1_000)


class Query(Options):
    query: str = Field(description="Select row_id too, to cite rows")


@tool()
def sql(book: Book, options: Query) -> Result:
    """Run one DuckDB SELECT over `lines` and the book's other tables."""
    if not draws_on_rows(options.query):  # or a model could turn its own figures into evidence
        raise ToolError("each column of the result must come from the book's tables")
    table = run_select(book, options.query, MODEL_CAPS)
    if computes_row_ids(options.query):
        table.columns = ["computed_id" if name == "row_id" else name for name in table.columns]
    return Result(table=table)
