"""The rows behind findings, fetched once and laid out as tables."""

import sys
from collections.abc import Sequence

from ..findings import Finding, Table
from ..findings.file_names import short_names
from ..ledger import Book, quote_name
from .text import label

# In the order in which a reader wants them.
ROLES = (
    "date", "entry", "vendor", "amount", "currency", "invoice", "account", "description", "text",
    "user", "approver", "posted_at", "unit", "category", "vendor_id", "quantity", "unit_price",
    "bank_account", "address", "source", "id", "account_type",
)  # fmt: skip
USUAL_COLUMNS = 40
LABELS = {"id": "Row ID", "vendor_id": "Vendor ID"}


class SourceRows:
    """The first `most` rows of each finding: the columns with a role, then all the others."""

    def __init__(
        self, book: Book, findings: Sequence[Finding], most: int, most_columns: int = sys.maxsize
    ) -> None:
        self.most = most
        self._names = short_names(source.file for source in book.sources)
        roles = [role for role in ROLES if book.has(role)]
        others = [name for name, role in book.columns.items() if _adds_to_roles(book, name, role)]
        self.columns_left_out = max(len(roles) + len(others) - most_columns, 0)
        others = others[: most_columns - len(roles)]
        labels = LABELS | {"unit": book.units[0]} if book.units else LABELS
        self.columns = [labels.get(role, label(role)) for role in roles] + others
        row_ids = sorted({row.row_id for finding in findings for row in finding.rows[:most]})
        selected = ", ".join(f"lines.{quote_name(name)}" for name in ["row_id", *roles, *others])
        self.cells = {row[0]: row[1:] for row in book.rows(row_ids, selected)}

    def table(self, finding: Finding, most_columns: int) -> Table:
        """For reading on a screen, so without the columns that are empty in these rows."""
        refs = finding.rows[: self.most]
        rows = [self.cells[ref.row_id] for ref in refs]
        filled = [at for at in range(len(self.columns)) if any(row[at] is not None for row in rows)]
        filled = filled[:most_columns]
        files = [
            self._names.get(ref.file, ref.file) + (f", sheet {ref.sheet}" if ref.sheet else "")
            for ref in refs
        ]
        start = int(len(set(files)) == 1)  # one file is named in the title instead
        return Table(
            title=f"Source rows in {files[0]}" if start else "Source rows",
            columns=["File", "Line", *(self.columns[at] for at in filled)][start:],
            rows=[
                [*[file][start:], ref.line, *(row[at] for at in filled)]
                for file, ref, row in zip(files, refs, rows, strict=True)
            ],
            truncated=len(finding.rows) > self.most,
        )


def _adds_to_roles(book: Book, column: str, role: str | None) -> bool:
    if role == "unit":
        return column not in book.units[:1]
    return role not in ROLES and role not in ("debit", "credit")
