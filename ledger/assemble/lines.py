"""Join the tables into `lines`, in an order that depends only on what the rows hold.

`lines` is a view. Most of its columns are empty or repeat another, and those take no memory.
"""

from ..columns.vocabulary import meanings
from ..source import ReadOptions
from ..store import Store, quote_name, quote_text
from ..table import SourceTable
from ..values.typed_columns import code_and_name
from .invoices import with_invoice_keys
from .originals import Original
from .parties import with_parties

BUILT_IN = {
    "file": "VARCHAR",
    "sheet": "VARCHAR",
    "line": "BIGINT",
    "date": "DATE",
    **dict.fromkeys(("amount", "debit", "credit"), "DECIMAL"),
    **dict.fromkeys(("currency", "vendor", "vendor_id", "bank_account", "address"), "VARCHAR"),
    **dict.fromkeys(("category", "account", "account_type", "description", "invoice"), "VARCHAR"),
    **dict.fromkeys(("entry", "source", "user", "approver"), "VARCHAR"),
    "posted_at": "TIMESTAMP",
    "unit": "VARCHAR",
    "quantity": "DOUBLE",
    "unit_price": "DECIMAL",
    "id": "VARCHAR",
    "text": "VARCHAR",
    "label": "BOOLEAN",
    "matching": "VARCHAR",
    "original_currency": "VARCHAR",
    "moment": "TIMESTAMP",
    "party": "VARCHAR",
    "invoice_key": "VARCHAR",
    "spend": "DECIMAL",
}
CONTENT = ("amount", "vendor", "vendor_id", "invoice", "account", "description", "text", "user")


def create_lines(
    store: Store,
    tables: list[SourceTable],
    originals: list[Original],
    negative: set[SourceTable],
    options: ReadOptions,
) -> set[str]:
    """Returns the built-in columns that the files supply."""
    tables = sorted(tables, key=lambda table: table.source.file)
    types = BUILT_IN | _money_types(store, tables) | {o.name: o.type for o in originals}
    values = [_values(table, originals, table in negative) for table in tables]
    held = {name for own in values for name in own}
    first: dict[tuple[str, ...], str] = {}
    stored_as = {
        name: first.setdefault((kind, *(own.get(name, "NULL") for own in values)), name)
        for name, kind in types.items()
        if name in held
    }
    selects: list[str] = []
    for place, (table, own) in enumerate(zip(tables, values, strict=True), 1):
        columns = (f"({own.get(n, 'NULL')})::{types[n]} AS {quote_name(n)}" for n in first.values())
        selects.append(
            f"SELECT {place} AS table_number, {', '.join(columns)} FROM {table.relation}"
        )
    copies = "".join(
        f", {quote_name(b)} AS {quote_name(a)}" for a, b in stored_as.items() if a != b
    )
    relation = f"(SELECT * {copies} FROM ({' UNION ALL '.join(selects)}))"
    if held & {"vendor", "vendor_id"}:
        relation = with_parties(store, relation, held, tables, options.parties)
        stored_as["party"] = "party"
    if "invoice" in held:
        relation = with_invoice_keys(store, relation, set(stored_as))
        stored_as["invoice_key"] = "invoice_key"
    kept = ", ".join(map(quote_name, dict.fromkeys(stored_as.values())))
    store.run_sparingly(
        f"""CREATE TABLE stored_lines AS SELECT row_number() OVER () - 1 AS row_id, *
        FROM (SELECT table_number, {kept} FROM {relation}
            ORDER BY {_content_order(held, originals)})"""
    )
    _create_view(store, tables, types, stored_as)
    return stored_as.keys() & BUILT_IN.keys()


def _create_view(
    store: Store, tables: list[SourceTable], types: dict[str, str], stored_as: dict[str, str]
) -> None:
    shown = {name: quote_name(stored) for name, stored in stored_as.items()}
    for name, places in (
        ("file", [quote_text(table.source.file) for table in tables]),
        ("sheet", [quote_text(table.grid.sheet) for table in tables]),
    ):
        shown[name] = places[0] if len(set(places)) == 1 else f"[{', '.join(places)}][table_number]"
    columns = ", ".join(
        f"{shown.get(name, f'NULL::{kind}')} AS {quote_name(name)}" for name, kind in types.items()
    )
    store.run(f"CREATE VIEW lines AS SELECT row_id, {columns} FROM main.stored_lines")


def _values(
    table: SourceTable, originals: list[Original], pays_out_negative: bool
) -> dict[str, str]:
    """SQL for each column of `lines` that a table can fill."""
    values = {name: quote_name(name) for name in table.values & BUILT_IN.keys()}
    values |= {name: cell for name, cell in table.copies.items() if name in values}
    values["line"] = "line"
    if "date" in values:
        values.setdefault("moment", "date")
    if "amount" in values:
        values["spend"] = '-"amount"' if pays_out_negative else '"amount"'
    if table.units:
        values["unit"] = table.units[0].text
        if name := table.roles.get("unit_name"):
            values["unit"] = code_and_name(values["unit"], name.text)
    return values | {o.name: o.sql(table) for o in originals if table in o.columns}


def _money_types(store: Store, tables: list[SourceTable]) -> dict[str, str]:
    """Two decimals where that loses nothing, so that amounts print as they were written."""
    types: dict[str, str] = {}
    for names in (("amount", "debit", "credit", "spend"), ("unit_price",)):
        scale, largest = 2, 0
        for table in tables:
            for name in table.values & set(names):
                fits = " ".join(f"WHEN {name} = round({name}, {n}) THEN {n}" for n in (2, 3, 4, 6))
                needed, size = store.row(
                    f"""SELECT max(CASE {fits} ELSE 18 END), max(abs({name}))
                    FROM {table.relation} WHERE {name} IS NOT NULL"""
                )
                scale, largest = max(scale, needed or 2), max(largest, size or 0)
        width = 18 if scale < 18 and largest < 10 ** (16 - scale) else 38
        types |= dict.fromkeys(names, f"DECIMAL({width}, {scale})")
    return types


def paying_out_negative(store: Store, tables: list[SourceTable]) -> set[SourceTable]:
    """Bank statements and some ledgers show a payment with a minus.

    Tables with the same headers are judged together, since one of them may hold only refunds.
    """
    layouts: dict[tuple[str, ...], list[SourceTable]] = {}
    found: set[SourceTable] = set()
    for table in tables:
        unknown = table.pays_out_negative is None and "side" not in table.roles
        invoice = table.roles.get("invoice")
        # On suppliers' accounts, a bill is a credit.
        billed = (
            invoice and "debit" in table.values and meanings(invoice.header).get("invoice", 2) < 2
        )
        if table.grid.statement or (table.pays_out_negative and not table.journal):
            found.add(table)
        elif unknown and not table.journal and ("amount" in table.roles or billed):
            headers = tuple(c.written for c in table.columns if c.written)
            layouts.setdefault(headers, []).append(table)
    for alike in layouts.values():
        amounts = " UNION ALL ".join(f"SELECT amount FROM {table.relation}" for table in alike)
        negative, positive = store.row(
            f"SELECT count(*) FILTER (amount < 0), count(*) FILTER (amount > 0) FROM ({amounts})"
        )
        if negative > positive * (0.25 if "balance" in alike[0].roles else 1.5):
            found.update(alike)
    return found


def _content_order(held: set[str], originals: list[Original]) -> str:
    """Roles come before the columns as written, which change with the file's format."""
    keys = ["moment"] if "moment" in held else []
    keys += [f"strlen({name}), {name}" for name in ("entry", "id") if name in held]
    if content := [quote_name(name) for name in CONTENT if name in held]:
        keys.append(f"hash({', '.join(content)})")
    as_written = ("label", "date", "amount", "debit", "credit")
    if rest := sorted(quote_name(o.name) for o in originals if o.role not in as_written):
        keys.append(f"hash({', '.join(rest)})")
    if "label" in held:
        keys.append("label")
    return ", ".join([*keys, "table_number", "line"])
