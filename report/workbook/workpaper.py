"""`workpaper.xlsx`: the findings, the rows behind them, and room for the reviewer's decisions."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import repeat
from typing import Any
from uuid import uuid4

from xlsxwriter import Workbook

from ...findings import Audit, Finding, Table
from ...findings.decisions.book_identity import record_of
from ...findings.decisions.workbook_lines import (
    BASELINE_SHEET,
    EARLIER_SHEET,
    FINDINGS_SHEET,
    ROWS_SHEET,
    SUMMARY_SHEET,
    WorkbookLine,
    WorkbookState,
    as_read_back,
    baseline_rows,
)
from ...findings.models.audit import EarlierDecision
from ...findings.models.exhibit import Comparison
from ...findings.models.review import ReviewEvent, deciding
from ...ledger import Book
from ..source_rows import SourceRows
from ..wording import review_wording, statements
from ..wording.text import display, label, place
from .record import sign_off_cells, write_method, write_reconciliation, write_summary
from .review_sheets import write_review_sheets
from .room import what_fits
from .sheets import MOST_ROWS, Sheet, SheetColumn

REVIEW_COLUMNS = [
    SheetColumn("Decision", 13, "input"),
    SheetColumn("Note", 32, "input"),
    SheetColumn("Recovered", 14, "input number"),
    SheetColumn("Decided by", 20, "wrap"),
    SheetColumn("Decided at", 17),
]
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
    SheetColumn("New", 8),
    SheetColumn("Factors", 60, "wrap"),
    SheetColumn("Documents", 80, "wrap"),
    SheetColumn("Related", 17, "wrap"),
]


def render_workbook(audit: Audit, book: Book, now: datetime) -> tuple[bytes, list[str]]:
    """The file, and a notice for anything that it had no room for."""
    findings, source_rows, cuts = what_fits(audit, book)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_size(1500, 900)
        workbook.set_properties({"title": "Audit working paper", "author": "crossfoot"})
        write_summary(Sheet(workbook, SUMMARY_SHEET), audit, now, cuts)
        _write_findings(Sheet(workbook, FINDINGS_SHEET), findings, source_rows)
        _write_rows(workbook, findings, source_rows)
        write_reconciliation(Sheet(workbook, "Reconciliation"), audit)
        write_method(Sheet(workbook, "Method"), audit, now)
        for table in audit.overview:
            if isinstance(table, Comparison):
                sheet = Sheet(workbook, f"Change by {table.columns[0].lower()}")
                _write_table(sheet, table)
                sheet.add([table.title], ["plain"])
        if audit.rule_matches:
            _write_table(Sheet(workbook, "Rules met"), audit.rule_matches)
        if audit.earlier_decisions:
            _write_earlier(Sheet(workbook, EARLIER_SHEET), audit)
        write_review_sheets(workbook, audit)
        _write_baseline(workbook, audit, findings, book, now)
    return file.getvalue(), cuts


def _review_cells(finding: Finding) -> list[object]:
    status = finding.decision.status if finding.decision else ""
    cells = [label(status), finding.decision.note if finding.decision else finding.note]
    if finding.exception:
        return [*cells, None, f"Standing exception {finding.exception}", None]
    return [*cells, *_signed(finding.standing, finding.history)]


def _earlier_cells(old: EarlierDecision) -> list[object]:
    last = old.history[-1] if old.history else ReviewEvent()
    return [label(old.status or ""), old.note, *_signed(last, old.history)]


def _signed(standing: ReviewEvent, history: Sequence[ReviewEvent]) -> list[object]:
    decided = deciding(history) if standing.status else ReviewEvent()
    return [standing.recovered, decided.by, review_wording.moment(decided.at)]


def _write_findings(sheet: Sheet, findings: Sequence[Finding], source: SourceRows) -> None:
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
            statements.verdict(finding),
            finding.review,
            place(finding.rows[0]) if finding.rows else None,
            len(finding.rows),
            sum(map(len, source.listed(finding).values())),
            "New" if finding.new else None,
            "; ".join(f"{factor.words} ({factor.points:+.1f})" for factor in finding.factors),
            "\n".join(f"{statements.citation(each)}: {each.text}" for each in finding.passages),
            " ".join(statements.first_of(finding.related, 4)),
        ]
        for rank, finding in enumerate(findings, 1)
    )
    _write_for_review(sheet, FINDING_COLUMNS, list(rows))
    names = [column.name for column in FINDING_COLUMNS]
    sheet.worksheet.print_area(0, 0, len(findings), names.index("Reasons"))


def _write_earlier(sheet: Sheet, audit: Audit) -> None:
    columns = [
        SheetColumn("ID", 17),
        SheetColumn("Finding no longer raised", 70, "wrap"),
        *REVIEW_COLUMNS,
    ]
    rows = [[old.id, old.title, *_earlier_cells(old)] for old in audit.earlier_decisions]
    _write_for_review(sheet, columns, rows)


def _write_for_review(
    sheet: Sheet, columns: list[SheetColumn], rows: Sequence[Sequence[object]]
) -> None:
    sheet.listing(columns, rows)
    if rows:
        at = columns.index(REVIEW_COLUMNS[0])
        choices = {"validate": "list", "source": ["Confirmed", "Cleared"]}
        sheet.worksheet.data_validation(1, at, len(rows), at, choices)


def _write_rows(workbook: Any, findings: Sequence[Finding], source: SourceRows) -> None:
    """A sheet for each table, since each has its own columns."""
    rows: dict[str, list[list[object]]] = {table: [] for table in source.columns}
    for finding in findings:
        for table, refs in source.listed(finding).items():
            rows[table].extend(
                [finding.id, ref.file, ref.sheet, ref.line, *source.cells[ref.row_id]]
                for ref in refs
            )
    own = ["ID", "File", "Sheet", "Line"]
    for table, columns in source.columns.items():
        names = own + [f"{name} (source)" if name in own else name for name in columns]
        title = ROWS_SHEET if table == "lines" else f"Rows of {table.replace('_', ' ')}"
        _write_table(Sheet(workbook, title), Table.model_construct(columns=names, rows=rows[table]))


def _write_table(sheet: Sheet, table: Table) -> None:
    """Without its empty columns."""
    names, rows = table.columns, table.rows[: MOST_ROWS - 2]
    kept = [at for at in range(len(names)) if not rows or any(row[at] is not None for row in rows)]
    sample = rows[:: max(len(rows) // 200, 1)]
    columns = [
        SheetColumn(names[at], _width(names[at], [row[at] for row in sample])) for at in kept
    ]
    sheet.listing(columns, ([row[at] for at in kept] for row in rows))
    if table.truncated or len(rows) < len(table.rows):
        sheet.add([f"The first {len(rows):,} rows; there were more."], ["plain"])


def _width(name: str, sample: list[object]) -> int:
    widest = max((len(display(value)) for value in sample), default=0)
    # A number that does not fit shows as ####, and the sample may have missed the largest.
    margin = 2 if all(isinstance(value, str) for value in sample) else 6
    return min(max(widest + margin, len(name) + 4), 50)


def _write_baseline(
    workbook: Any, audit: Audit, findings: Sequence[Finding], book: Book, now: datetime
) -> None:
    lines = [
        WorkbookLine(
            finding.id,
            as_read_back(_review_cells(finding)),
            title=finding.title,
            checks=finding.checks,
            flags=[flag for flag in ("new", "exception") if getattr(finding, flag)],
            fingerprints=[row.fingerprint for row in finding.rows],
        )
        for finding in findings
    ]
    lines += [
        WorkbookLine(old.id, as_read_back(_earlier_cells(old)), title=old.title)
        for old in audit.earlier_decisions
    ]
    about = {
        "book": record_of(book).model_dump(mode="json"),
        "at": now.astimezone(UTC).isoformat(),
        "sign_off": sign_off_cells(audit),
    }
    sheet = Sheet(workbook, BASELINE_SHEET)
    sheet.worksheet.hide()
    for row in baseline_rows(WorkbookState(uuid4().hex, about, {line.id: line for line in lines})):
        sheet.add(row, repeat("plain"))
