"""How much of an audit goes into the workbook, so that it stays quick to write and to open."""

from bisect import bisect_right

from ...findings import Audit, Finding
from ...findings.wording import count
from ...ledger import Book
from ..source_rows import USUAL_COLUMNS, SourceRows
from .sheets import MOST_ROWS

ROW_BUDGET = 20_000  # past this, the longest findings give up rows
CELL_BUDGET = 400_000  # past this, a very wide book gives up columns
LEAST_ROWS_EACH = 10
MOST_FINDINGS = MOST_ROWS // 4  # the hidden sheet takes two lines or more for each


def what_fits(audit: Audit, book: Book) -> tuple[list[Finding], SourceRows, list[str]]:
    """The findings, their rows, and a sentence for each thing that was left out."""
    findings = audit.findings[:MOST_FINDINGS]
    sizes = [len(finding.rows) for finding in findings]
    most = min(max(_cap(sizes, ROW_BUDGET), LEAST_ROWS_EACH), _cap(sizes, MOST_ROWS))
    listed = sum(min(size, most) for size in sizes)
    rows = SourceRows(book, findings, most, max(CELL_BUDGET // (listed or 1), USUAL_COLUMNS))
    cuts: list[str] = []
    if len(findings) < len(audit.findings):
        cuts.append(
            f"The workbook has room for the first {len(findings):,} of {len(audit.findings):,} "
            "findings; findings.json has them all."
        )
    if longer := sum(size > most for size in sizes):
        cuts.append(
            f"The Rows sheet lists only the first {most:,} rows of {count(longer, 'finding')}; "
            "findings.json has the file and line of every row."
        )
    if rows.columns_left_out:
        cuts.append(
            f"The Rows sheet leaves out the last {count(rows.columns_left_out, 'column')} of this "
            "wide book; its File and Line lead to the whole row."
        )
    return findings, rows, cuts


def _cap(sizes: list[int], budget: int) -> int:
    """The most rows that any one finding may list, if all together are to stay in budget."""
    caps = range(1, max([1, *sizes]) + 1)
    return bisect_right(caps, budget, key=lambda cap: sum(min(size, cap) for size in sizes))
