"""The strangest rows of a table, as a detector orders them."""

import numpy as np
from pydantic import Field

from ...findings import Table
from ...ledger import Book
from ..contract import ToolError
from ..profiles.columns import ColumnProfile
from ..profiles.giveaways import usable_columns
from ..slices import Slice
from .reasons import Explainer
from .scoring import Strangeness

LISTED = 10
NAMED = 30  # columns in a note


class Comparison(Slice):
    columns: list[str] | None = Field(default=None, description="Compare only these columns")

    def chosen(self, book: Book) -> list[ColumnProfile]:
        usable = [c for c in usable_columns(book) if c.kind in ("number", "category")]
        chosen: list[ColumnProfile] = []
        for name in self.columns or []:
            named = [c for c in usable if name.casefold() in (c.name.casefold(), c.role)]
            if not named:
                choices = ", ".join(column.name for column in usable)
                raise ToolError(f"cannot compare a column called {name!r}; choose from {choices}")
            chosen += named
        return list(dict.fromkeys(chosen)) or usable


def columns_compared(strangeness: Strangeness) -> str:
    columns = strangeness.features.columns
    more = f" and {len(columns) - NAMED} more" if len(columns) > NAMED else ""
    return f"Columns compared: {', '.join(column.name for column in columns[:NAMED])}{more}."


def strangest(book: Book, strangeness: Strangeness) -> Table:
    rows = np.argsort(-strangeness.scores, kind="stable")[:LISTED]
    explainer = Explainer(book, strangeness, rows)
    return Table(
        title="The strangest rows. A score under 1 is within the table's own range",
        columns=["row_id", "score", "why"],
        rows=[
            [
                int(strangeness.row_ids[row]),
                round(float(strangeness.scores[row]), 3),
                " ".join(explainer.reasons(row)),
            ]
            for row in rows.tolist()
        ],
    )
