"""Decide whether a table is a journal, and if so give every posting its entry and its sides."""

from .layout import Layout
from .store import Store
from .table import Column, Table


def put(table: Table, values: dict[str, str], joins: str = "") -> None:
    """Add or replace columns of the table's relation."""
    from .store import quote_name

    replaced = ", ".join(quote_name(name) for name in values if name in table.values)
    kept = f"own.* EXCLUDE ({replaced})" if replaced else "own.*"
    added = ", ".join(f"{sql} AS {quote_name(name)}" for name, sql in values.items())
    table.relation = f"(SELECT {kept}, {added} FROM {table.relation} AS own {joins})"
    table.values |= values.keys()


def use_headings(store: Store, table: Table, layout: Layout) -> None:
    """In a grouped report, the heading above a row is its entry, account or vendor."""
    if not layout.headings or not layout.totals:
        return
    headings = store.save_rows(
        {"start": "BIGINT", "heading": "VARCHAR"},
        ((line, text) for line, (_, text) in layout.headings.items()),
    )
    grouped = f"""(SELECT own.*, heading, start
        FROM {table.relation} AS own ASOF LEFT JOIN {headings} ON line > start)"""
    size, under, groups, balanced = store.row(
        f"""SELECT sum(size), sum(size) FILTER (start IS NOT NULL), count(*), count_if(net = 0)
        FROM (SELECT start, count(*) AS size, sum(amount) AS net FROM {grouped} GROUP BY start)"""
    )
    if not under or under < size:
        return
    table.relation = store.save(f"SELECT * EXCLUDE (start) FROM {grouped}")
    column = Column("Heading", "heading", "VARCHAR", filled=size, distinct=groups)
    table.columns.append(column)
    if "account" in table.roles and balanced > groups / 2:
        role = "entry"
    elif "account" not in table.roles and {"debit", "split"} & table.roles.keys():
        role = "account"
    else:
        role = "vendor" if "vendor_id" not in table.roles and "split" not in table.roles else None
    if role and role not in table.roles:
        table.roles[role] = column
        put(table, {role: "heading"})


def recognise_journal(store: Store, table: Table, chosen: set[str]) -> None:
    roles = table.roles
    if {"account", "amount"} <= table.values:
        sided = {"debit", "credit"} <= roles.keys() or "side" in roles
        entry = "entry" if "entry" in table.values else "date" if "date" in table.values else "0 + 0"
        groups, balanced = store.row(
            f"""SELECT count(*), count_if(abs(net) <= gross / 100 AND accounts > 1) FROM (
                SELECT sum(amount) AS net, sum(abs(amount)) AS gross,
                    1 + (min(account) != max(account))::INT AS accounts
                FROM {table.relation} GROUP BY {entry})"""
        ) if sided or "entry" in table.values or roles["account"].distinct > 1 else (1, 0)
        statement = "balance" in roles or "entry" not in roles and roles["account"].distinct < 3
        table.journal = (balanced or 0) > groups / 2 or (
            sided and ("entry" in roles or not statement and "category" not in roles)
        )
    if table.journal:
        if "debit" not in table.values or "credit" not in table.values:
            put(table, {"debit": "CASE WHEN amount >= 0 THEN amount END",
                        "credit": "CASE WHEN amount < 0 THEN -amount END"})  # fmt: skip
    elif "entry" in roles and "entry" not in chosen and "debit" not in roles and "side" not in roles:
        column = roles.pop("entry")
        if "id" not in roles:
            roles["id"] = column
            put(table, {"id": "entry"})
        table.values.discard("entry")
