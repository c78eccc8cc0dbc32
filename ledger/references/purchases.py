"""What the rows of `lines` say of their orders: columns that play no role without an order file."""

from ..book import Book
from ..source import Source
from ..store import Store, quote_name
from ..table import Column, Grid, SourceTable
from .recognising.fields import find_fields
from .recognising.overlap import is_distinctive, most_listed
from .values import Dating, text, with_day

FIELDS = ("order_number", "order_line", "item", "invoice_date")
LISTED = (("order_number", "orders"), ("item", "orders"), ("item", "prices"))


def note_purchases(store: Store, book: Book, dating: Dating) -> None:
    """Create `purchases (row_id, order_number, order_line, item, invoice_date)`."""
    types = store.types("lines")
    columns: list[Column] = []
    for place, name in enumerate(book.columns):
        cell = f"{quote_name(name)}::VARCHAR"
        sample = [v for (v,) in store.rows(f"SELECT {cell} FROM lines WHERE {cell} != '' LIMIT 50")]
        written = name.removesuffix("_original")
        columns.append(Column(name, f"c{place}", types[name], sample=sample, written=written))
    found = find_fields(columns, FIELDS, loosely=True)
    for field, listing in LISTED:
        if field not in found and listing in book.references:
            free = [c for c in columns if c not in found.values() and _may_cite(book, c)]
            if column := most_listed(store, free, f"SELECT {field} FROM main.{listing}"):
                found[field] = column
    cells = "".join(f", {quote_name(c.header)} AS {c.name}" for c in found.values())
    relation = f"(SELECT row_id {cells} FROM lines)"
    table = SourceTable(Source(file="", sha256=""), Grid(relation, []), relation, columns, 0)
    values = {field: text(found[field]) if field in found else "NULL::VARCHAR" for field in FIELDS}
    values["invoice_date"] = "NULL::DATE"
    if "invoice_date" in found:
        table, values["invoice_date"] = with_day(store, table, found["invoice_date"], dating)
    selected = ", ".join(f"{sql} AS {field}" for field, sql in values.items())
    store.run(f"CREATE TABLE purchases AS SELECT row_id, {selected} FROM {table.relation}")


def _may_cite(book: Book, column: Column) -> bool:
    """Bills may be numbered in the same range as orders."""
    is_bill = book.columns[column.header] == "invoice" and column.share(str.isdigit) > 0.5
    return is_distinctive(column) and not is_bill
