"""Rows that a status or a flag calls void. They are set aside, and kept as a table of their own."""

import re
from dataclasses import replace

from ..cells.dates import PLACEHOLDER, is_date
from ..cells.locales import plain
from ..columns.vocabulary import meanings, plain_words
from ..store import Store, quote_text
from ..table import Column, SourceTable

YES = ("1", "1.0", "true", "t", "yes", "y", "x", "v", "ja", "j", "oui", "si", "sim", "wahr")


def set_aside_voided(store: Store, table: SourceTable) -> SourceTable:
    if "amount" not in table.values or "label" in table.roles:
        return table
    tests = [test for column in table.columns if (test := _void_sql(table, column))]
    if not tests and (found := _without_balances(store, table)):
        column, cell = found
        tests = [f"{column.text} = {quote_text(cell)}"]
        table = table.warned(
            f"Rows with {cell!r} under '{column.header}' have no balance, and are taken for void."
        )
    else:
        table = _warn_of_unknown_statuses(table)
    if not tests:
        return table
    marked = f"coalesce({' OR '.join(tests)}, false)"
    lines = [line for (line,) in store.rows(_standing_alone(table, marked))]
    if not lines or len(lines) == table.size:  # a report of voids is audited as it is
        return table
    listed = store.save_lines(lines)
    relation = f"(FROM {table.relation} WHERE line IN (FROM {listed}))"
    voided = replace(table, relation=relation, size=len(lines))
    return replace(table.without_lines(store, dict.fromkeys(lines, "voided")), voided=voided)


def _void_sql(table: SourceTable, column: Column) -> str | None:
    roles = meanings(column.header).keys()
    if "void" in roles and column.share(is_date) > 0.8 and column.filled < table.size / 2:
        return f"NOT regexp_full_match({column.text}, {quote_text(PLACEHOLDER.pattern)})"
    void = [cell for cell in column.levels if _says_void(cell)]
    if "void" in roles:
        void += [cell for cell in column.levels if plain(cell) in YES]
    elif not _holds_statuses(table, column):
        return None
    return f"{column.text} IN ({', '.join(map(quote_text, void))})" if void else None


def _says_void(cell: str) -> bool:
    """Alone, or in a short phrase such as `Cancelled by user`."""
    text = " ".join(re.findall(r"\w+", plain(cell[:60])))

    def says(kind: str) -> bool:
        unspaced = (word for word in plain_words(kind) if max(word) > "\u0e00")
        spaced = any(f" {word} " in f" {text} " for word in plain_words(kind))
        return spaced or any(word in text for word in unspaced)

    return text.count(" ") < 4 and says("void") and not says("void_in_part")


def _unknown_statuses(table: SourceTable, column: Column) -> list[str]:
    """The rare values of a column of few, but for those that are understood."""
    known = plain_words("done") | plain_words("open")
    return [
        cell
        for cell, rows in column.levels.items()
        if len(column.levels) < 7 and rows < min(table.size, column.filled) / 3
        if plain(cell) not in known and not _says_void(cell)
    ]


def _without_balances(store: Store, table: SourceTable) -> tuple[Column, str] | None:
    """A status, in any words, that marks just the rows which the running balance passes over."""
    if table.basis.get("balance") != "proved":
        return None
    balance = table.roles["balance"]
    for column in table.columns:
        if meanings(column.header) and column != table.roles.get("status"):
            continue
        for cell in _unknown_statuses(table, column):
            if column.levels[cell] != table.size - balance.filled:
                continue
            marked = f"{column.text} = {quote_text(cell)}"
            with_balance = f"SELECT count({balance.name}) FROM {table.relation} WHERE {marked}"
            if not store.row(with_balance)[0]:
                return column, cell
    return None


def _warn_of_unknown_statuses(table: SourceTable) -> SourceTable:
    status = table.roles.get("status")
    if not status or table.balanced or table.basis.get("balance") == "proved":
        return table
    usual = max(status.levels, key=status.levels.__getitem__, default="")
    rare = _unknown_statuses(table, status)
    if not rare or plain(usual) not in plain_words("done"):
        return table
    return table.warned(
        f"Rows with {', '.join(repr(cell[:30]) for cell in rare)} under '{status.header}' are "
        "counted. If no money moved on them, the total is too large."
    )


def _holds_statuses(table: SourceTable, column: Column) -> bool:
    named = "status" in meanings(column.header) or column == table.roles.get("status")
    free = column not in map(table.roles.get, ("vendor", "description", "account"))
    return named or (free and any(plain(cell) in plain_words("done") for cell in column.levels))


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
