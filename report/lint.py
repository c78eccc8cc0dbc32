"""Findings in the form that editors and pre-commit hooks understand."""

from ..findings import Audit, RowRef
from .wording.reading import loaded
from .wording.text import inert, one_line


def lint_lines(audit: Audit) -> list[str]:
    """`file:line: message` for each finding that is not cleared, best first."""
    lines: list[str] = []
    for finding in audit.open_findings:
        # A finding about what is missing, such as a month, has no row to point at.
        source = (loaded(audit.sources) or audit.sources)[0]
        row = finding.rows[0] if finding.rows else RowRef(file=source.file, line=1)
        sheet = f" (sheet {row.sheet})" if row.sheet else ""
        message = f"{finding.title}{sheet} [{', '.join(finding.checks)}] {finding.id}"
        file = inert(row.file).replace("\n", " ")
        lines.append(f"{file}:{row.line}: {finding.priority}: {one_line(message)}")
    return lines
