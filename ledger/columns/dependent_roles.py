"""Settle roles that depend on each other, such as an amount and the currency that it is in."""

import re
from dataclasses import replace

from ..table import MONEY_ROLES, Column, SourceTable
from .shapes import FITS, holds_codes
from .vocabulary import meanings, words


def settle_money(table: SourceTable, chosen: set[str]) -> SourceTable:
    roles = dict(table.roles)
    headers = {role for c in table.columns for role in meanings(c.header)}
    if {"debit", "credit"} & roles.keys():
        paired = {"debit", "credit"} <= headers or {"debit", "credit"} & chosen
        if paired and "amount" not in chosen:
            roles.pop("amount", None)
            roles.pop("side", None)
        elif not paired:
            alone = roles.pop("debit", None) or roles.pop("credit")
            roles.setdefault("amount", alone)
            roles.pop("credit", None)
    if "amount" not in roles:
        roles.pop("side", None)
    if (money := roles.get("amount") or roles.get("debit")) and "currency" not in chosen:
        roles.pop("currency", None)
        if currency := _currency_of(table, money):
            roles["currency"] = currency
    if {"amount", "debit", "credit"} & roles.keys() and "text" in roles and "text" not in chosen:
        if words(roles["text"].header) == "text":
            roles.setdefault("description", roles.pop("text"))
        elif roles["text"].share(lambda value: " " in value or not value.isascii()) < 0.3:
            del roles["text"]
    elif (
        "text" not in roles
        and "description" in roles
        and "label" in roles
        and "amount" not in roles
    ):
        roles["text"] = roles["description"]
    return replace(table, roles=roles)


def _currency_of(table: SourceTable, amount: Column) -> Column | None:
    """An original amount goes with the original currency, and a local amount never does."""

    def basis(column: Column) -> str:
        text = words(column.header)
        if re.search("original|foreign|entered|source|document|wrbtr", text):
            return "foreign"
        return (
            "own"
            if re.search(
                r"local|accounted|lcurr|\bloc\b|\blc\b|home|base|billing|dmbtr|hwaer|haus",
                text,
            )
            else ""
        )

    columns = [c for c in table.columns if "currency" in meanings(c.header) and FITS["currency"](c)]
    amounts = {
        basis(c) for c in table.columns if MONEY_ROLES & meanings(c.header).keys() and c.filled
    }
    same = [column for column in columns if basis(column) == basis(amount)]
    # A currency column belongs to another amount column of its own basis, if there is one.
    spare = [column for column in columns if basis(column) not in amounts]
    if basis(amount) == "own" and len(amounts) > 1:
        spare = []
    return min(same or spare, key=lambda c: meanings(c.header)["currency"], default=None)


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
    if "description" not in roles and "header_text" in roles:
        roles["description"] = roles.pop("header_text")
    if "account" not in roles and "account_name" in roles:
        roles["account"] = roles.pop("account_name")
    posted = "account" in roles and {"debit", "side"} & roles.keys() and "id" not in chosen
    if (
        posted
        and "entry" not in roles
        and "id" in roles
        and "entry" in meanings(roles["id"].header)
    ):
        roles["entry"] = roles.pop("id")
    identifier = roles.get("id")
    vague = identifier and "id" not in chosen and words(identifier.header) == "id"
    if identifier and vague and identifier.distinct < identifier.filled / 2:
        del roles["id"]
    return replace(table, roles=roles)
