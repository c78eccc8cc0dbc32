"""A merged cell's value is stored once, at its top left, but speaks for its whole area."""

from ...cells.amounts import is_number
from ...columns.vocabulary import meanings
from ...table import MONEY_ROLES
from .sheet import Area

MONEY = {*MONEY_ROLES, "balance"}


def spread_merged(rows: list[list[str]], areas: list[Area]) -> None:
    """Repeat a date, name or number down the rows that it covers. Money is never repeated."""
    areas = [area for area in areas if area[1][0] < len(rows) and area[0][1] < len(rows[0])]
    has_figure = [any(map(is_number, filter(None, row))) for row in rows]
    header = next((row for row, figure in enumerate(has_figure) if figure), 0)
    money = {
        column
        for row in rows[max(header - 3, 0) : header]
        for column, cell in enumerate(row)
        if cell and MONEY & meanings(cell).keys()
    }
    for (top, left), (bottom, right) in areas:
        value = rows[top][left]
        if not any(has_figure[top : bottom + 1]):
            if any(has_figure[bottom + 1 : bottom + 3]):
                _spread_heading(rows, ((top, left), (bottom, right)), has_figure)
        elif not is_number(value) or (value.isdigit() and money and left not in money):
            for row in range(top + 1, bottom + 1):
                if has_figure[row]:  # a row with no figure only continues the one above
                    rows[row][left] = value


def _spread_heading(rows: list[list[str]], area: Area, has_figure: list[bool]) -> None:
    """In a header of two rows, the lower names every column and the upper only groups them."""
    (top, left), (bottom, right) = area
    value = rows[top][left]
    if bottom > top:
        rows[top][left], rows[bottom][left] = "", value
    elif top + 1 < len(rows) and not has_figure[top + 1]:
        below = rows[top + 1]
        under = below[left : right + 1]
        if all(under) and len(under) < sum(map(bool, below)) + sum(map(bool, rows[top])) - 1:
            rows[top][left : right + 1] = [value] * len(under)
