"""Settle roles that depend on each other, such as an amount and the currency that it is in."""

import re
from dataclasses import replace
from typing import Literal

from ..table import MONEY_ROLES, Column, SourceTable
from .shapes import FITS, holds_codes, holds_currencies, is_constant, matches
from .vocabulary import meanings, plain_words, words


def settle_money(table: SourceTable, chosen: set[str]) -> SourceTable:
    roles = dict(table.roles)
    headers = {role for c in table.columns for role in meanings(c.header)}
    if not chosen & {"debit", "credit", "account"} and (accounts := _sides_as_accounts(table)):
        roles = {role: c for role, c in roles.items() if c not in accounts.values()} | accounts
    if {"debit", "credit"} & roles.keys():
        paired = {"debit", "credit"} <= headers or {"debit", "credit"} & chosen
        if paired and "amount" not in chosen:
            roles.pop("amount", None)
            roles.pop("side", None)
        elif not paired:
            alone = roles.pop("debit", None) or roles.pop("credit")
            roles.setdefault("amount", alone)
            roles.pop("credit", None)
    if (money := roles.get("amount") or roles.get("debit")) and "currency" not in chosen:
        roles.pop("currency", None)
        roles = _currency_roles(table, money) | roles
    if MONEY_ROLES & roles.keys() and "text" in roles and "text" not in chosen:
        if words(roles["text"].header) == "text":
            roles.setdefault("description", roles.pop("text"))
        elif roles["text"].share(lambda value: " " in value or not value.isascii()) < 0.3:
            del roles["text"]
    elif {"description", "label"} <= roles.keys() and not {"text", "amount"} & roles.keys():
        roles["text"] = roles["description"]
    return replace(table, roles=roles)


def _sides_as_accounts(table: SourceTable) -> dict[str, Column]:
    """Beside an amount, `Debit` and `Credit` that are both always filled name the two accounts."""
    amount = table.roles.get("amount")
    if amount is None or "account" in table.roles:
        return {}
    found = {
        role: column
        for column in table.columns
        for role, side in (("account", "debit"), ("contra", "credit"))
        if meanings(column.header).get(side) == 0 and column.filled >= 0.8 * amount.filled
        if column.share(matches(r"0*[1-9][\d.]*(?<!\.\d\d)|.*[^\W\d]{4}.*")) > 0.9
    }
    return found if len(found) == 2 else {}


def currency_basis(column: Column) -> Literal["foreign", "own", ""]:
    """Whether a header says that its money is as it was charged, or in the book's own currency."""
    text = f" {words(column.header)} "

    def says(kind: str) -> bool:
        return any(
            (f" {w} " if len(w) < 4 and w.isascii() else w) in text for w in plain_words(kind)
        )

    return "foreign" if says("foreign") else "own" if says("home") else ""


def _currency_roles(table: SourceTable, amount: Column) -> dict[str, Column]:
    """An original amount goes with the original currency, and a local amount never does."""
    basis = currency_basis
    columns = [c for c in table.columns if "currency" in meanings(c.header) and FITS["currency"](c)]
    columns.sort(key=lambda column: meanings(column.header)["currency"])
    original = [c for c in columns if re.search("origin|foreign|fremd", words(c.header))]
    amounts = {
        basis(c) for c in table.columns if MONEY_ROLES & meanings(c.header).keys() and c.filled
    }
    same = [column for column in columns if basis(column) == basis(amount)]
    # A currency column belongs to another amount column of its own basis, if there is one.
    spare = [c for c in columns if basis(c) not in amounts and c not in original]
    if basis(amount) == "own" and len(amounts) > 1:
        spare = []
    unnamed = [c for c in table.leading_columns if not meanings(c.header) and holds_currencies(c)]
    found = {"currency": same or spare or ([] if columns else unnamed)}
    found["original_currency"] = [c for c in original if c not in found["currency"][:1]]
    return {role: candidates[0] for role, candidates in found.items() if candidates}


def settle_names(table: SourceTable, chosen: set[str]) -> SourceTable:
    roles = dict(table.roles)
    vendor = roles.get("vendor")
    if vendor and "vendor" not in chosen:
        names = [
            column
            for column in table.columns
            if "vendor" in meanings(column.header) and column not in roles.values()
            if column.filled >= vendor.filled / 3 and not holds_codes(column)
        ]
        if names and holds_codes(vendor) and "vendor_id" not in roles:
            best = min(names, key=lambda column: meanings(column.header)["vendor"])
            roles["vendor_id"], roles["vendor"] = vendor, best
    account = roles.get("bank_account")
    statement = {"balance", "debit", "payer"} & roles.keys() or "vendor" not in roles
    if account and is_constant(account) and statement and "bank_account" not in chosen:
        del roles["bank_account"]  # the statement's own
    if "vendor" not in roles or not MONEY_ROLES & roles.keys():
        roles.pop("payer", None)
    if "description" not in roles and "header_text" in roles:
        roles["description"] = roles.pop("header_text")
    if "account" not in roles and "account_name" in roles:
        roles["account"] = roles.pop("account_name")
    posted = "account" in roles and "debit" in roles and "id" not in chosen
    id_is_entry = "id" in roles and "entry" in meanings(roles["id"].header)
    if posted and id_is_entry and "entry" not in roles:
        roles["entry"] = roles.pop("id")
    identifier = roles.get("id")
    vague = identifier and "id" not in chosen and words(identifier.header) == "id"
    if identifier and vague and identifier.distinct < identifier.filled / 2:
        del roles["id"]
    return replace(table, roles=roles)
