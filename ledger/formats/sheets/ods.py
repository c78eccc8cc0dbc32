"""OpenDocument spreadsheets, read cell by cell.

calamine lays out every sheet as a full rectangle on opening, and gives no merges or formats.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from .extent import check_extent, stray_cells
from .number_formats import SIDE
from .sheet import Area, Place, Sheet, as_text

TABLE, OFFICE, TEXT, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "text", "style")
)


def ods_sheets(archive: ZipFile) -> Iterator[Sheet]:
    hidden_styles: set[str | None] = set()
    cells: dict[int, dict[int, str]] = {}
    merged: list[Area] = []
    row = 0
    with archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == f"{TABLE}table-row":
                repeats = int(element.get(f"{TABLE}number-rows-repeated", 1))
                if filled := _filled_cells(element, row, merged):
                    check_extent(len(cells) + repeats, len(filled) if repeats > 1 else 1)
                    cells |= dict.fromkeys(range(row, row + repeats), filled)
                row += repeats
                element.clear()
            elif element.tag == f"{STYLE}style":
                if any(part.get(f"{TABLE}display") == "false" for part in element):
                    hidden_styles.add(element.get(f"{STYLE}name"))
            elif element.tag == f"{TABLE}table":
                name = element.get(f"{TABLE}name", "")
                if element.get(f"{TABLE}style-name") in hidden_styles:
                    yield Sheet(name, hidden=True)
                elif cells:
                    yield _sheet(name, cells, merged)
                cells, merged, row = {}, [], 0
                element.clear()


def _filled_cells(element: Element, row: int, merged: list[Area]) -> dict[int, str]:
    filled: dict[int, str] = {}
    column = 0
    for cell in element:
        repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
        if cell.tag == f"{TABLE}table-cell" and (text := _value(cell)):
            check_extent(1, repeats)
            filled |= dict.fromkeys(range(column, column + repeats), text)
            down = int(cell.get(f"{TABLE}number-rows-spanned", 1))
            across = int(cell.get(f"{TABLE}number-columns-spanned", 1))
            if down * across > 1:
                merged.append(((row, column), (row + down - 1, column + across - 1)))
        column += repeats
    return filled


def _value(cell: Element) -> str:
    shown = " ".join(_written(part) for part in cell if part.tag == f"{TEXT}p")
    if (number := cell.get(f"{OFFICE}value")) is not None and not shown.startswith("#"):
        text = as_text(float(number))
        if currency := cell.get(f"{OFFICE}currency"):
            text = f"{currency} {text}"
        side = SIDE.search(shown)
        return f"{text} {side[1].upper()}r".replace("-", "") if side else text
    if day := cell.get(f"{OFFICE}date-value"):
        return day.replace("T", " ")[:19]
    if truth := cell.get(f"{OFFICE}boolean-value"):
        return truth.title()
    return as_text(shown or cell.get(f"{OFFICE}string-value", ""))


def _written(element: Element) -> str:
    if element.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
        return " " * min(int(element.get(f"{TEXT}c", 1)), 100)
    return (element.text or "") + "".join(_written(part) + (part.tail or "") for part in element)


def _sheet(name: str, cells: dict[int, dict[int, str]], merged: list[Area]) -> Sheet:
    filled: list[Place] = [(row, column) for row, own in cells.items() for column in own]
    strays = stray_cells(filled)
    kept = [place for place in filled if place not in strays]
    height, width = (max(side) + 1 for side in zip(*kept, strict=True))
    left = min(column for _, column in kept)
    check_extent(height, width - left)
    rows = (
        [cells.get(row, {}).get(column, "") for column in range(left, width)]
        for row in range(height)
    )
    merged = [((top, first - left), (end, last - left)) for (top, first), (end, last) in merged]
    return Sheet(name, rows, merged=merged, strays=strays)
