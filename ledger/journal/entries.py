"""Decide whether a table is a journal, and if so give every posting its entry and its sides."""

import re
from dataclasses import replace

from ..columns.vocabulary import meanings
from ..layout.total_rows import Layout
from ..store import Store, quote_name
from ..table import Column, SourceTable
from .normal_sides import sign_by_account

ENTRY_WIDE = ("date", "moment", "entry", "source", "invoice", "user", "approver", "posted_at")


def fill_down(store: Store, table: SourceTable) -> SourceTable:
    """Many journals print the date and number on an entry's first line only."""
    roles = table.roles
    if "date" not in roles or "amount" not in table.values or roles["date"].filled == table.size:
        return table
    if "account" in roles and ({"debit", "side", "entry"} & roles.keys() or table.balanced):
        named = "account"
    elif table.basis.get("balance") == "proved" and "description" in table.values:
        named = "description"  # as many statements print the day on its first row only
    else:
        return table
    continues = f"{roles['date'].name} IS NULL AND {named} IS NOT NULL AND amount IS NOT NULL"
    later, first = store.row(f"SELECT count_if({continues}), count(date) FROM {table.relation}")
    if not later or later < first / 2:
        return table
    wide = ENTRY_WIDE if named == "account" else ("date", "moment")
    names = [quote_name(name) for name in wide if name in table.values]
    filled = ", ".join(
        f"CASE WHEN continues THEN coalesce(own.{n}, head.{n}) ELSE own.{n} END AS {n}"
        for n in names
    )
    relation = store.save(
        f"""SELECT own.* EXCLUDE (continues) REPLACE ({filled})
        FROM (SELECT *, {continues} AS continues FROM {table.relation}) AS own
        ASOF LEFT JOIN (FROM {table.relation} WHERE {roles["date"].name} IS NOT NULL) AS head
        ON own.line > head.line"""
    )
    return replace(table, relation=relation, copies={})


def use_headings(store: Store, table: SourceTable, layout: Layout) -> SourceTable:
    """In a grouped report, the heading above a row is its entry, account or vendor."""
    if not layout.headings or not table.size:
        return table
    headings = store.save_rows({"section": "BIGINT", "heading": "VARCHAR"}, layout.headings.items())
    grouped = f"(FROM {table.relation} ASOF LEFT JOIN {headings} ON line > section)"
    loose, groups, balanced = store.row(
        f"""SELECT count_if(section IS NULL), count(*), count(*) FILTER (net = 0)
        FROM (SELECT section, sum(amount) AS net FROM {grouped} GROUP BY section)"""
    )
    if loose or (groups < 2 and not layout.totals):
        return table
    column = Column("Heading", "heading", "VARCHAR", filled=table.size, distinct=groups)
    table = replace(
        table,
        relation=store.save(f"FROM {grouped}"),
        columns=[*table.columns, column],
        values=table.values | {"section"},
    )
    roles = table.roles
    if "account" in roles and balanced > groups / 2:
        role = "entry"
    elif "vendor" in table.title.lower() or "supplier" in table.title.lower():
        role = "vendor"
    else:
        role = "account" if {"debit", "split", "vendor", "vendor_id"} & roles.keys() else "vendor"
    if role not in roles and (layout.totals or role == "entry" or "vendor" not in roles):
        return table.with_roles(**{role: column}).with_values({role: "heading"})
    return table


def recognise_journal(store: Store, table: SourceTable, chosen: set[str]) -> SourceTable:
    if {"account", "amount"} <= table.values and not table.journal:
        if "entry" not in chosen:
            table = _choose_entry(store, table)
        if journal := _as_journal(store, table, "entry" in chosen):
            table = replace(journal, journal=True)
    if not table.journal:
        return _entry_as_id(table) if "entry" in table.roles and "entry" not in chosen else table
    if not {"debit", "credit"} <= table.values:
        table = table.with_values(
            {
                "debit": "CASE WHEN amount >= 0 THEN amount END",
                "credit": "CASE WHEN amount < 0 THEN -amount END",
            }
        )
    if "entry" in table.roles and _share_balanced(store, table, "entry", lone=True) > 0.9:
        table = _entry_as_id(table)  # it numbers lines, not entries
    if "entry" not in table.values and "date" in table.values:
        table = _make_up_entries(store, table)
    return table


def _entry_as_id(table: SourceTable) -> SourceTable:
    if "id" not in table.roles:
        table = table.with_roles(id=table.roles["entry"]).with_values({"id": "entry"})
    return table.without_roles("entry")


def _choose_entry(store: Store, table: SourceTable) -> SourceTable:
    """Of several numbers that could be the entry's, the one under which postings balance."""
    named = [c for c in table.columns if "entry" in meanings(c.header) and c.filled]
    others = [column for column in named if column != table.roles.get("entry")]
    if not others or ("entry" in table.values and _share_balanced(store, table, "entry") > 0.5):
        return table
    for column in others:
        if _share_balanced(store, table, column.name) > 0.5:
            if table.roles.get("id") == column:
                table = table.without_roles("id")
            return table.with_roles(entry=column).with_values({"entry": column.text})
    return table


def _share_balanced(store: Store, table: SourceTable, key: str, lone: bool = False) -> float:
    """The share of groups that balance across accounts or, with `lone`, that have one row."""
    test = "size = 1" if lone else "abs(net) <= gross / 1000 AND spread"
    share, groups = store.row(
        f"""SELECT avg(({test})::INTEGER), count(*) FROM (
            SELECT count(*) AS size, sum(amount) AS net, sum(abs(amount)) AS gross,
                min(account) != max(account) AS spread
            FROM {table.relation} GROUP BY {key}) WHERE gross > 0"""
    )
    return 0 if lone and groups < 4 else share or 0


def _as_journal(store: Store, table: SourceTable, told: bool) -> SourceTable | None:
    roles = table.roles
    sided = {"debit", "credit"} <= roles.keys() or bool({"side", "sign"} & roles.keys())
    keys = [key for key in ("entry", "date") if key in table.values]
    if any(_share_balanced(store, table, key) > 0.5 for key in keys):
        return table
    if "contra" in roles:
        return _add_contra_postings(store, table)
    if "date" in table.values and not sided and {"split", "balance"} & roles.keys():
        return sign_by_account(store, table)
    if "entry" in roles and not told and _share_balanced(store, table, "entry", lone=True) > 0.9:
        return None
    if told or (sided and "entry" in roles):
        return table
    return table if sided and _is_part_of_a_ledger(table) else None


def _is_part_of_a_ledger(table: SourceTable) -> bool:
    """Debits and credits that do not balance, on accounts that are no bank's."""
    roles = table.roles
    statement = {"category", "bank_account", "payer"} & roles.keys()
    if statement or ("balance" in roles and "section" not in table.values):
        return False
    account, side = roles["account"], roles.get("side") or roles.get("sign")
    in_ledger_words = (
        meanings(side.header).get("side") == 0 and "source" not in meanings(side.header)
        if side
        else meanings(roles["debit"].header).get("debit") == 0
    )
    at_a_bank = account.share(lambda cell: re.fullmatch(r"[A-Z]{2}\d\d[A-Z\d ]{11,}", cell)) > 0.5
    return in_ledger_words and account.distinct > 1 and not at_a_bank


def _add_contra_postings(store: Store, table: SourceTable) -> SourceTable:
    """One row that names both accounts is a whole entry, so it becomes two postings."""
    if "entry" not in table.values:
        named = [n for n in ("invoice", "account", "amount", "description") if n in table.values]
        digest = f"md5(concat_ws('|', {', '.join(named)}, {table.roles['contra'].text}))[:8]"
        day = "date" if "date" in table.values else "NULL"
        twin = f"nullif(row_number() OVER (PARTITION BY {day}, {digest} ORDER BY line), 1)"
        table = table.with_values(
            {"entry": f"concat_ws(' ', {day}, {digest}, '(' || {twin} || ')')"}
        )
    relation = store.save(
        f"""FROM {table.relation} UNION ALL
        SELECT * REPLACE ({table.roles["contra"].text} AS account, -amount AS amount)
        FROM {table.relation}"""
    )
    table = replace(table, relation=relation, values=table.values - {"debit", "credit"}, copies={})
    return table.noted("Each row names both accounts, and is read as two postings.")


def _make_up_entries(store: Store, table: SourceTable) -> SourceTable:
    """Postings that share a date, type and number are an entry, if such groups balance."""
    key = ", ".join(name for name in ("date", "source", "invoice") if name in table.values)
    if _share_balanced(store, table, key) < 0.8:
        key = "date"
        if _share_balanced(store, table, key) < 0.8:
            return table
    table = table.with_values({"entry": f"concat_ws(' ', {key})"})
    for detail in ("vendor", "description"):
        if detail in table.values:
            table = table.with_values(
                {f"net_of_{detail}": f"sum(amount) OVER (PARTITION BY entry, {detail})"}
            )
            apart = f"coalesce(net_of_{detail} = 0, false)"
            table = table.with_values(
                {"entry": f"concat_ws(' ', entry, CASE WHEN {apart} THEN {detail}[:40] END)"}
            )
    return replace(table, relation=store.save(f"FROM {table.relation}"))


def keep_entries_apart(store: Store, tables: list[SourceTable]) -> dict[SourceTable, SourceTable]:
    """Numbering may start again in each file, year or journal. The written number stays last."""
    tables = [table for table in tables if {"entry", "amount"} <= table.values]
    if not tables:
        return {}

    def part(table: SourceTable) -> str:
        names = [name for name in ("source", "date") if name in table.values] or ["NULL"]
        return f"concat_ws(' ', {', '.join(names)})"

    postings = " UNION ALL ".join(
        f"SELECT entry, amount, {part(t)} AS part, {place} AS file FROM {t.relation}"
        for place, t in enumerate(tables)
    )
    reused = store.save(
        f"""SELECT entry AS reused FROM (
            SELECT entry, sum(amount) = 0 AS balanced, min(file) AS file FROM ({postings})
            GROUP BY entry, part)
        GROUP BY entry HAVING count(*) > 1 AND (
            bool_or(balanced) OR count(DISTINCT file) > 1 AND count(*) = count(DISTINCT file))"""
    )
    if not store.row(f"SELECT count(*) FROM {reused}")[0]:
        return {}
    apart = f"CASE WHEN entry IN (FROM {reused}) THEN {{}} || ' ' ELSE '' END || entry"
    return {table: table.with_values({"entry": apart.format(part(table))}) for table in tables}
