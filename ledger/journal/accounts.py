"""Account names and types, from the journal itself or from an account list beside it."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from ..cells.locales import plain
from ..store import Store
from ..table import Column, SourceTable

TYPES = {
    "liability": r"liabilit|payable|credit card|passi[fv]|verbindlich|\bloan|currliab|termliab",
    "asset": r"asset|receivable|\bbank\b|\bcash\b|inventory|prepa|acti[fv]|aktiv|forderung",
    "equity": r"equity|capita(l|ux)|eigenkapital|retained",
    "expense": r"expen|\bcosts?\b|cogs|overhead|depreciation|charges?|aufw[ae]nd|directcosts",
    "income": r"income|revenue|sales|turnover|produits?|ertrag|erlos",
}
ROOTS = r"(assets?|liabilit(y|ies)|equity|income|revenues?|expenses?):.*"


def type_named(text: str | None) -> str | None:
    return next(
        (kind for kind, words in TYPES.items() if re.search(words, plain(text or ""))), None
    )


def describe_accounts(store: Store, table: SourceTable, lists: list[SourceTable]) -> SourceTable:
    if "account" not in table.values or "tolerance" in table.values:
        return table
    listed = _listed_accounts(store, lists)
    stated = "account_type" if "account_type" in table.values else "NULL::VARCHAR"
    if not table.journal and "account_type" not in table.values and not listed:
        return table
    rows: list[tuple[str, str, str, str | None]] = []
    for account, written in store.rows(
        f"SELECT DISTINCT account, {stated} FROM {table.relation} WHERE account IS NOT NULL"
    ):
        name, kind = listed.get(account.lower()) or listed.get(account.split()[0]) or (None, None)
        root = account.split(":")[0] if re.fullmatch(ROOTS, account.lower()) else None
        full = f"{account} {name}" if name and " " not in account else account
        rows.append((account, written or "", full, type_named(written) or kind or type_named(root)))
    numbers = {full: account for account, _, full, _ in rows if full != account}
    lookup = store.save_rows(dict.fromkeys(("known", "typed", "whole", "kind"), "VARCHAR"), rows)
    return replace(table, numbers_of_accounts=numbers).with_values(
        {"account": "whole", "account_type": "kind"},
        f"LEFT JOIN {lookup} ON known = account AND typed = coalesce({stated}, '')",
    )


def name_accounts_once(store: Store, tables: list[SourceTable]) -> list[SourceTable]:
    """A journal's account is one however its name is spelt, and takes the commonest spelling."""
    journals = [t for t in tables if t.journal and "account" in t.roles and "account" in t.values]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for table in journals:
        numbered = "account_name" in table.roles
        for account, uses in store.rows(
            f"SELECT account, count(*) FROM {table.relation} WHERE account IS NOT NULL GROUP BY 1"
        ):
            number = re.match(r"\S*\d\S*(?= |$)", account) if numbered else None
            spellings[number[0] if number else account.casefold()][account] += uses
    renamed = [
        (account, min(uses, key=lambda name: (" " not in name, -uses[name], name)))
        for uses in spellings.values()
        for account in (uses if len(uses) > 1 else ())
    ]
    if not renamed:
        return tables
    lookup = store.save_rows({"spelt": "VARCHAR", "usual": "VARCHAR"}, renamed)
    usual, join = {"account": "coalesce(usual, account)"}, f"LEFT JOIN {lookup} ON spelt = account"
    return [table.with_values(usual, join) if table in journals else table for table in tables]


def _listed_accounts(
    store: Store, lists: list[SourceTable]
) -> dict[str, tuple[str | None, str | None]]:
    """By number, full name and last part of the name: the name to add, and the type."""
    found: defaultdict[str, set[tuple[str | None, str | None]]] = defaultdict(set)
    exact: dict[str, tuple[str | None, str | None]] = {}
    for table in lists:
        account = table.roles["account"]
        name = next((table.roles[r] for r in ("account_name", "vendor") if r in table.roles), None)
        cells = [
            column.text if column else "NULL" for column in (account, name, _type_column(table))
        ]
        for key, title, written in store.rows(
            f"""SELECT DISTINCT {", ".join(cells)} FROM {table.relation}
            WHERE {cells[0]} IS NOT NULL ORDER BY ALL"""
        ):
            kind = type_named(written)
            if kind or key.lower() not in exact:
                exact[key.lower()] = (title if re.search(r"\d", key) else None, kind)
            if kind:
                found[(title or key).split(":")[-1].lower()].add((None, kind))
    return {key: kinds.pop() for key, kinds in found.items() if len(kinds) == 1} | exact


def _type_column(table: SourceTable) -> Column | None:
    typed = [c for c in table.columns if re.search(r"(?i)typ|class|categor|art\b|group", c.header)]
    return next((column for column in typed if column.share(type_named) > 0.6), None)
