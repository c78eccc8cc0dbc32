"""A sheet's rows as text, whichever kind of workbook they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

Place = tuple[int, int]  # row and column, from 0
Area = tuple[Place, Place]  # first and last


@dataclass
class Sheet:
    name: str
    rows: Iterable[list[str]] = ()  # from the first row, and the first column that is used
    hidden: bool = False
    merged: list[Area] = field(default_factory=list[Area])
    strays: set[Place] = field(default_factory=set[Place])  # left out of `rows`


def as_text(cell: object) -> str:
    if isinstance(cell, str):  # on one line, so that line numbers are sheet rows
        return " ".join(cell.splitlines())
    if isinstance(cell, float):
        text = f"{Decimal(f'{cell:.15g}'):f}"
        # A fourth decimal keeps 1.234 from being taken for a thousand.
        return text + "0" if text[-4:-3] == "." else text
    if isinstance(cell, datetime | timedelta):
        return str(cell).partition(".")[0]
    return str(cell)


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def cell_name(place: Place) -> str:
    row, column = place
    letters = ""
    while column >= 0:
        letters, column = chr(65 + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"
