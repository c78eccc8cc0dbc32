"""`workpaper.xlsx`: the findings, the rows behind them, and room for the reviewer's decisions."""

import io
from collections.abc import Sequence
from datetime import datetime
from itertools import repeat
from typing import Any
from uuid import uuid4

from xlsxwriter import Workbook

from ..findings import Audit, Finding
from ..findings.decisions.book_identity import landmarks
from ..findings.decisions.workbook_edits import (
    BASELINE_SHEET,
    EARLIER_SHEET,
    FINDINGS_SHEET,
    Cells,
    WorkbookLine,
    baseline_rows,
)
from ..ledger import Book
from .sheets import Sheet, SheetColumn
from .source_rows import SourceRows
from .text import display, label, place
from .workbook_record import write_method, write_reconciliation, write_summary
from .workbook_room import what_fits

REVIEW_COLUMNS = [SheetColumn("Decision", 13, "input"), SheetColumn("Note", 32, "input")]
FINDING_COLUMNS = [
    SheetColumn("ID", 17),
    SheetColumn("Rank", 8),
    SheetColumn("Priority", 10),
    SheetColumn("Finding", 48, "wrap"),
    SheetColumn("Exposure", 16),
    SheetColumn("Currency", 11),
    *REVIEW_COLUMNS,
    SheetColumn("Reasons", 80, "wrap"),
    SheetColumn("Innocent explanation", 40, "wrap"),
    SheetColumn("Next step", 40, "wrap"),
    SheetColumn("Subject", 26, "wrap"),
    SheetColumn("Checks", 20, "wrap"),
    SheetColumn("Verdict", 14),
    SheetColumn("Review", 34, "wrap"),
    SheetColumn("First row", 30, "wrap"),
    SheetColumn("Rows", 8),
    SheetColumn("Rows listed", 13),
]


def render_workbook(audit: Audit, book: Book, now: datetime) -> tuple[bytes, list[str]]:
    """The file, and a notice for anything that it had no room for."""
    findings, source_rows, cuts = what_fits(audit, book)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_size(1500, 900)
        workbook.set_properties({"title": "Audit working paper", "author": "crossfoot"})
        write_summary(Sheet(workbook, "Summary"), audit, now, cuts)
        _write_findings(Sheet(workbook, FINDINGS_SHEET), findings, source_rows.most)
        _write_rows(Sheet(workbook, "Rows"), findings, source_rows)
        write_reconciliation(Sheet(workbook, "Reconciliation"), audit)
        write_method(Sheet(workbook, "Method"), audit, now)
        if audit.earlier_decisions:
            _write_earlier(Sheet(workbook, EARLIER_SHEET), audit)
        _write_baseline(workbook, audit, findings, book)
    return file.getvalue(), cuts


def _review_cells(finding: Finding) -> Cells:
    if finding.decision:
        return label(finding.decision.status), finding.decision.note
    return "", finding.note


def _write_findings(sheet: Sheet, findings: Sequence[Finding], most: int) -> None:
    rows = (
        [
            finding.id,
            rank,
            label(finding.priority),
            finding.title,
            finding.exposure,
            finding.currency,
            *_review_cells(finding),
            "\n".join(filter(None, [finding.since_decision, *finding.reasons])),
            finding.innocent_explanation,
            finding.next_step,
            finding.subject,
            ", ".join(finding.checks),
            label(finding.verdict),
            finding.review,
            place(finding.rows[0]) if finding.rows else None,
            len(finding.rows),
            min(len(finding.rows), most),
        ]
        for rank, finding in enumerate(findings, 1)
    )
    _write_for_review(sheet, FINDING_COLUMNS, list(rows))
    names = [column.name for column in FINDING_COLUMNS]
    sheet.worksheet.print_area(0, 0, len(findings), names.index("Next step"))


def _write_earlier(sheet: Sheet, audit: Audit) -> None:
    columns = [
        SheetColumn("ID", 17),
        SheetColumn("Finding no longer raised", 70, "wrap"),
        *REVIEW_COLUMNS,
    ]
    rows = [
        [old.id, old.title, label(old.status or ""), old.note] for old in audit.earlier_decisions
    ]
    _write_for_review(sheet, columns, rows)


def _write_for_review(
    sheet: Sheet, columns: list[SheetColumn], rows: Sequence[Sequence[object]]
) -> None:
    sheet.listing(columns, rows)
    if rows:
        at = columns.index(REVIEW_COLUMNS[0])
        choices = {"validate": "list", "source": ["Confirmed", "Cleared"]}
        sheet.worksheet.data_validation(1, at, len(rows), at, choices)


def _write_rows(sheet: Sheet, findings: Sequence[Finding], source: SourceRows) -> None:
    rows = [
        (finding.id, ref.file, ref.sheet, ref.line, *source.cells[ref.row_id])
        for finding in findings
        for ref in finding.rows[: source.most]
    ]
    own = ["ID", "File", "Sheet", "Line"]
    names = own + [f"{name} (source)" if name in own else name for name in source.columns]
    kept = [at for at in range(len(names)) if not rows or any(row[at] is not None for row in rows)]
    sample = rows[:: max(len(rows) // 200, 1)]
    columns = [
        SheetColumn(names[at], _width(names[at], [row[at] for row in sample])) for at in kept
    ]
    sheet.listing(columns, ([row[at] for at in kept] for row in rows))


def _width(name: str, sample: list[object]) -> int:
    widest = max((len(display(value)) for value in sample), default=0)
    # A number that does not fit shows as ####, and the sample may have missed the largest.
    margin = 2 if all(isinstance(value, str) for value in sample) else 6
    return min(max(widest + margin, len(name) + 4), 50)


def _write_baseline(workbook: Any, audit: Audit, findings: Sequence[Finding], book: Book) -> None:
    entries = [
        WorkbookLine(
            finding.id,
            _review_cells(finding),
            title=finding.title,
            checks=finding.checks,
            fingerprints=[row.fingerprint for row in finding.rows],
        )
        for finding in findings
    ]
    entries += [
        WorkbookLine(old.id, (label(old.status or ""), old.note), title=old.title)
        for old in audit.earlier_decisions
    ]
    sheet = Sheet(workbook, BASELINE_SHEET)
    sheet.worksheet.hide()
    for row in baseline_rows(uuid4().hex, landmarks(book), entries):
        sheet.add(row, repeat("plain"))
