"""A table that fits the terminal without ever breaking or shortening a number."""

from dataclasses import dataclass
from functools import cached_property

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table as Grid
from rich.text import Text

from ..findings import Table
from ..findings.wording import count
from .wording.statements import first_of
from .wording.text import clip, display, is_number, one_line

LONGEST_CELL = 400
NARROWEST_TEXT = 14
MOST_BLOCKS = 3
GAP = 2


@dataclass(eq=False)
class _Column:
    header: str
    cells: list[str]
    numeric: bool
    wraps: bool

    @cached_property
    def widths(self) -> tuple[int, int]:
        """The least that it can take, and what it would like."""
        widest = max(map(cell_len, self.cells), default=0)
        full = max(widest, cell_len(self.header), 1)
        return min(full, NARROWEST_TEXT if self.wraps else max(widest, NARROWEST_TEXT)), full


@dataclass
class FittedTable:
    """Where the columns do not fit, text that every row shares is said once. If that is not
    enough, a few rows become a block each, and many rows give up their last columns.

    A table that must be shown `whole` goes straight to blocks.
    """

    table: Table
    whole: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns, rows, room = self._columns(), len(self.table.rows), options.max_width
        shared: list[_Column] = []
        hidden: list[_Column] = []
        if not self.whole and rows > 1 and not _fit(columns, room):
            shared = [each for each in columns[1:] if each.wraps and len(set(each.cells)) == 1]
            columns = [each for each in columns if each not in shared]
            while rows > MOST_BLOCKS and len(columns) > 1 and not _fit(columns, room):
                hidden.insert(0, columns.pop())
        if self.table.title:
            yield Text(one_line(self.table.title), style="bold")
        widths = _fit(columns, room)
        yield _side_by_side(columns, widths) if widths else _blocks(columns)
        if facts := [f"{each.header}: {each.cells[0]}" for each in shared if each.cells[0]]:
            yield Text("In every row · " + " · ".join(facts), style="dim")
        if hidden:
            names = ", ".join(first_of([each.header for each in hidden], 12))
            yield Text(f"No room for {count(len(hidden), 'more column')}: {names}", style="dim")

    def _columns(self) -> list[_Column]:
        columns: list[_Column] = []
        for at, header in enumerate(self.table.columns):
            values = [row[at] for row in self.table.rows]
            cells = [one_line(display(value)) for value in values]
            columns.append(
                _Column(
                    one_line(header),
                    cells if self.whole else [clip(cell, LONGEST_CELL) for cell in cells],
                    numeric=any(map(is_number, values)),
                    wraps=not any(cells) or any(isinstance(v, str | list | dict) for v in values),
                )
            )
        return columns


def _fit(columns: list[_Column], room: int) -> list[int]:
    """The columns' widths, found by narrowing the widest first. Empty if they cannot fit."""
    bounds = [each.widths for each in columns]
    room -= GAP * (len(columns) - 1)
    if sum(least for least, _ in bounds) > room:
        return []
    narrower = (
        [max(least, min(full, cap)) for least, full in bounds] for cap in range(room, -1, -1)
    )
    return next(widths for widths in narrower if sum(widths) <= room)


def _side_by_side(columns: list[_Column], widths: list[int]) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, width in zip(columns, widths, strict=True):
        justify = "right" if column.numeric else "left"
        grid.add_column(Text(column.header), width=width, justify=justify, overflow="fold")
    for row in zip(*(column.cells for column in columns), strict=True):
        grid.add_row(*map(Text, row))
    return grid


def _blocks(columns: list[_Column]) -> Grid:
    grid = Grid.grid(padding=(0, GAP))
    grid.add_column(style="dim", overflow="fold", max_width=28)
    grid.add_column(overflow="fold")
    for position, row in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if position:
            grid.add_row()
        for column, cell in zip(columns, row, strict=True):
            if cell:
                grid.add_row(Text(column.header), Text(cell))
    return grid
