"""Join the tables into `lines`, in an order that depends only on what the rows hold."""

from .book import Book, Kind
from .invoices import invoice_key_sql, standing_references_sql
from .originals import Original, gather_originals
from .parties import group_names, is_placeholder
from .source import ReadOptions, Source
from .store import Store, quote_name, quote_text
from .table import Table
from .vocabulary import words

MONEY = ("amount", "debit", "credit", "unit_price", "spend")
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
    "moment": "TIMESTAMP",
    "party": "VARCHAR",
    "invoice_key": "VARCHAR",
    "spend": "DECIMAL",
}
CONTENT = ("amount", "vendor", "vendor_id", "invoice", "account", "description", "text", "user")


def build_book(
    store: Store, tables: list[Table], sources: list[Source], options: ReadOptions
) -> Book:
    originals = gather_originals(store, tables, {"row_id", "rowid", *BUILT_IN})
    units = _narrowest_first(originals)
    links = [o.name for o in originals if any(c in t.links for t, c in o.columns.items())]
    held = {"file", "sheet", "line"} | {name for t in tables for name in t.values & BUILT_IN.keys()}
    held |= {"spend"} if "amount" in held else set()
    held |= {"moment"} if "date" in held else set()
    held |= {"unit"} if units else set()
    types = {name: BUILT_IN[name] for name in BUILT_IN} | _money_types(store, tables)
    relation = " UNION ALL ".join(
        _select(store, table, {n: types[n] for n in types if n in held}, originals, units)
        for table in tables
    )
    relation = _with_identities(store, f"({relation})", held, tables, options)
    columns = ", ".join(
        quote_name(name) if name in held else f"NULL::{kind} AS {quote_name(name)}"
        for name, kind in types.items()
    )
    names = "".join(f", {quote_name(original.name)}" for original in originals)
    store.run(
        f"""CREATE TABLE lines AS SELECT row_number() OVER () - 1 AS row_id, {columns} {names}
        FROM (FROM {relation} ORDER BY {_content_order(held, originals)})"""
    )
    tolerances = "".join(
        f" UNION SELECT entry, currency, tolerance FROM {table.relation}"
        for table in tables
        if "tolerance" in table.values
    )
    store.run(
        f"""CREATE TABLE entry_tolerances AS SELECT '' AS entry, '' AS currency,
        0::DECIMAL(38, 18) AS tolerance WHERE false {tolerances}"""
    )
    store.run("DROP SCHEMA reading CASCADE")
    size, roles = _roles_with_values(store, held)
    roles |= {"link"} if links else set()
    return Book(
        store.connection,
        _kind(roles, tables),
        size,
        frozenset(roles),
        sources,
        {original.name: original.role for original in originals},
        units=[original.name for original in units],
        links=links,
        store=store,
    )


def _narrowest_first(originals: list[Original]) -> list[Original]:
    def place(original: Original) -> int:
        return min(t.units.index(c) for t, c in original.columns.items() if c in t.units)

    units = [o for o in originals if any(c in t.units for t, c in o.columns.items())]
    return sorted(units, key=place)


def _money_types(store: Store, tables: list[Table]) -> dict[str, str]:
    """Two decimals where that loses nothing, so that amounts print as they were written."""
    types: dict[str, str] = {}
    for names in (("amount", "debit", "credit", "spend"), ("unit_price",)):
        scale, largest = 2, 0
        for table in tables:
            for name in table.values & set(names):
                cases = " ".join(
                    f"WHEN {name} = round({name}, {n}) THEN {n}" for n in (2, 3, 4, 6, 8)
                )
                needed, size = store.row(
                    f"""SELECT max(CASE {cases} ELSE 18 END), max(abs({name}))
                    FROM {table.relation} WHERE {name} IS NOT NULL"""
                )
                scale, largest = max(scale, needed or 2), max(largest, size or 0)
        width = 18 if largest < 10 ** (16 - scale) and scale <= 8 else 38
        types |= dict.fromkeys(names, f"DECIMAL({width}, {scale})")
    return types


def _select(
    store: Store,
    table: Table,
    types: dict[str, str],
    originals: list[Original],
    units: list[Original],
) -> str:
    values = {name: quote_name(name) for name in table.values}
    values |= {"file": quote_text(table.source.file), "sheet": quote_text(table.grid.sheet)}
    values["line"] = "line"
    if "date" in values:
        values.setdefault("moment", "date")
    if "amount" in values:
        values["spend"] = "-amount" if _pays_out_negative(store, table) else "amount"
    if own := [unit.columns[table] for unit in units if table in unit.columns]:
        values["unit"] = own[0].text
    columns = [f"({values.get(n, 'NULL')})::{kind} AS {quote_name(n)}" for n, kind in types.items()]
    columns += [f"{original.sql(table)} AS {quote_name(original.name)}" for original in originals]
    return f"SELECT {', '.join(columns)} FROM {table.relation}"


def _pays_out_negative(store: Store, table: Table) -> bool:
    """Bank statements and some ledgers show a payment with a minus."""
    if table.journal or "amount" not in table.roles or "side" in table.roles:
        return False
    negative, positive = store.row(
        f"SELECT count(*) FILTER (amount < 0), count(*) FILTER (amount > 0) FROM {table.relation}"
    )
    if "balance" in table.roles:
        return negative > positive / 4
    return negative > 1.5 * positive and negative > 1


def _is_statement(table: Table) -> bool:
    headers = " ".join(words(column.header) for column in table.columns).split()
    described = table.roles.get("vendor", False) is table.roles.get("description")
    return described or "card" in headers or "merchant" in headers


def _with_identities(
    store: Store, relation: str, held: set[str], tables: list[Table], options: ReadOptions
) -> str:
    if names := [name for name in ("vendor", "vendor_id") if name in held]:
        written = f"coalesce({', '.join(names)})"
        counts = store.rows(
            f"""SELECT {written} AS name, count(*), bool_or({"vendor IS NOT NULL" if "vendor" in held else "false"})
            FROM {relation} WHERE name IS NOT NULL GROUP BY 1"""
        )
        on_cards = any(map(_is_statement, tables))
        parties = group_names({name: n for name, n, named in counts if named}, on_cards)
        parties |= {n: None if is_placeholder(n) else n for n, _, named in counts if not named}
        parties |= {name.strip(): party or None for name, party in options.parties.items()}
        lookup = store.save_rows({"written": "VARCHAR", "party": "VARCHAR"}, parties.items())
        relation = f"""(SELECT own.*, parties.party FROM {relation} AS own
            LEFT JOIN {lookup} AS parties ON parties.written = {written})"""
        held.add("party")
    if "invoice" in held:
        relation = f"(SELECT *, {invoice_key_sql('date' in held)} AS invoice_key FROM {relation})"
        held.add("invoice_key")
        if {"party", "date", "amount"} <= held:
            plain = relation.replace(invoice_key_sql(True), "upper(invoice)")
            standing = store.save(standing_references_sql(plain))
            relation = f"""(SELECT own.* REPLACE (
                    CASE WHEN standing.party IS NULL THEN own.invoice_key END AS invoice_key)
                FROM {relation} AS own LEFT JOIN {standing} AS standing
                ON own.party = standing.party AND own.invoice_key = standing.invoice_key)"""
    return relation


def _content_order(held: set[str], originals: list[Original]) -> str:
    keys = ["moment"] if "moment" in held else []
    keys += [f"strlen({name}), {name}" for name in ("entry", "id") if name in held]
    if content := [quote_name(name) for name in CONTENT if name in held]:
        keys.append(f"hash({', '.join(content)})")
    as_written = ("label", "date", "amount", "debit", "credit")
    if rest := sorted(quote_name(o.name) for o in originals if o.role not in as_written):
        keys.append(f"hash({', '.join(rest)})")
    return ", ".join([*keys, *(["label"] if "label" in held else []), "file", "sheet", "line"])


def _roles_with_values(store: Store, held: set[str]) -> tuple[int, set[str]]:
    names = sorted(held - {"file", "sheet", "line", "spend"})
    counts = "".join(
        ", count_if(moment != date)" if name == "moment" else f", count({quote_name(name)})"
        for name in names
    )
    size, *filled = store.row(f"SELECT count(*) {counts} FROM lines")
    roles = {name for name, count in zip(names, filled, strict=True) if count}
    return size, roles | ({"spend"} if "amount" in roles else set())


def _kind(roles: set[str], tables: list[Table]) -> Kind:
    if 2 * sum(table.size for table in tables if table.journal) > sum(t.size for t in tables):
        return "journal"
    if "amount" not in roles:
        return "messages" if "text" in roles else "table"
    if "link" in roles and ("party" not in roles or "label" in roles):
        return "transactions"
    return "payments" if roles & {"party", "vendor", "date"} or len(roles) == 2 else "table"
