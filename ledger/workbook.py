"""Each sheet of an xlsx, xls or ods workbook as a grid."""

import csv
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

from .files import Text
from .grid import MAX_COLUMNS, TOO_WIDE, Grid, delimited_grid
from .source import ReadError
from .store import Store


def workbook_grids(store: Store, path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    grids: list[Grid] = []
    try:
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
                rows = ([*map(_as_text, row), ""] for row in sheet.iter_rows())
                csv.writer(out, lineterminator="\n").writerows(rows)
            grids.append(delimited_grid(store, Text(copy, quoted=True), ","))
            grids[-1].sheet = about.name
            copy.unlink()
    except PasswordError:
        raise ReadError("the workbook has a password; save a copy without one") from None
    except CalamineError as error:
        raise ReadError(f"it cannot be opened as a workbook ({error}); export it again") from None
    return grids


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
