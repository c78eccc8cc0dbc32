"""Typed cells in a worksheet: text is always text, and dates and numbers are real."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import repeat
from typing import Any, Literal, NamedTuple

from ..wording.text import display

MOST_ROWS = 1_048_575  # Excel's limit, less the header
LONGEST_CELL = 32_767
MOST_DIGITS = 15  # that a spreadsheet's number holds exactly
LINE_HEIGHT, TALLEST_ROW = 15, 409  # in points
INK = "#1f3a4d"

Look = Literal["plain", "wrap", "left", "input", "input number", "bold", "header", "title"]
FILLED_IN = {"bg_color": "#fff9e5", "border": 1, "border_color": "#e6dcb8"}
LOOKS: dict[str, dict[str, object]] = {
    "plain": {},
    "wrap": {"text_wrap": True},
    "left": {"text_wrap": True, "align": "left"},
    "left money": {"num_format": "#,##0.00########", "align": "left"},
    # As text, or a note such as "-see invoice" or "3/4" is not kept as typed.
    "input": {"num_format": "@", "text_wrap": True, **FILLED_IN},
    "input number": {"num_format": "#,##0.00########", **FILLED_IN},
    "bold": {"bold": True, "text_wrap": True},
    "header": {"bold": True, "text_wrap": True, "font_color": "white", "bg_color": INK},
    "title": {"bold": True, "font_size": 15, "font_color": INK},
    "money": {"num_format": "#,##0.00########"},
    "count": {"num_format": "0"},
    "date": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}


class SheetColumn(NamedTuple):
    name: str
    width: float = 0  # only a sheet's first table sets the widths
    look: Look = "plain"


class Sheet:
    """Written from top to bottom."""

    def __init__(self, workbook: Any, name: str) -> None:
        self.worksheet = workbook.add_worksheet(name)
        self.worksheet.set_landscape()
        self.worksheet.set_margins(0.4, 0.4, 0.5, 0.7)
        self.worksheet.fit_to_pages(1, 0)
        self.worksheet.set_footer("&L&A&RPage &P of &N")
        self.formats = {
            look: workbook.add_format({"valign": "top", **style}) for look, style in LOOKS.items()
        }
        self.widths: list[float] = []
        self.next_row = 0

    def set_widths(self, widths: Iterable[float]) -> None:
        self.widths = list(widths)
        for at, width in enumerate(self.widths):
            self.worksheet.set_column(at, at, width)

    def add(self, values: Sequence[object], looks: Iterable[Look]) -> None:
        lines = 1
        for at, (value, look) in enumerate(zip(values, looks, strict=False)):
            if isinstance(value, str) and value:
                self._text(at, value, look)
                if "text_wrap" in LOOKS[look]:
                    lines = max(lines, _lines_needed(value, self.widths[at]))
            elif look == "left" and _number_look(value):
                self.worksheet.write_number(self.next_row, at, value, self.formats["left money"])
            elif look == "input number" and _number_look(value):
                self.worksheet.write_number(self.next_row, at, value, self.formats[look])
            elif value is not None and value != "":
                self._value(at, value)
            elif look.startswith("input"):
                self.worksheet.write_blank(self.next_row, at, None, self.formats[look])
        if lines > 1:  # not every spreadsheet fits a row to its wrapped text on opening
            self.worksheet.set_row(self.next_row, min(lines * LINE_HEIGHT + 3, TALLEST_ROW))
        self.next_row += 1

    def table(self, columns: Sequence[SheetColumn], rows: Iterable[Sequence[object]]) -> None:
        self.add([column.name for column in columns], repeat("header"))
        looks: list[Look] = [column.look for column in columns]
        for row in rows:
            self.add(row, looks)

    def listing(self, columns: Sequence[SheetColumn], rows: Iterable[Sequence[object]]) -> None:
        """A table at the top of the sheet, with a frozen header and filters."""
        self.set_widths(column.width for column in columns)
        self.table(columns, rows)
        self.worksheet.freeze_panes(1, 1)
        self.worksheet.repeat_rows(0)
        self.worksheet.hide_gridlines(0)  # which prints them
        self.worksheet.autofilter(0, 0, self.next_row - 1, len(columns) - 1)

    def _text(self, at: int, text: str, look: Look) -> None:
        if len(text) > LONGEST_CELL // 2 and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
            kept = text.encode("utf-16-le")[: 2 * (LONGEST_CELL - 100)].decode(
                "utf-16-le", "ignore"
            )
            text = f"{kept} [cut at Excel's limit for a cell, from {len(text):,} characters]"
        style = self.formats[look]
        if text.startswith("<r>") and text.endswith("</r>"):
            # xlsxwriter would copy such a string into the file as XML.
            self.worksheet.write_rich_string(self.next_row, at, "<", "r", text[2:], style)
        else:
            self.worksheet.write_string(self.next_row, at, text, style)

    def _value(self, at: int, value: object) -> None:
        if isinstance(value, date) and value.year >= 1900:
            look = "moment" if isinstance(value, datetime) else "date"
            naive = value.replace(tzinfo=None) if isinstance(value, datetime) else value
            self.worksheet.write_datetime(self.next_row, at, naive, self.formats[look])
        elif (look := _number_look(value)) is not None:
            self.worksheet.write_number(self.next_row, at, value, self.formats[look])
        else:
            self._text(at, display(value), "plain")


def _lines_needed(text: str, width: float) -> int:
    return sum(math.ceil(1.05 * len(line) / width) or 1 for line in text.split("\n"))


def _number_look(value: object) -> str | None:
    """None for anything that a spreadsheet's number would not hold exactly."""
    if isinstance(value, Decimal):
        return "money" if len(value.normalize().as_tuple().digits) <= MOST_DIGITS else None
    if isinstance(value, float):
        return "plain" if math.isfinite(value) else None
    return "count" if type(value) is int and abs(value) < 10**MOST_DIGITS else None
