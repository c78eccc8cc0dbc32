"""What calamine does not tell of an xlsx workbook: how far its cells reach, and their formats."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from ..text import BLOCK
from .extent import FAR, check_extent, stray_cells
from .number_formats import marked
from .sheet import Place, as_text, cell_name, column_number

FILLED = rb' r="(%s)(%s)"[^>/]*>(?!</)'
ANY_FILLED = re.compile(FILLED % (rb"[A-Z]{1,3}", rb"\d+"))
NAME = re.compile(rb' r="([A-Z]+)(\d+)"')
# QuickBooks writes each figure as a formula such as =5000.00, and saves 0 as its value.
CONSTANT = re.compile(rb"<f>=?(-?\d+\.?\d*)</f>")
TO_THE_RIGHT = re.compile(FILLED % (rb"[A-Z]{2,3}", rb"\d+"))


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Each sheet's name, and the member of the archive that holds it."""
    if "xl/workbook.xml" not in archive.namelist():  # the binary kind, xlsb
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.attrib["name"]: "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id") and link in targets
    }


def _blocks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """A sheet's XML, cut between rows."""
    rest = b""
    with archive.open(part) as sheet:
        while block := sheet.read(BLOCK):
            rows, end, rest = (rest + block).rpartition(b"row>")
            yield rows + end
    yield rest


def find_strays(archive: ZipFile, part: str) -> set[Place]:
    """Refuses a sheet that is too large without them. Only a sparse one is read cell by cell."""
    cells, rows, letters = 0, 0, {b"Z"}
    for block in _blocks(archive, part):
        cells += block.count(b"c>")
        letters.update(column for column, _ in TO_THE_RIGHT.findall(block))
        last = ANY_FILLED.findall(block, max(block.rfind(b"c>") - 50_000, 0))
        rows = max([rows, *(int(row) for _, row in last)])
    columns = max(map(column_number, letters)) + 1
    strays: set[Place] = set()
    if (columns > FAR[1] and rows * columns > 4 * cells) or (rows > FAR[0] and rows > cells / 2):
        filled = [
            (int(row) - 1, column_number(column))
            for block in _blocks(archive, part)
            for column, row in ANY_FILLED.findall(block)
        ]
        strays = stray_cells(filled)
        kept = [place for place in filled if place not in strays] or [(0, 0)]
        rows, columns = (max(side) + 1 for side in zip(*kept, strict=True))
    check_extent(rows, columns)
    return strays


def copy_without(archive: ZipFile, strays: dict[str, set[Place]], copy: Path) -> Path:
    with ZipFile(copy, "w") as out:
        for part in archive.namelist():
            with out.open(part, "w") as member:
                if not strays.get(part):
                    with archive.open(part) as original:
                        shutil.copyfileobj(original, member)
                    continue
                names = "|".join(map(cell_name, strays[part])).encode()
                cell = re.compile(rb'(?s)<(\w+:)?c(?= )[^>]* r="(?:%s)".*?</(\w+:)?c>' % names)
                member.writelines(cell.sub(b"", block) for block in _blocks(archive, part))
    return copy


def marked_styles(archive: ZipFile) -> dict[bytes, str]:
    """The template of each style whose number format adds to a number's meaning."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {
        entry.get("numFmtId"): marked(entry.get("formatCode", ""))
        for entry in styles.iterfind("{*}numFmts/*")
    }
    return {
        str(number).encode(): template
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (template := formats.get(style.get("numFmtId")))
    }


def marked_cells(archive: ZipFile, part: str, styles: dict[bytes, str]) -> dict[Place, str]:
    """A template for each cell whose saved value is not all that it says."""
    styled = re.compile(rb' s="(%s)"[^>/]*>' % b"|".join(styles))
    found: dict[Place, str] = {}
    for block in _blocks(archive, part):
        for style in styled.finditer(block) if styles else ():
            if place := _cell_at(block, style.end()):
                found[place] = styles[style[1]]
        for formula in CONSTANT.finditer(block):
            if place := _cell_at(block, formula.start()):
                found[place] = found.get(place, "{}").format(as_text(float(formula[1])))
    return found


def _cell_at(block: bytes, end: int) -> Place | None:
    """The cell whose opening tag ends here. Its attributes come in any order."""
    name = NAME.search(block, block.rfind(b"<", 0, end), end)
    return (int(name[2]) - 1, column_number(name[1])) if name else None
