"""A pandas DataFrame as the grid that its file would give."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..store import Store
from ..table import Grid
from .sheets.sheet import as_text
from .typed import registered_grid

if TYPE_CHECKING:
    from pandas import DataFrame

UNIFORM = ("string", "date", "boolean", "integer", "floating", "empty")


def frame_grid(store: Store, frame: "DataFrame") -> Grid:
    named = any(name is not None for name in frame.index.names)
    table: Any = frame.reset_index(drop=not named, allow_duplicates=True)
    headers = [_header(label) for label in table.columns]
    table.columns = [f"c{place}" for place in range(len(headers))]
    for name in table.columns:
        table[name] = _of_one_type(table[name])
    grid = registered_grid(store, table)
    # Read with no header, or with a title taken for one, the real header is among the rows.
    unnamed = sum(header.isdigit() or header.startswith("Unnamed: ") for header in headers)
    if unnamed > len(headers) / 2 and set(grid.types) == {"VARCHAR"}:
        return replace(grid, headers=None)
    return replace(grid, headers=headers)


def _header(label: object) -> str:
    if isinstance(label, tuple):
        parts = (str(part) for part in label)
        return " ".join(part for part in parts if not part.startswith("Unnamed: ")).strip()
    return str(label)


def _of_one_type(column: Any) -> Any:
    """DuckDB takes a column's type from a sample, and so fails on a late cell of another."""
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return column.dt.tz_localize(None)  # keep the local day
    if isinstance(column.dtype, pd.PeriodDtype | pd.IntervalDtype):
        return column.astype("string")
    if column.dtype != object or pd.api.types.infer_dtype(column) in UNIFORM:
        return column
    return column.map(_cell_text, na_action="ignore").astype("string")


def _cell_text(cell: Any) -> str:
    return as_text(cell.replace(tzinfo=None) if getattr(cell, "tzinfo", None) else cell)
