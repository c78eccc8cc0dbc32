"""Read what the reviewer typed in a workbook.

Each workbook carries a hidden sheet with its Decision and Note cells as they were written, and
each finding's row fingerprints. An edit is a difference from that sheet, so a workbook that was
left open or mailed around while other runs took place can still be read rightly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path

WORKBOOK = "workpaper.xlsx"
FINDINGS_SHEET = "Findings"
EARLIER_SHEET = "Earlier decisions"
BASELINE_SHEET = "As written"
BASELINE_VERSION = "crossfoot baseline 1"
FINGERPRINTS_PER_CELL = 500

Cells = tuple[str, str]  # Decision and Note


class WorkbookError(Exception):
    """The Decision and Note columns cannot be read."""


@dataclass
class WorkbookLine:
    """One finding's line in a workbook."""

    id: str
    written: Cells = ("", "")
    typed: Cells = ("", "")
    title: str = ""
    checks: list[str] = field(default_factory=list[str])
    fingerprints: list[str] = field(default_factory=list[str])
    landmarks: list[str] = field(default_factory=list[str])  # of the book, once read back


def baseline_rows(
    edition: str, landmarks: list[str], entries: Sequence[WorkbookLine]
) -> Iterator[list[str]]:
    """The hidden sheet. `edition` tells this workbook from every other."""
    yield [BASELINE_VERSION, edition, *landmarks]
    for entry in entries:
        yield [entry.id, *entry.written, entry.title, " ".join(entry.checks)]
        for start in range(0, len(entry.fingerprints), FINGERPRINTS_PER_CELL):
            part = entry.fingerprints[start : start + FINGERPRINTS_PER_CELL]
            yield [entry.id + "+", " ".join(part)]


def read_entries(path: Path) -> tuple[str, list[WorkbookLine]]:
    """The workbook's edition, and each of its findings."""
    try:
        return _entries(path.read_bytes())
    except OSError as error:
        raise WorkbookError(f"it cannot be read ({error.strerror})") from error


@lru_cache(maxsize=1)  # every use of the decisions looks for new edits
def _entries(content: bytes) -> tuple[str, list[WorkbookLine]]:
    sheets = _read_sheets(content)
    if FINDINGS_SHEET not in sheets:
        raise WorkbookError(f"it has no sheet called {FINDINGS_SHEET}")
    edition, known = _baseline(sheets.get(BASELINE_SHEET, []))
    for name in (FINDINGS_SHEET, EARLIER_SHEET):
        for finding_id, cells in _typed_cells(name, sheets[name]) if name in sheets else ():
            entry = known.setdefault(finding_id, WorkbookLine(finding_id))
            if cells != entry.written:  # of a line that was copied, the edited one counts
                entry.typed = cells
    return edition, list(known.values())


def _read_sheets(content: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in (FINDINGS_SHEET, EARLIER_SHEET, BASELINE_SHEET)
                if name in workbook.sheet_names
            }
    except CalamineError as error:
        raise WorkbookError(f"it does not open as a workbook ({error})") from error
    return {name: [list(map(_text, row)) for row in rows] for name, rows in sheets.items()}


def _text(cell: object) -> str:
    whole_number = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole_number else str(cell).strip()


def _baseline(rows: list[list[str]]) -> tuple[str, dict[str, WorkbookLine]]:
    if not rows or len(rows[0]) < 2 or rows[0][0] != BASELINE_VERSION:
        return "", {}
    known: dict[str, WorkbookLine] = {}
    landmarks = list(filter(None, rows[0][2:]))
    for row in rows[1:]:
        key, first, note, title, checks = [*row, "", "", ""][:5]
        if entry := known.get(key.removesuffix("+")):
            entry.fingerprints += first.split()
        else:
            cells = first, note
            known[key] = WorkbookLine(key, cells, cells, title, checks.split(), landmarks=landmarks)
    return rows[0][1], known


def _typed_cells(sheet: str, rows: list[list[str]]) -> list[tuple[str, Cells]]:
    wanted = ("id", "decision", "note")
    for position, row in enumerate(rows):
        headers = [cell.casefold() for cell in row]
        if set(wanted) <= set(headers):
            key, decision, note = map(headers.index, wanted)
            lines = [line for line in rows[position + 1 :] if line[key]]
            return [(line[key], (line[decision], line[note])) for line in lines]
    raise WorkbookError(f"its {sheet} sheet needs the headings ID, Decision and Note")
