"""Tell tables apart by their headers and names."""

from pathlib import Path

from ..columns.vocabulary import words
from ..table import SourceTable


def headers_of(table: SourceTable) -> set[str]:
    return {words(column.header) for column in table.columns}


def same_layout(one: SourceTable, other: SourceTable) -> bool:
    """Whether one report could have made both, allowing for a column gained or renamed."""
    ours, theirs = headers_of(one), headers_of(other)
    return len(ours & theirs) >= 0.8 * min(len(ours), len(theirs))


def name_of(table: SourceTable, seen_from: SourceTable) -> str:
    path, own = Path(table.source.file), Path(seen_from.source.file)
    if path == own:
        return f"sheet {table.grid.sheet}" if table.grid.sheet else "another table of this file"
    return f"{path.parent.name}/{path.name}" if path.name == own.name else path.name


def to_keep(table: SourceTable) -> str:
    """The option that would put a table in the book whole."""
    sheet = f"#{table.grid.sheet}" if table.grid.sheet else ""
    typed = f"{table.source.file}{sheet}"
    return f'--as lines="{typed}"' if " " in typed else f"--as lines={typed}"
