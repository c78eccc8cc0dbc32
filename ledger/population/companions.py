"""Tables that come with a book but are not part of it, and would double it if appended."""

import re
from dataclasses import replace
from pathlib import Path

from ..store import Store
from ..table import MONEY_ROLES, SourceTable

ACCOUNT_LIST = "an account list"
TRIAL_BALANCE = "a trial balance"
BY_TITLE = {
    TRIAL_BALANCE: r"trial.?balance|balance (g[eé]n[eé]rale|des comptes)|saldenliste",
    ACCOUNT_LIST: r"account.?list|chart.?of.?accounts|plan.comptable|konten(plan|beschriftung)",
    "a financial statement": r"balance.sheet|profit (and|&) loss|income.statement",
}


def _has_money(table: SourceTable) -> bool:
    return bool(MONEY_ROLES & table.roles.keys()) or table.journal


def _has_text(table: SourceTable) -> bool:
    return "text" in table.roles


def _is_dated(table: SourceTable) -> bool:
    return _has_money(table) and ("date" in table.roles or table.journal)


def not_transactions(tables: list[SourceTable]) -> dict[SourceTable, str]:
    """Going by titles and roles alone: what each table is, if it is not the book's rows."""
    found = {table: what for table in tables if (what := _by_title(table))}
    rest = [table for table in tables if table not in found and table.size]
    for has_more in (_is_dated, _has_money, _has_text):
        if any(map(has_more, rest)):
            return found | {table: _by_roles(table) for table in rest if not has_more(table)}
    return found


def _by_title(table: SourceTable) -> str | None:
    if _is_dated(table) and (table.journal or table.roles["date"].distinct > 2):
        return None
    if {"entry", "invoice"} & table.roles.keys() and _is_dated(table):
        return None
    names = f"{table.title} {table.grid.sheet or Path(table.source.file).name}"
    return next((what for what, title in BY_TITLE.items() if re.search(title, names, re.I)), None)


def _by_roles(table: SourceTable) -> str:
    roles = table.roles
    if "account" in roles and "amount" not in roles and "debit" not in roles:
        return ACCOUNT_LIST
    if "account" in roles and "vendor" not in roles:
        return TRIAL_BALANCE
    return "a table with no dates" if _has_money(table) else "a table with no amounts"


def control_totals(store: Store, tables: list[SourceTable]) -> dict[SourceTable, SourceTable]:
    """Totals per entry beside a journal. They are compared with it, and differences reported."""
    journals = [table for table in tables if table.journal and "entry" in table.roles]
    if not journals:
        return {}
    postings = " UNION ALL ".join(f"SELECT entry, debit FROM {t.relation}" for t in journals)
    found: dict[SourceTable, SourceTable] = {}
    for table in tables:
        key = table.roles.get("entry") or table.roles.get("id")
        if table.journal or "account" in table.roles or not key or "amount" not in table.values:
            continue
        debit = "debit" if "debit" in table.values else "greatest(amount, 0)"
        size, shared, differing = store.row(
            f"""SELECT count(stated), count(*) FILTER (stated IS NOT NULL AND posted IS NOT NULL),
                list(entry ORDER BY entry) FILTER (coalesce(stated, 0) != coalesce(posted, 0))
            FROM (SELECT {key.text} AS entry, sum({debit}) AS stated
                FROM {table.relation} GROUP BY 1)
            FULL JOIN (SELECT entry, sum(debit) AS posted FROM ({postings}) GROUP BY 1)
            USING (entry)"""
        )
        if shared > size / 2:
            what = "control totals for the journal's entries"
            found[table] = replace(table, excluded=what, reconciled=not differing)
            if differing:
                found[table] = found[table].warned(
                    f"Its debits differ from the journal's for {len(differing):,} of {size:,} "
                    f"entries: {', '.join(map(str, differing[:5]))}."
                )
    return found
