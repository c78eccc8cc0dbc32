"""A sheet is held as one rectangle, so a lone cell in its far corner would fill memory."""

from collections import Counter
from collections.abc import Collection

from ...source import ReadError
from ..limits import MAX_COLUMNS, TOO_WIDE
from .sheet import Place

MAX_CELLS = 50_000_000
TOO_LARGE = f"a sheet spans more than the limit of {MAX_CELLS:,} cells; export it as CSV"
FAR = (1_000, 100)  # empty rows, and empty columns
MOST_STRAYS = 20


def stray_cells(filled: Collection[Place]) -> set[Place]:
    """The few cells that lie far below or far to the right of all the others, alone."""
    last_row = _last_before_gap(Counter(row for row, _ in filled), FAR[0])
    last_column = _last_before_gap(Counter(column for _, column in filled), FAR[1])
    return {place for place in filled if place[0] > last_row or place[1] > last_column}


def _last_before_gap(cells: Counter[int], gap: int) -> int:
    used = sorted(cells)
    last, beyond = max(used, default=0), 0
    for place in range(len(used) - 1, 0, -1):
        beyond += cells[used[place]]
        if cells[used[place]] > 1 or beyond > min(MOST_STRAYS, cells.total() / 2):
            break  # two cells side by side could be a record
        if used[place] - used[place - 1] > gap:
            last = used[place - 1]
    return last


def check_extent(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ReadError(TOO_WIDE)
    if rows * columns > MAX_CELLS:
        raise ReadError(TOO_LARGE)
