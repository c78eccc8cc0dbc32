"""Rows of the book as a table for a reader: each fact once, and where to find it."""

from collections.abc import Sequence

from ...findings import Table
from ...ledger import Book, quote_name
from ..profiles.filled import PLACE, filled_columns

FIRST = ("date", "vendor", "account", "amount", "currency", "invoice", "description")
BRIEF = (*FIRST, "moment", "entry", "source", "user", "unit", "bank_account", "unit_price", "label")
RESTATED = ("party", "invoice_key", "spend", "debit", "credit", "moment")


def row_table(
    book: Book, row_ids: Sequence[int], most_columns: int = 60, brief: bool = False
) -> Table:
    """The rows in the given order, in those columns where any of them has a value."""
    names = [name for name in _telling_columns(book) if not brief or name in PLACE + BRIEF]
    rows = book.rows(row_ids, ", ".join(map(quote_name, names)))
    kept = [n for n in range(len(names)) if any(row[n] is not None for row in rows)]
    kept = kept[: most_columns + len(PLACE)]
    return Table(columns=[names[n] for n in kept], rows=[[row[n] for n in kept] for row in rows])


def _telling_columns(book: Book) -> list[str]:
    """Roles first, then the original columns that no role restates."""
    filled = filled_columns(book)
    restated = {name for name, role in book.columns.items() if role not in (None, "unit", "link")}
    restated |= {*RESTATED, *book.units[:1]}
    if book.has("moment"):
        restated ^= {"moment", "date"}
    first = [*PLACE, "moment", *FIRST]
    wanted = set(filled) - restated
    return [name for name in dict.fromkeys(first + filled) if name in wanted]
