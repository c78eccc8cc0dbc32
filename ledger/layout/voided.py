"""Rows that a status or a flag calls void. They are set aside, and kept as a table of their own."""

from dataclasses import replace

from ..cells.dates import PLACEHOLDER, is_date, plain
from ..columns.vocabulary import meanings, plain_words
from ..store import Store, quote_text
from ..table import Column, SourceTable

YES = ("1", "1.0", "true", "t", "yes", "y", "x", "v", "ja", "j", "oui", "si", "sim", "wahr")


def set_aside_voided(store: Store, table: SourceTable) -> SourceTable:
    if "amount" not in table.values or "label" in table.roles:
        return table
    tests = [test for column in table.columns if (test := _void_sql(table, column))]
    if not tests:
        return table
    marked = f"coalesce({' OR '.join(tests)}, false)"
    lines = [line for (line,) in store.rows(_standing_alone(table, marked))]
    if not lines or len(lines) == table.size:  # a report of voids is audited as it is
        return table
    listed = store.save_rows({"line": "BIGINT"}, zip(lines))
    relation = f"(FROM {table.relation} WHERE line IN (FROM {listed}))"
    voided = replace(table, relation=relation, size=len(lines))
    return replace(table.without_lines(store, dict.fromkeys(lines, "voided")), voided=voided)


def _void_sql(table: SourceTable, column: Column) -> str | None:
    roles = meanings(column.header).keys()
    if "void" in roles and column.share(is_date) > 0.8 and column.filled < table.size / 2:
        return f"NOT regexp_full_match({column.text}, {quote_text(PLACEHOLDER.pattern)})"
    void = [cell for cell in column.levels if plain(cell) in plain_words("void")]
    if "void" in roles:
        void += [cell for cell in column.levels if plain(cell) in YES]
    elif not _holds_statuses(table, column):
        return None
    return f"{column.text} IN ({', '.join(map(quote_text, void))})" if void else None


def _holds_statuses(table: SourceTable, column: Column) -> bool:
    named = "status" in meanings(column.header) or column == table.roles.get("status")
    return named or any(plain(cell) in plain_words("done") for cell in column.levels)


def _standing_alone(table: SourceTable, marked: str) -> str:
    """SQL for the void rows that nothing in the file has undone or counted.

    One that a later row reverses must stay, or the reversal would be left on its own. So must one
    that moved the balance.
    """
    party = ", ".join(n for n in ("vendor", "vendor_id", "account") if n in table.values) or "1"
    stays = f"""amount != 0 AND (amount, hash({party})) IN (
        SELECT (-amount, hash({party})) FROM {table.relation} WHERE NOT {marked})"""
    moved = "false"
    if table.basis.get("balance") == "proved":
        balance = table.roles["balance"].name
        moved = f"""{balance} IS NOT NULL AND {balance} NOT IN (
            SELECT {balance} FROM {table.relation} WHERE NOT {marked} AND {balance} IS NOT NULL)"""
    return f"""SELECT line FROM {table.relation}
        WHERE {marked} AND NOT coalesce({stays}, false) AND NOT ({moved}) ORDER BY line"""
