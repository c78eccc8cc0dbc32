"""Excel's workbooks (xlsx, xlsb and xls), whose values calamine reads."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ...source import ReadError
from ...store import Store
from . import xlsx
from .extent import check_extent
from .number_formats import marked
from .sheet import Place, Sheet, as_text


def excel_sheets(store: Store, path: Path, zipped: bool) -> Iterator[Sheet]:
    from python_calamine import CalamineError, PasswordError

    try:
        if zipped:
            with ZipFile(path) as archive:
                yield from _zipped_sheets(store, path, archive)
        else:
            yield from _sheets(path, lambda name: _marked_in_xls(path, name), {})
    except PasswordError:
        raise ReadError("the workbook has a password; save a copy without one") from None
    except CalamineError as error:
        raise ValueError(str(error)) from None


def _zipped_sheets(store: Store, path: Path, archive: ZipFile) -> Iterator[Sheet]:
    members = set(archive.namelist())
    parts = {name: part for name, part in xlsx.sheet_parts(archive).items() if part in members}
    strays = {part: xlsx.find_strays(archive, part) for part in parts.values()}
    if any(strays.values()):
        path = xlsx.copy_without(archive, strays, store.scratch_file())
    styles = xlsx.marked_styles(archive)
    yield from _sheets(
        path,
        lambda name: xlsx.marked_cells(archive, parts[name], styles) if name in parts else {},
        {name: strays[part] for name, part in parts.items()},
    )


def _sheets(
    path: Path, marked_cells: Callable[[str], dict[Place, str]], strays: dict[str, set[Place]]
) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            yield Sheet(about.name, hidden=True)
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
        if sheet.start:
            check_extent(sheet.height, sheet.width)
            left = sheet.start[1]
            merged = [
                ((top, first - left), (bottom, last - left))
                for (top, first), (bottom, last) in sheet.merged_cell_ranges
                if first >= left
            ]
            rows = _rows(sheet, marked_cells(about.name))
            yield Sheet(about.name, rows, merged=merged, strays=strays.get(about.name, set()))


def _rows(sheet: Any, templates: dict[Place, str]) -> Iterator[list[str]]:
    left = sheet.start[1]
    columns = sorted({column - left for _, column in templates} & set(range(sheet.width)))
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True)):
        row = [*map(as_text, cells)]
        for column in columns:
            template = templates.get((number, column + left))
            if template and (type(cells[column]) in (int, float) or "{}" not in template):
                row[column] = template.format(row[column])
        yield row


def _marked_in_xls(path: Path, name: str) -> dict[Place, str]:
    import xlrd

    try:
        with xlrd.open_workbook(
            str(path), logfile=io.StringIO(), formatting_info=True, on_demand=True
        ) as workbook:
            return _marked_cells(workbook, name)
    except Exception:  # it is stricter than calamine, and fails in many ways
        return {}


def _marked_cells(workbook: Any, name: str) -> dict[Place, str]:
    styles = {
        style.xf_index: template
        for style in workbook.xf_list
        if (template := marked(workbook.format_map[style.format_key].format_str or ""))
    }
    if not styles:
        return {}
    sheet = workbook.sheet_by_name(name)
    return {
        (row, column): styles[style]
        for row in range(sheet.nrows)
        for column in range(sheet.ncols)
        if (style := sheet.cell_xf_index(row, column)) in styles
    }
