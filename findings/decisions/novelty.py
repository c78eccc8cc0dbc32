"""Which findings the last run did not raise. Its workbook remembers them."""

from collections.abc import Sequence

from ...ledger.fingerprints import FINGERPRINT
from ..models.finding import Finding
from .workbook_lines import WorkbookState


def new_findings(findings: Sequence[Finding], last: WorkbookState, same_files: bool) -> set[str]:
    """Their ids. A run on the very same files keeps the marks of the one before."""
    seen = {_lasting(mark) for line in last.lines.values() for mark in line.fingerprints}
    new: set[str] = set()
    for finding in findings:
        if line := last.lines.get(finding.id):
            is_new = same_files and "new" in line.flags
        else:
            marks = {_lasting(row.fingerprint) for row in finding.rows}
            is_new = not marks or not marks <= seen
        if is_new:
            new.add(finding.id)
    return new


def _lasting(mark: str) -> str:
    """The date and amount alone, which a further column does not change."""
    return mark[:6] if FINGERPRINT.fullmatch(mark) and int(mark[:6], 16) else mark
