"""The rows behind findings, fetched once and laid out as tables."""

import sys
from collections import defaultdict
from collections.abc import Sequence

from ..findings import Finding, RowRef, Table
from ..findings.decisions.workbook_lines import ID_HEADINGS
from ..ledger import Book, quote_name
from ..ledger.file_names import short_names
from ..ledger.references.stored import PLACE
from .wording.text import label

# In the order in which a reader wants them.
ROLES = (
    "date", "entry", "vendor", "amount", "currency", "invoice", "account", "description", "text",
    "user", "approver", "posted_at", "unit", "category", "vendor_id", "quantity", "unit_price",
    "bank_account", "address", "source", "id", "account_type",
)  # fmt: skip
USUAL_COLUMNS = 40


class SourceRows:
    """The first `most` rows of each finding: the columns with a role, then all the others.

    A reference table's rows have their own files' columns.
    """

    def __init__(
        self, book: Book, findings: Sequence[Finding], most: int, most_columns: int = sys.maxsize
    ) -> None:
        self.most = most
        self._book = book
        self._names = short_names(source.file for source in book.sources)
        roles = [role for role in ROLES if book.has(role)]
        others = [name for name, role in book.columns.items() if _adds_to_roles(book, name, role)]
        self.columns_left_out = max(len(roles) + len(others) - most_columns, 0)
        others = others[: most_columns - len(roles)]
        labels = ID_HEADINGS | {"unit": book.units[0]} if book.units else ID_HEADINGS
        self.columns = {"lines": [labels.get(role, label(role)) for role in roles] + others}
        wanted: dict[str, set[int]] = defaultdict(set)
        for finding in findings:
            for table, refs in self.listed(finding).items():
                wanted[table].update(ref.row_id for ref in refs)
        selected = ", ".join(f"lines.{quote_name(name)}" for name in ["row_id", *roles, *others])
        rows = book.rows(sorted(wanted.pop("lines", ())), selected)
        self.cells = {row[0]: row[1:] for row in rows}
        for table, row_ids in wanted.items():
            headers, rows = book.reference_rows(table, sorted(row_ids))
            self.columns[table] = headers[len(PLACE) :]
            self.cells |= {row[0]: row[len(PLACE) :] for row in rows}

    def listed(self, finding: Finding) -> dict[str, list[RowRef]]:
        """By table. History is listed with `lines`, whose columns it has."""
        tables: dict[str, list[RowRef]] = defaultdict(list)
        for ref in finding.rows if self._book.references else finding.rows[: self.most]:
            outside = self._book.references and self._book.is_reference(ref.row_id)
            tables[self._book.table_of(ref.row_id) if outside else "lines"].append(ref)
        return {table: refs[: self.most] for table, refs in tables.items()}

    def tables(self, finding: Finding, most_columns: int) -> list[Table]:
        """For reading on a screen, so without the columns that are empty in these rows."""
        listed = self.listed(finding)
        tables = [self._table(name, refs, most_columns) for name, refs in listed.items()]
        if tables:
            tables[-1].truncated = sum(map(len, listed.values())) < len(finding.rows)
        return tables

    def table(self, finding: Finding, most_columns: int) -> Table:
        """That of the most telling row."""
        return next(iter(self.tables(finding, most_columns)), Table(columns=[], rows=[]))

    def _table(self, name: str, refs: list[RowRef], most_columns: int) -> Table:
        columns, rows = self.columns[name], [self.cells[ref.row_id] for ref in refs]
        filled = [at for at in range(len(columns)) if any(row[at] is not None for row in rows)]
        filled = filled[:most_columns]
        files = [
            self._names.get(ref.file, ref.file) + (f", sheet {ref.sheet}" if ref.sheet else "")
            for ref in refs
        ]
        placed: list[list[object]] = [
            [file, ref.line, *(row[at] for at in filled)]
            for file, ref, row in zip(files, refs, rows, strict=True)
        ]
        start = int(len(set(files)) == 1)  # one file is named in the title instead
        title = "Source rows" if name == "lines" else label(name)
        return Table(
            title=f"{title} in {files[0]}" if start else title,
            columns=["File", "Line", *(columns[at] for at in filled)][start:],
            rows=[row[start:] for row in placed],
        )


def _adds_to_roles(book: Book, column: str, role: str | None) -> bool:
    if role == "unit":
        return column not in book.units[:1]
    return role not in ROLES and role not in ("debit", "credit")
