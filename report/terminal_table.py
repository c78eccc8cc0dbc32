"""A table that fits the terminal without ever breaking or shortening a number."""

from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table as Grid
from rich.text import Text

from ..findings import Table
from .text import clip, display, is_number, one_line

LONGEST_CELL = 400
NARROWEST_TEXT = 14
GAP = 2


@dataclass
class FittedTable:
    """Columns side by side where they fit, and otherwise one block per row."""

    table: Table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        headers = [one_line(column) for column in self.table.columns]
        cells = [
            [clip(one_line(display(value)), LONGEST_CELL) for value in row]
            for row in self.table.rows
        ]
        if self.table.title:
            yield Text(one_line(self.table.title), style="bold")
        if widths := self._widths(headers, cells, options.max_width):
            yield self._side_by_side(headers, cells, widths)
        else:
            yield _blocks(headers, cells)

    def _widths(self, headers: list[str], cells: list[list[str]], room: int) -> list[int] | None:
        full: list[int] = []
        least: list[int] = []
        for at, header in enumerate(headers):
            widest = max((cell_len(row[at]) for row in cells), default=0)
            wraps = any(isinstance(row[at], str | list | dict) for row in self.table.rows)
            full.append(max(widest, cell_len(header), 1))
            least.append(min(full[-1], NARROWEST_TEXT if wraps else max(widest, NARROWEST_TEXT)))
        room -= GAP * (len(headers) - 1)
        for cap in range(max(full, default=0), -1, -1):
            widths = [max(low, min(high, cap)) for low, high in zip(least, full, strict=True)]
            if sum(widths) <= room:
                return widths
        return None

    def _side_by_side(self, headers: list[str], cells: list[list[str]], widths: list[int]) -> Grid:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for at, header in enumerate(headers):
            numeric = any(is_number(row[at]) for row in self.table.rows)
            justify = "right" if numeric else "left"
            grid.add_column(Text(header), width=widths[at], justify=justify, overflow="fold")
        for row in cells:
            grid.add_row(*map(Text, row))
        return grid


def _blocks(headers: list[str], cells: list[list[str]]) -> Grid:
    grid = Grid.grid(padding=(0, GAP))
    grid.add_column(style="dim", overflow="fold", max_width=28)
    grid.add_column(overflow="fold")
    for position, row in enumerate(cells):
        if position:
            grid.add_row()
        for header, cell in zip(headers, row, strict=True):
            if cell:
                grid.add_row(Text(header), Text(cell))
    return grid
