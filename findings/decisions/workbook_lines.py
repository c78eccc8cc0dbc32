"""Read what the reviewer typed in a workbook.

Each workbook carries a hidden sheet with its review cells as they were written, and each finding's
row fingerprints. An edit is a difference from that sheet, so a workbook that was left open or
mailed around while other runs took place can still be read rightly.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import Any

WORKBOOK = "workpaper.xlsx"
STAND_IN = re.compile(r"workpaper-\d+\.xlsx")  # written while a spreadsheet had the other locked
SUMMARY_SHEET = "Summary"
FINDINGS_SHEET = "Findings"
ROWS_SHEET = "Rows"
EARLIER_SHEET = "Earlier decisions"
BASELINE_SHEET = "As written"
BASELINE_VERSION = "crossfoot baseline 2"
FIRST_BASELINE = "crossfoot baseline 1"
FINGERPRINTS_PER_CELL = 500
LONGEST_PART = 10_000
ID_HEADINGS = {"id": "Row ID", "vendor_id": "Vendor ID"}  # other roles are headed by their names
SIGN_OFF_HEADINGS = {
    "objective": "Objective",
    "conclusion": "Conclusion",
    "prepared_by": "Prepared by",
    "prepared_on": "Prepared on",
    "reviewed_by": "Reviewed by",
    "reviewed_on": "Reviewed on",
}

Grid = list[list[str]]


class WorkbookError(Exception):
    """The Decision and Note columns cannot be read."""


@dataclass
class WorkbookLine:
    """One finding's line in a workbook. Its cells are Decision, Note and Recovered."""

    id: str
    written: list[str] = field(default_factory=lambda: ["", "", ""])
    typed: list[str] = field(default_factory=lambda: ["", "", ""])
    title: str = ""
    checks: list[str] = field(default_factory=list[str])
    flags: list[str] = field(default_factory=list[str])  # "new", "exception" or "earlier"
    fingerprints: list[str] = field(default_factory=list[str])


@dataclass
class WorkbookState:
    edition: str = ""  # tells this workbook from every other
    about: dict[str, Any] = field(default_factory=dict[str, Any])  # its book, time and sign-off
    lines: dict[str, WorkbookLine] = field(default_factory=dict[str, WorkbookLine])
    sign_off: dict[str, str] = field(default_factory=dict[str, str])  # as typed
    remarks: list[str] = field(default_factory=list[str])


def workbooks_in(folder: Path) -> list[Path]:
    """The last saved comes last."""
    paths = [path for path in folder.glob("workpaper*.xlsx") if path.is_file()]
    paths = [path for path in paths if path.name == WORKBOOK or STAND_IN.fullmatch(path.name)]
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns)


def baseline_rows(state: WorkbookState) -> Iterator[list[str]]:
    """The hidden sheet."""
    about = json.dumps(state.about, separators=(",", ":")).replace(" ", "\\u0020")  # cells lose it
    parts = (about[start : start + LONGEST_PART] for start in range(0, len(about), LONGEST_PART))
    yield [BASELINE_VERSION, state.edition, *parts]
    for line in state.lines.values():
        decision, note, recovered = line.written
        checks, flags = " ".join(line.checks), " ".join(line.flags)
        yield [line.id, decision, note, line.title, checks, recovered, flags]
        for start in range(0, len(line.fingerprints), FINGERPRINTS_PER_CELL):
            part = line.fingerprints[start : start + FINGERPRINTS_PER_CELL]
            yield [line.id + "+", " ".join(part)]


@lru_cache(maxsize=2)
def read_workbook(content: bytes) -> WorkbookState:
    sheets = read_sheets(content, [SUMMARY_SHEET, FINDINGS_SHEET, EARLIER_SHEET, BASELINE_SHEET])
    if FINDINGS_SHEET not in sheets:
        raise WorkbookError(f"it has no sheet called {FINDINGS_SHEET}")
    state = _baseline(sheets.get(BASELINE_SHEET, []))
    for name in (FINDINGS_SHEET, EARLIER_SHEET):
        if name in sheets:
            _read_lines(state, name, sheets[name])
    facts = {row[0]: row[1] for row in sheets.get(SUMMARY_SHEET, []) if len(row) > 1}
    facts.setdefault("Reviewed by", facts.get("Reviewed by, and date", ""))  # the first release's
    state.sign_off = {name: facts[key] for name, key in SIGN_OFF_HEADINGS.items() if key in facts}
    return state


def read_sheets(content: bytes, names: Sequence[str]) -> dict[str, Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in names
                if name in workbook.sheet_names
            }
    except CalamineError as error:
        raise WorkbookError(f"it does not open as a workbook ({error})") from error
    return {name: [list(map(_text, row)) for row in rows] for name, rows in sheets.items()}


def as_read_back(cells: Sequence[object]) -> list[str]:
    """Decision, Note and Recovered, as they will be read from a line that nobody edits."""
    decision, note, recovered = cells[:3]
    amount = float(recovered) if isinstance(recovered, Decimal) else ""
    return [_text(decision), _text(note), _text(amount)]


def _text(cell: object) -> str:
    whole_number = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole_number else str(cell).strip()


def _baseline(rows: Grid) -> WorkbookState:
    if not rows or len(rows[0]) < 2 or rows[0][0] not in (BASELINE_VERSION, FIRST_BASELINE):
        return WorkbookState()
    version, edition, *rest = rows[0]
    try:
        about = {"landmarks": rest} if version == FIRST_BASELINE else json.loads("".join(rest))
    except ValueError as error:
        raise WorkbookError(f"its hidden sheet, {BASELINE_SHEET}, was changed") from error
    state = WorkbookState(edition, about)
    for row in rows[1:]:
        key, first, note, title, checks, recovered, flags = [*row, *[""] * 6][:7]
        if line := state.lines.get(key.removesuffix("+")):
            line.fingerprints += first.split()
        else:
            cells = [first, note, recovered]
            state.lines[key] = WorkbookLine(key, cells, cells, title, checks.split(), flags.split())
    return state


def _read_lines(state: WorkbookState, sheet: str, rows: Grid) -> None:
    headings = ([cell.casefold() for cell in row] for row in rows)
    wanted = {"id", "decision", "note"}
    top = next((at for at, names in enumerate(headings) if wanted <= set(names)), None)
    if top is None:
        raise WorkbookError(f"its {sheet} sheet needs the headings ID, Decision and Note")
    names, body = [cell.casefold() for cell in rows[top]], rows[top + 1 :]
    key = max(_headed(names, "id"), key=lambda at: sum(row[at].startswith("F-") for row in body))
    decision = max(_headed(names, "decision"), key=lambda at: names[at + 1 : at + 2] == ["note"])
    # The real notes follow the decision. Where a reviewer's own column does too, both are read.
    every_note = _headed(names, "note")
    notes = list(takewhile(every_note.__contains__, range(decision + 1, len(names)))) or every_note
    if any(row[at] for row in body for at in every_note if at not in notes):
        state.remarks.append(f"of the Note columns on {sheet}, the one after Decision was read")
    recovered = _headed(names, "recovered")
    for row in body:
        if row[key]:
            line = state.lines.setdefault(row[key], WorkbookLine(row[key]))
            if sheet == EARLIER_SHEET:
                line.flags.append("earlier")
            note = " | ".join(dict.fromkeys(row[at] for at in notes if row[at]))
            cells = [row[decision], note, row[recovered[0]] if recovered else line.written[2]]
            if cells != line.written:  # of a line that was copied, the edited one counts
                line.typed = cells


def _headed(names: list[str], heading: str) -> list[int]:
    return [at for at, name in enumerate(names) if name == heading]
