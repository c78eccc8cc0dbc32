"""`sample.xlsx`, in which the auditor enters audited values, and its result."""

import io
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from xlsxwriter import Workbook

from ...findings.models.sample import Item, Sample
from ...ledger import Source
from ..wording.sample_statements import plan_facts, result_facts
from .sheets import Sheet, SheetColumn

ITEMS_SHEET, DRAWN_SHEET = "Sample", "As drawn"
ITEM, BOOK_VALUE, AUDITED_VALUE = "Item", "Book value", "Audited value"
CELL_ROOM = 16_000
_ABOUT_AN_ITEM = [
    SheetColumn(ITEM, 7),
    SheetColumn("File", 24, "wrap"),
    SheetColumn("Line", 8),
    SheetColumn("Date", 12),
    SheetColumn("Party", 30, "wrap"),
    SheetColumn("Account", 24, "wrap"),
    SheetColumn("Reference", 16, "wrap"),
    SheetColumn("Description", 36, "wrap"),
    SheetColumn(BOOK_VALUE, 16),
]
_HOW = (
    f"On the {ITEMS_SHEET} sheet, enter each item's {AUDITED_VALUE.lower()}: its book value if it "
    "is right, and 0 if nothing supports it. Save this file where it is, and run the same command "
    "again for the conclusion."
)


def render_sample(sample: Sample, sources: Sequence[Source]) -> bytes:
    """The form to fill in; or, once the sample is evaluated, the result to file."""
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_size(1500, 900)
        if sample.evaluation:
            _write_facts(workbook, "Conclusion", result_facts(sample), sample, sources)
            _write_results(Sheet(workbook, ITEMS_SHEET), sample.items)
        else:
            _write_form(Sheet(workbook, ITEMS_SHEET), sample.items)
            _write_facts(workbook, "Plan", [("What to do", _HOW)], sample, sources)
        if sample.large_credits:
            Sheet(workbook, "To test apart").listing(
                _ABOUT_AN_ITEM, _described(sample.large_credits)
            )
        if not sample.evaluation:
            _write_as_drawn(Sheet(workbook, DRAWN_SHEET), sample)
    return file.getvalue()


def _described(items: Sequence[Item]) -> list[list[object]]:
    return [
        [
            number,
            f"{item.file} [{item.sheet}]" if item.sheet else item.file,
            *(item.line, item.day, item.party, item.account, item.reference, item.description),
            item.amount,
        ]
        for number, item in enumerate(items, 1)
    ]


def _write_form(sheet: Sheet, items: Sequence[Item]) -> None:
    to_fill = [SheetColumn(AUDITED_VALUE, 16, "input number"), SheetColumn("Note", 40, "input")]
    sheet.listing(_ABOUT_AN_ITEM + to_fill, ([*row, None, None] for row in _described(items)))


def _write_results(sheet: Sheet, items: Sequence[Item]) -> None:
    names = (AUDITED_VALUE, "Overstated by", "Chance of selection", "Projected")
    rows: list[list[object]] = []
    for row, item in zip(_described(items), items, strict=True):
        error = None if item.audited is None else item.amount - item.audited
        projected = round(float(error) / item.chance, 2) if error else None
        rows.append([*row, item.audited, error or None, round(item.chance, 6), projected])
    sheet.listing(_ABOUT_AN_ITEM + [SheetColumn(name, 16) for name in names], rows)


def _write_facts(
    workbook: Any,
    name: str,
    first: list[tuple[str, str]],
    sample: Sample,
    sources: Sequence[Source],
) -> None:
    sheet = Sheet(workbook, name)
    sheet.set_widths([28, 110])
    sheet.worksheet.hide_gridlines(2)
    sheet.add(["Audit sample (ISA 530)"], ["title"])
    files = [("File", f"{source.file}, SHA-256 {source.sha256}") for source in sources]
    doubts = [("Doubt about the reading", doubt) for each in sources for doubt in each.warnings]
    for fact in first + plan_facts(sample) + files + doubts:
        sheet.add(fact, ["bold", "left"])


def _write_as_drawn(sheet: Sheet, sample: Sample) -> None:
    """The workbook carries its own sample, so that it is evaluated as it was drawn."""
    sheet.worksheet.hide()
    encoded = sample.model_dump_json().encode().hex()  # a spreadsheet may trim or mend text
    for start in range(0, len(encoded), CELL_ROOM):
        sheet.add(["x" + encoded[start : start + CELL_ROOM]], repeat("plain"))
