"""Decide whether a table is a journal, and if so give every posting its entry and its sides."""

from dataclasses import replace

from ..columns.vocabulary import meanings
from ..layout.total_rows import Layout
from ..store import Store, quote_name
from ..table import Column, SourceTable
from .normal_sides import sign_by_account
from .two_accounts import (
    apply_reversals,
    as_two_postings,
    has_two_amounts,
    is_at_a_bank,
    names_two_accounts,
)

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
    if "sign" in table.roles and table.pays_out_negative:  # its debits have the minus
        table = table.with_values({"amount": "-amount"})
    if not {"debit", "credit"} <= table.values:
        table = table.with_values(
            {
                "debit": "CASE WHEN amount >= 0 THEN amount END",
                "credit": "CASE WHEN amount < 0 THEN -amount END",
            }
        )
    table = apply_reversals(store, table)
    if "entry" in table.roles and _is_unnumbered(store, table):
        table = table.without_roles("entry")
    if "entry" in table.roles and _numbers_lines(store, table):
        table = _entry_as_id(table)
    if "entry" not in table.values and "date" in table.values:
        table = _make_up_entries(store, table)
    return table


def _is_unnumbered(store: Store, table: SourceTable) -> bool:
    """One number, such as 0, on every day's postings."""
    if len(table.roles["entry"].levels) != 1 or "date" not in table.values:
        return False
    return bool(store.row(f"SELECT min(date) < max(date) FROM {table.relation}")[0])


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


def _share_balanced(store: Store, table: SourceTable, key: str) -> float:
    """The share of groups that balance across accounts."""
    balances = "abs(net) <= gross / 1000 AND spread"
    return store.row(f"SELECT avg(({balances})::INTEGER) FROM {_groups(table, key)}")[0] or 0


def _numbers_lines(store: Store, table: SourceTable) -> bool:
    """Whether nearly every row has an `entry` of its own."""
    lone, groups = store.row(
        f"SELECT avg((size = 1)::INTEGER), count(*) FROM {_groups(table, 'entry')}"
    )
    return groups >= 4 and lone > 0.9


def _groups(table: SourceTable, key: str) -> str:
    return f"""(SELECT count(*) AS size, sum(amount) AS net, sum(abs(amount)) AS gross,
            min(account) != max(account) AS spread
        FROM {table.relation} GROUP BY {key} HAVING sum(abs(amount)) > 0)"""


def _as_journal(store: Store, table: SourceTable, told: bool) -> SourceTable | None:
    roles = table.roles
    sided = {"debit", "credit"} <= roles.keys() or bool({"side", "sign"} & roles.keys())
    keys = [key for key in ("entry", "date") if key in table.values]
    balanced = any(_share_balanced(store, table, key) > 0.5 for key in keys)
    if names_two_accounts(table) and (not balanced or _is_one_row_an_entry(store, table)):
        return as_two_postings(store, table)
    if balanced:
        return table
    if "date" in table.values and not sided and {"split", "balance"} & roles.keys():
        return sign_by_account(store, table)
    if "entry" in roles and not told and _numbers_lines(store, table):
        return None
    if told or (sided and "entry" in roles):
        return table
    return table if sided and _is_part_of_a_ledger(table) else None


def _is_one_row_an_entry(store: Store, table: SourceTable) -> bool:
    """In DATEV's format it always is, though a day's rows may happen to cancel out."""
    return table.title.startswith(("EXTF", "DTVF")) or has_two_amounts(store, table)


def _is_part_of_a_ledger(table: SourceTable) -> bool:
    """Debits and credits that do not balance, on accounts that are no bank's."""
    roles = table.roles
    statement = {"category", "bank_account", "payer"} & roles.keys()
    if "vendor" in roles and roles["vendor"].filled > 0.9 * table.size:
        return False
    if statement or ("balance" in roles and "section" not in table.values):
        return False
    account, side = roles["account"], roles.get("side") or roles.get("sign")
    in_ledger_words = (
        meanings(side.header).get("side") == 0 and "source" not in meanings(side.header)
        if side
        else meanings(roles["debit"].header).get("debit") == 0
    )
    return in_ledger_words and account.distinct > 1 and not is_at_a_bank(account)


def _make_up_entries(store: Store, table: SourceTable) -> SourceTable:
    """Postings that share a date, type and number are an entry, if such groups balance.

    Where they do not, the day's postings are one, less any part that balances by itself.
    """
    names = [name for name in ("date", "source", "invoice") if name in table.values]
    keys = (names[:size] for size in range(len(names), 0, -1))
    key = next((k for k in keys if _share_balanced(store, table, ", ".join(k)) >= 0.8), None)
    if key is None:
        return table
    table = table.with_values({"entry": f"concat_ws(' ', {', '.join(key)})"})
    for detail in (*names[len(key) :], "vendor", "description"):
        if detail in table.values:
            net = f"sum(amount) OVER (PARTITION BY entry, {detail})"
            apart = f"CASE WHEN {net} = 0 THEN {detail}[:40] END"
            table = table.with_values({"entry": f"concat_ws(' ', entry, {apart})"})
    return replace(table, relation=store.save(f"FROM {table.relation}"))


def keep_entries_apart(store: Store, tables: list[SourceTable]) -> dict[SourceTable, SourceTable]:
    """Numbering may start again in each file, year or journal. The written number stays last.

    Parts that balance only together are one entry, which spans journals.
    """
    tables = [table for table in tables if {"entry", "amount"} <= table.values]
    if not tables:
        return {}

    def part(table: SourceTable, *names: str) -> str:
        return f"concat_ws(' ', {', '.join([n for n in names if n in table.values] or ['NULL'])})"

    postings = " UNION ALL ".join(
        f"""SELECT entry, amount, {part(t, "source", "date")} AS part, {part(t, "date")} AS day,
        {place} AS file FROM {t.relation}"""
        for place, t in enumerate(tables)
    )
    reused = store.save(
        f"""WITH parts AS (
            SELECT entry, day, sum(amount) AS net, min(file) AS file FROM ({postings})
            GROUP BY entry, day, part QUALIFY count(*) OVER (PARTITION BY entry) > 1),
        days AS (SELECT *, sum(net) OVER (PARTITION BY entry, day) AS net_of_day FROM parts)
        SELECT entry AS reused, CASE
            WHEN bool_and(net = 0) OR bool_or(net = 0) AND sum(net) != 0 THEN 'part'
            WHEN count(*) = count(DISTINCT file) THEN 'part'
            WHEN bool_and(net_of_day = 0) AND count(DISTINCT day) > 1 THEN 'day' END AS apart_by
        FROM days GROUP BY entry HAVING apart_by IS NOT NULL"""
    )
    if not store.row(f"SELECT count(*) FROM {reused}")[0]:
        return {}

    def apart(table: SourceTable) -> SourceTable:
        entry = f"""CASE apart_by WHEN 'part' THEN {part(table, "source", "date")} || ' '
            WHEN 'day' THEN {part(table, "date")} || ' ' ELSE '' END || entry"""
        return table.with_values({"entry": entry}, f"LEFT JOIN {reused} ON reused = entry")

    return {table: apart(table) for table in tables}
