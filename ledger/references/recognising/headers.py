"""Find the header of a reference table in a grid. Such a table may hold no date or amount."""

import re
from collections import Counter

from ...cells.amounts import is_number
from ...layout.headers import Cells, distinct_header
from ...source import Source
from ...store import Store
from ...table import Column, Grid, SourceTable
from .kinds import FORMS
from .vocabulary import balance_words, rank_as

HEADER_ROWS = 25
SAMPLED_ROWS = 200
FIELDS = tuple(dict.fromkeys(field for form in FORMS.values() for field in form.fields))


def names_amounts(store: Store, grid: Grid) -> bool:
    """A quick sign that a lone file is no list of vendors or staff."""
    top = store.rows(f"SELECT {', '.join(grid.cells)} FROM {grid.relation} LIMIT {HEADER_ROWS}")
    cells = grid.headers or (cell for row in top for cell in row if isinstance(cell, str))
    return any(re.match(r"(?i)\W*(amount|debit|betrag|montant)\b", cell) for cell in cells)


def head_of(store: Store, source: Source, grid: Grid) -> SourceTable | None:
    """The grid as one table. Its `size` and its columns' samples are those of its first rows."""
    bare = [Column("", name, kind) for name, kind in zip(grid.cells, grid.types, strict=True)]
    texts = ", ".join(column.text for column in bare)
    top = store.rows(f"SELECT line, {texts} FROM {grid.relation} LIMIT {SAMPLED_ROWS}")
    top.sort(key=lambda row: row[0])
    rows: list[Cells] = [row[1:] for row in top]
    if not any(map(any, rows)):
        return None
    first, last, headers = (0, -1, grid.headers) if grid.headers else _header(rows)
    seen: Counter[str] = Counter()
    columns: list[Column] = []
    for place, written in enumerate(headers):
        sample = [cell for row in rows[last + 1 :] if (cell := row[place])]
        if written or sample:
            given = " ".join((written or "").split())
            header = distinct_header(given, place, seen)
            name, kind = bare[place].name, bare[place].type
            columns.append(Column(header, name, kind, len(sample), len(set(sample)), sample, given))
    lines = tuple(row[0] for row in top[first : last + 1])
    relation = f"(FROM {grid.relation} WHERE line > {max(lines, default=0)})"
    title = "\n".join(" ".join(filter(None, row)) for row in rows[:first] if any(row))
    size = sum(map(any, rows[last + 1 :]))
    above = {row[0]: "title" if any(row[1:]) else "blank line" for row in top[:first]}
    table = SourceTable(source, grid, relation, columns, size, title)
    return table.listing(above | dict.fromkeys(lines, "header"))


def _header(rows: list[Cells]) -> tuple[int, int, Cells]:
    """The indexes of the header's first and last rows, and its cells."""
    widest = max(sum(map(bool, row)) for row in rows[: 2 * HEADER_ROWS])
    wide = [n for n, row in enumerate(rows[:HEADER_ROWS]) if sum(map(bool, row)) > widest / 3]
    several = [n for n in wide if sum(map(bool, rows[n])) > 1][:4]
    wordy = [n for n in several if not any(cell and is_number(cell) for cell in rows[n])]
    choices = wordy or several or wide or [0]
    best = max(choices, key=lambda n: _known(rows[n])) if choices[1:] else choices[0]
    for upper, lower in ((best - 1, best), (best, best + 1)):
        if upper >= 0 and lower < len(rows) and _heads_sides(rows[upper], rows[lower]):
            return upper, lower, _joined(rows[upper], rows[lower])
    return best, best, rows[best]


def _known(row: Cells) -> int:
    cells = {cell for cell in row[:40] if cell and not is_number(cell) and not cell.endswith(":")}
    return sum(
        bool(balance_words(cell, "sides") or balance_words(cell, "moments"))
        or any(rank_as(field, cell) is not None for field in FIELDS)
        for cell in cells
    )


def _heads_sides(upper: Cells, lower: Cells) -> bool:
    """`Opening` or `March 2025`, over `Debit` and `Credit`."""
    sides = [n for n, cell in enumerate(lower) if cell and len(cell) < 8 and _is_side(cell)]
    if any(cell and is_number(cell) for cell in lower):
        return False
    return len(sides) > 1 and sides[0] > 0 and any(upper[n] for n in sides)


def _is_side(cell: str) -> bool:
    return bool(balance_words(cell, "sides"))


def _joined(upper: Cells, lower: Cells) -> Cells:
    """A heading over two sides is written above the first."""
    headers: list[str] = []
    for place, (above, below) in enumerate(zip(upper, lower, strict=True)):
        if not above and below and place and _is_side(below):
            above = upper[place - 1]
        headers.append(" ".join(filter(None, (above, below))))
    return headers
