"""What a folder's report says of its findings, which a workbook's edits do not say themselves.

Edits are read on the next run, when the export that they are about may be gone.
"""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ...ledger.fingerprints import NAMING
from .book_identity import BookRecord
from .decision_file import Matter
from .traces import RowTrace, with_cells
from .workbook_lines import ID_HEADINGS, ROWS_SHEET, WorkbookLine, read_sheets

FINDINGS = "findings.json"
HEADINGS = {ID_HEADINGS.get(role, role.capitalize()): role for role in NAMING}  # of the Rows sheet
NOT_SPARE = ("ID", "File", "Sheet", "Line", "Date", "Amount", "Currency", "Posted at", *HEADINGS)


class LastReport:
    def __init__(self, folder: Path, workbook: bytes) -> None:
        self._folder, self._workbook = folder, workbook

    def book(self) -> BookRecord:
        """For a workbook that has lost its hidden sheet."""
        return BookRecord(files=sorted(filter(None, self._files.values())), headers=[""])

    def matter(self, line: WorkbookLine, book: BookRecord) -> Matter:
        finding = self._findings.get(line.id, {})
        known = {name: finding.get(name) for name in ("subject", "exposure", "currency")}
        return Matter(
            id=line.id,
            book=book.key,
            title=line.title,
            checks=line.checks,
            fingerprints=line.fingerprints,
            factors=finding.get("factors", []),
            **known,
        )

    def traces(self, line: WorkbookLine) -> dict[str, RowTrace]:
        """By fingerprint. Both files list a finding's rows in one order."""
        places = self._findings.get(line.id, {}).get("rows", [])
        traces: dict[str, RowTrace] = dict.fromkeys(line.fingerprints, RowTrace())
        if len(places) != len(line.fingerprints):
            return traces
        for mark, place in zip(line.fingerprints, places, strict=True):
            file, sheet, number = place["file"], place.get("sheet"), place["line"]
            cells = self._rows.get((line.id, file, sheet or "", str(number)), [])
            cells = cells.pop(0) if cells else {}
            traces[mark] = with_cells(
                RowTrace(file=self._files.get(file, ""), sheet=sheet, line=number),
                {role: cells[name] for name, role in HEADINGS.items() if name in cells},
                (cell for name, cell in cells.items() if name not in NOT_SPARE),
            )
        return traces

    @cached_property
    def _document(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return json.loads((self._folder / FINDINGS).read_bytes())
        return {}

    @cached_property
    def _findings(self) -> dict[str, dict[str, Any]]:
        return {finding["id"]: finding for finding in self._document.get("findings", [])}

    @cached_property
    def _files(self) -> dict[str, str]:
        return {each["file"]: each.get("sha256", "") for each in self._document.get("sources", [])}

    @cached_property
    def _rows(self) -> dict[tuple[str, ...], list[dict[str, str]]]:
        header, *rows = read_sheets(self._workbook, [ROWS_SHEET]).get(ROWS_SHEET) or [[]]
        found: dict[tuple[str, ...], list[dict[str, str]]] = {}
        for row in rows:
            cells = dict(zip(header, row, strict=True))
            found.setdefault(tuple(cells.get(name, "") for name in NOT_SPARE[:4]), []).append(cells)
        return found
