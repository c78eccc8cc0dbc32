"""Each sheet of an xlsx, xls or ods workbook as a grid."""

import csv
import re
import zipfile
import zlib
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

from ..source import ReadError
from ..store import Store
from .files import BLOCK, Text
from .grid import MAX_COLUMNS, TOO_WIDE, Grid, delimited_grid

MAX_CELLS = 50_000_000


def workbook_grids(store: Store, path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    grids: list[Grid] = []
    try:
        _check_extent(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if not sheet.height:
                continue
            if sheet.width > MAX_COLUMNS:
                raise ReadError(TOO_WIDE)
            copy = store.scratch_file()
            with copy.open("w", encoding="utf-8", newline="") as out:
                rows = ([*map(_as_text, row), ""] for row in sheet.iter_rows(preserve_errors=True))
                csv.writer(out, lineterminator="\n").writerows(rows)
            grids.append(delimited_grid(store, Text(copy, quoted=True), ","))
            grids[-1].sheet = about.name
            copy.unlink()
    except PasswordError:
        raise ReadError("the workbook has a password; save a copy without one") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ReadError(f"it cannot be opened as a workbook ({error}); export it again") from None
    return grids


def _check_extent(path: Path) -> None:
    """A sheet is held as one rectangle, so a lone cell in its far corner would fill memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            letters, rows = {b"Z"}, 0
            with archive.open(name) as sheet:
                while block := sheet.read(BLOCK):
                    letters.update(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', block))
                    rows = max(
                        [rows, *map(int, re.findall(rb' r="[A-Z]+(\d{6,7})"[^>/]*>', block)[-1:])]
                    )
            widest = max(letters, key=lambda column: (len(column), column))
            columns = sum((letter - 64) * 26**n for n, letter in enumerate(widest[::-1]))
            if columns > MAX_COLUMNS:
                raise ReadError(TOO_WIDE)
            if columns * rows > MAX_CELLS:
                raise ReadError(
                    f"a sheet spans more than the limit of {MAX_CELLS:,} cells; export it as CSV"
                )


def _as_text(cell: object) -> str:
    if isinstance(cell, str):  # on one line, so that line numbers are sheet rows
        return " ".join(cell.splitlines())
    if isinstance(cell, float):
        text = f"{Decimal(f'{cell:.15g}'):f}"
        # A fourth decimal keeps 1.234 from being taken for a thousand.
        return text + "0" if text[-4:-3] == "." else text
    if isinstance(cell, datetime | timedelta):
        return str(cell).partition(".")[0]
    return str(cell)
