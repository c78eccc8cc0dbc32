"""The rows behind findings, fetched once and laid out as tables."""

from collections.abc import Sequence

from ..findings import Finding, Table
from ..ledger import Book, quote_name
from .text import label, place

# In the order in which a reader wants them.
ROLES = (
    "date", "entry", "vendor", "account", "invoice", "description", "text", "amount", "currency",
    "user", "approver", "posted_at", "unit", "category", "vendor_id", "quantity", "unit_price",
    "bank_account", "address", "source", "id", "account_type",
)  # fmt: skip
LABELS = {"id": "Row ID", "vendor_id": "Vendor ID"}


class SourceRows:
    """The first `most` rows of each finding: the columns with a role, then all the others."""

    def __init__(self, book: Book, findings: Sequence[Finding], most: int) -> None:
        self.most = most
        roles = [role for role in ROLES if book.has(role)]
        others = [name for name, role in book.columns.items() if _adds_to_roles(book, name, role)]
        self.columns = [LABELS.get(role, label(role)) for role in roles] + others
        row_ids = sorted({row.row_id for finding in findings for row in finding.rows[:most]})
        selected = ", ".join(f"lines.{quote_name(name)}" for name in ["row_id", *roles, *others])
        self.cells = {row[0]: row[1:] for row in book.rows(row_ids, selected)}

    def table(self, finding: Finding, most_columns: int) -> Table:
        """For reading on a screen, so without the columns that are empty in these rows."""
        refs = finding.rows[: self.most]
        rows = [self.cells[ref.row_id] for ref in refs]
        filled = [at for at in range(len(self.columns)) if any(row[at] is not None for row in rows)]
        filled = filled[:most_columns]
        files = {(ref.file, ref.sheet) for ref in refs}
        places = [ref.line if len(files) == 1 else place(ref) for ref in refs]
        return Table(
            title=_rows_of(*files.pop()) if len(files) == 1 else "Source rows",
            columns=["Line", *(self.columns[at] for at in filled)],
            rows=[
                [line, *(row[at] for at in filled)] for line, row in zip(places, rows, strict=True)
            ],
            truncated=len(finding.rows) > self.most,
        )


def _rows_of(file: str, sheet: str | None) -> str:
    return f"Source rows in {file}, sheet {sheet}" if sheet else f"Source rows in {file}"


def _adds_to_roles(book: Book, column: str, role: str | None) -> bool:
    if role == "unit":
        return column not in book.units[:1]
    return role not in ROLES and role not in ("debit", "credit")
