"""A table as a CSV file that a spreadsheet opens without running anything."""

import csv
import io
import re
from decimal import Decimal
from pathlib import Path

from ..findings import Table
from ..findings.atomic import replace_files
from .wording.text import is_number, plain_decimal

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-][0-9][0-9.,]*")


def write_csv(table: Table, path: Path) -> None:
    replace_files({path: as_csv(table)})


def as_csv(table: Table) -> bytes:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons finds no formula inside a cell.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows(map(_cell, row) for row in [table.columns, *table.rows])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark


def _cell(value: object) -> str:
    if isinstance(value, Decimal):
        return plain_decimal(value)
    text = "" if value is None else str(value)
    harmless = is_number(value) or not _FORMULA.match(text) or _SIGNED_NUMBER.fullmatch(text)
    return text if harmless else "'" + text
