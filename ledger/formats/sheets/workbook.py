"""Each visible sheet of an xlsx, xls or ods workbook as a grid."""

import csv
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from ...batch import Batch
from ...source import ReadError, SetAside, Source
from ...store import Store
from ...table import Grid
from ..delimited import delimited_grid
from ..text import Text
from .excel import excel_sheets
from .merged_cells import spread_merged
from .ods import ods_sheets
from .sheet import Sheet, cell_name

DAMAGE = (BadZipFile, zlib.error, ParseError, KeyError, ValueError)


def open_workbook(store: Store, path: Path, source: Source) -> Batch:
    grids: list[Grid] = []
    hidden: list[str] = []
    try:
        for sheet in _sheets(store, path):
            if sheet.hidden:
                hidden.append(sheet.name)
                continue
            grids.append(_grid(store, sheet))
            if names := ", ".join(map(cell_name, sorted(sheet.strays))):
                source.notes.append(f"Sheet {sheet.name}: stray cells were left out: {names}.")
    except DAMAGE as error:
        raise ReadError(f"it cannot be opened as a workbook ({error}); export it again") from None
    if hidden and not grids:
        raise ReadError(f"only hidden sheets hold anything; unhide {', '.join(hidden)}")
    source.set_aside += [SetAside(line=1, reason="hidden sheet", sheet=name) for name in hidden]
    if hidden:
        source.warnings.append(
            f"Hidden sheets were set aside: {', '.join(hidden)}. Unhide one to have it audited."
        )
    return Batch(sources=(source,), grids=tuple((source, grid) for grid in grids))


def _sheets(store: Store, path: Path) -> Iterator[Sheet]:
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
    if zipped:
        with ZipFile(path) as archive:
            if "content.xml" in archive.namelist():
                yield from ods_sheets(archive)
                return
    yield from excel_sheets(store, path, zipped)


def _grid(store: Store, sheet: Sheet) -> Grid:
    rows = sheet.rows
    if sheet.merged:
        rest = iter(rows)  # often only a title is merged, and the rest need not be held
        head = list(islice(rest, max(bottom for _, (bottom, _) in sheet.merged) + 3))
        spread_merged(head, sheet.merged)
        rows = chain(head, rest)
    copy = store.scratch_file()
    with copy.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows([*row, ""] for row in rows)
    grid = delimited_grid(store, Text(copy, quoted=True), ",")
    copy.unlink()
    return replace(grid, sheet=sheet.name)
