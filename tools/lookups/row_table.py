"""Rows of the book as a table for a reader: each fact once, and where to find it."""

import re
from collections.abc import Sequence

from ...findings import Table
from ...ledger import Book, Row, quote_name
from ..profiles.filled import PLACE, filled_columns

FIRST = ("date", "vendor", "account", "amount", "currency", "invoice", "description")
BRIEF = (
    *(*FIRST, "moment", "entry", "source", "user", "unit", "bank_account", "unit_price", "label"),
    *("category", "id", "matching"),
)
DOCUMENT_NUMBER = re.compile(
    r"(?i)(doc|voucher|che(ck|que)|order|\bpo\b|trans|payment|batch|pi[eè]ce|beleg)"
    r".*(n[or]\b|num|#|id\b|ref)|^ref"
)
RESTATED = ("party", "invoice_key", "spend", "debit", "credit", "moment")


def row_table(
    book: Book, row_ids: Sequence[int], most_columns: int = 60, brief: bool = False
) -> Table:
    """The rows in the given order, in those columns where any of them has a value.

    With rows of other tables than `lines`, a column `table` says which each is in.
    """
    by_table: dict[str, list[int]] = {}
    for row_id in row_ids:
        by_table.setdefault(book.table_of(row_id), []).append(row_id)
    if by_table.keys() <= {"lines"}:
        return _lines_table(book, row_ids, most_columns, brief)
    cells: dict[object, dict[str, object]] = {}
    for name, ids in by_table.items():
        if name in book.references:
            part = _reference_table(book, name, ids, most_columns)
        else:
            part = _lines_table(book, ids, most_columns, brief)
        cells |= {
            row[0]: {"table": name, **dict(zip(part.columns, row, strict=True))}
            for row in part.rows
        }
    rows = [cells[row_id] for row_id in row_ids if row_id in cells]
    used = dict.fromkeys(column for row in rows for column in row)
    columns = [column for column in PLACE if column in used]
    columns += [column for column in used if column not in PLACE]
    return Table(columns=columns, rows=[[row.get(column) for column in columns] for row in rows])


def _reference_table(book: Book, name: str, row_ids: Sequence[int], most_columns: int) -> Table:
    """In the standard columns, which share their names with those of `lines`."""
    fields = book.references[name].fields
    names = [column for column in filled_columns(book, name) if column in PLACE or column in fields]
    rows = book.rows_of(f"main.{name}", row_ids, ", ".join(map(quote_name, names)))
    return _without_empty_columns(names, rows, most_columns)


def _lines_table(book: Book, row_ids: Sequence[int], most_columns: int, brief: bool) -> Table:
    briefly = {*PLACE, *BRIEF, *_document_numbers(book)}
    names = [name for name in _telling_columns(book) if not brief or name in briefly]
    rows = book.rows(row_ids, ", ".join(map(quote_name, names)))
    return _without_empty_columns(names, rows, most_columns)


def _without_empty_columns(names: list[str], rows: list[Row], most_columns: int) -> Table:
    kept = [n for n in range(len(names)) if any(row[n] is not None for row in rows)]
    kept = kept[: most_columns + len(PLACE)]
    return Table(columns=[names[n] for n in kept], rows=[[row[n] for n in kept] for row in rows])


def _document_numbers(book: Book) -> list[str]:
    return [
        name for name, role in book.columns.items() if not role and DOCUMENT_NUMBER.search(name)
    ]


def _telling_columns(book: Book) -> list[str]:
    """Roles first, then the original columns that no role restates."""
    filled = filled_columns(book)
    restated = {name for name, role in book.columns.items() if role not in (None, "unit", "link")}
    restated |= {*RESTATED, *book.units[:1]}
    if book.has("moment"):
        restated ^= {"moment", "date"}
    first = [*PLACE, "moment", *FIRST, *_document_numbers(book)]
    wanted = set(filled) - restated
    return [name for name in dict.fromkeys(first + filled) if name in wanted]
