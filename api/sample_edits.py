"""Read a sample back from its workbook, with the audited values that were typed."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..findings.models.sample import Sample
from ..report.workbook.sample_workbook import AUDITED_VALUE, DRAWN_SHEET, ITEM, ITEMS_SHEET
from ..tools import ToolError

# 1,234 and 1.234 are left out, since each is two different sums.
_TYPED = [
    (re.compile(r"-?(\d{1,3}(,\d{3})+(?=\.)|\d{1,3}(,\d{3}){2,}|\d+)(\.\d\d?)?"), ","),
    (re.compile(r"-?(\d{1,3}(\.\d{3})+|\d+),\d\d?"), "."),
]


def read_sample(path: Path) -> Sample:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            rows, drawn = (
                workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in (ITEMS_SHEET, DRAWN_SHEET)
            )
        encoded = "".join(str(row[0]).removeprefix("x") for row in drawn)
        sample = Sample.model_validate_json(bytes.fromhex(encoded))
    except (CalamineError, ValueError):
        raise ToolError(
            f"{path} is damaged, from a newer crossfoot, or lacks its sheets {ITEMS_SHEET} and "
            f"{DRAWN_SHEET}. It was left as it is: restore it, or choose another --out"
        ) from None
    audited = _audited_values(path, rows)
    items = [
        item.model_copy(update={"audited": audited.get(number)})
        for number, item in enumerate(sample.items, 1)
    ]
    return sample.model_copy(update={"items": items})


def _audited_values(path: Path, rows: list[list[Any]]) -> dict[int, Decimal]:
    """By item number, so the rows may be sorted, and columns added."""
    header = next((row for row in rows if ITEM in row and AUDITED_VALUE in row), None)
    if header is None:
        raise ToolError(f"{path} needs the headings {ITEM} and {AUDITED_VALUE}")
    item_at, value_at = header.index(ITEM), header.index(AUDITED_VALUE)
    values: dict[int, Decimal] = {}
    for row in rows[rows.index(header) + 1 :]:
        item, cell = _number(row[item_at]), row[value_at]
        if item is None or not str(cell).strip():
            continue
        value = _number(cell)
        if value is None:
            raise ToolError(
                f"{path}, item {int(item)}: enter the audited value {str(cell)[:40]!r} as a number"
            )
        if values.setdefault(int(item), value) != value:
            raise ToolError(f"{path} has two audited values for item {int(item)}")
    return values


def _number(cell: object) -> Decimal | None:
    if type(cell) in (int, float):
        return Decimal(f"{cell:.15g}")  # as many digits as a spreadsheet shows
    text = re.sub(r"[\s$£€']", "", str(cell))
    for pattern, thousands_mark in _TYPED:
        if pattern.fullmatch(text):
            return Decimal(text.replace(thousands_mark, "").replace(",", "."))
    return None
