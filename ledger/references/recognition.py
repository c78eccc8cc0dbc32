"""Say which reference table a grid is, if any. Its name settles what its columns leave open."""

import re
from dataclasses import replace
from pathlib import Path

from ..cells.dates import is_date
from ..source import ReadError
from ..table import Column, SourceTable
from .balance_columns import balance_columns
from .fields import find_fields, is_worded
from .kinds import DETAILS, FORMS
from .vocabulary import names_in, rank_as

SIGNS = ("invoice", "invoice_date", "paid", "entry", "customer", "amount", "date", "quantity")
COMPANY = re.compile(r"(?i)\b(ltd|limited|inc|llc|llp|plc|corp|co|gmbh|ag|kg|sa|sas|sarl|bv|srl)\b")


def named(table: SourceTable) -> set[str]:
    """What its sheet, else its file, else its title calls it."""
    texts = (table.grid.sheet or "", Path(table.source.file).stem, table.title)
    return next(filter(None, map(names_in, texts)), set())


def recognise(table: SourceTable) -> str | None:
    signs, names = set(find_fields(table.columns, SIGNS)), named(table)
    if {"invoice", "paid"} <= signs or ("invoice_date" in signs and "invoice" in signs):
        return None
    tests = {
        "trial_balance": _is_trial_balance,
        "receipts": _is_receipts,
        "orders": _is_orders,
        "prices": _is_prices,
        "staff": _is_staff,
        "vendors": _is_vendors,
    }
    for kind, test in tests.items():
        fields = with_fields(table, kind)
        if not missing(fields, kind) and test(fields, signs, names):
            return kind
    return None


def with_fields(table: SourceTable, kind: str, told: bool = False) -> SourceTable:
    """With the fields of that kind of table as its roles."""
    fields = find_fields(table.columns, FORMS[kind].fields)
    free = [column for column in table.columns if column not in fields.values()]
    worded = next((c for c in free if c.share(is_worded) > 0.7 and _is_key(c)), None)
    name = {"vendors": "own_name", "staff": "name", "trial_balance": "account_name"}.get(kind)
    has_name = {"vendor", "own_name", "name", "last_name", "account_name"} & fields.keys()
    if name and worded and not has_name and (told or kind in named(table)):
        fields[name] = worded
    table = replace(table, roles=fields)
    if told and (lacking := missing(table, kind)):
        headers = ", ".join(column.header for column in table.columns[:20])
        raise ReadError(f"--as {kind} needs a column for {lacking}; its columns are {headers}")
    return table


def missing(table: SourceTable, kind: str) -> str | None:
    for group in FORMS[kind].needs:
        if not table.roles.keys() & group:
            return "the " + group[0].replace("_", " ")
    if kind == "trial_balance" and not balance_columns(other_columns(table)):
        return "the balance, or for debit and credit"
    return None


def other_columns(table: SourceTable) -> list[Column]:
    return [column for column in table.columns if column not in table.roles.values()]


def _is_key(column: Column) -> bool:
    return column.distinct >= 0.7 * column.filled


def _is_trial_balance(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles
    dated = [c for c in table.columns if c.share(is_date) > 0.5]
    account = fields.get("account") or fields["account_name"]
    if signs & {"invoice", "entry", "paid", "customer"} or "statements" in names:
        return False
    if "trial_balance" in names:
        return all(c.distinct <= max(2, c.filled / 5) for c in dated)
    if any(c.distinct > 2 for c in dated) or account.distinct < 0.9 * account.filled:
        return False
    money = balance_columns(other_columns(table))
    shape = {column.moment for column in money} | {column.side for column in money}
    signed = "amount" not in signs and any(
        c.column.share(lambda cell: cell[0] in "-(") > 0.1 for c in money if c.moment == "closing"
    )
    has_account = "account" in fields or rank_as("account_name", account.written) == 0
    return (
        has_account and not dated and ({"debit", "credit"} <= shape or "opening" in shape or signed)
    )


def _is_receipts(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles.keys()
    if signs & {"invoice", "paid", "customer"}:
        return False
    if "receipts" in names or (fields & {"receipt", "movement_type"} and "orders" not in names):
        return True
    priced = find_fields(table.columns, ("unit_price", "order_date"))
    received = fields & {"received", "receipt_date", "receiver"}
    return (
        bool(received)
        and not priced
        and not names & {"orders", "lines"}
        and ("received" in fields or "amount" not in fields)
    )


def _is_orders(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles
    if signs & {"invoice", "paid", "customer"} or names & {"lines", "customers"}:
        return False
    if "orders" in names:
        return True
    number = fields.get("order_number")
    if number is None or number.filled < 0.9 * table.size:
        return False
    return bool(fields.keys() & {"order_date", "ordered", "buyer", "due"}) or (
        number is table.columns[0]
    )


def _is_prices(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    if signs & {"invoice", "paid", "customer", "quantity"} or "customers" in names:
        return False
    vendor = table.roles.keys() & {"vendor", "vendor_id"}
    return ("prices" in names and "lines" not in names) or (bool(vendor) and "date" not in signs)


def _is_staff(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles.keys()
    others = find_fields(table.columns, ("vendor_id", "vendor"))
    if signs & {"invoice", "customer", "entry"} or others or _has_transactions(signs):
        return False
    if ("staff" in names and "lines" not in names) or fields & {"staff_id", "joined", "personal"}:
        return (len(fields) > 1 and "amount" not in signs) or "personal" in fields
    if names & {"vendors", "customers"} or "amount" in signs:
        return False
    name = table.roles.get("name") or table.roles.get("last_name")
    if name is None or name.share(COMPANY.search) > 0.1:
        return False
    says_so = rank_as("name", name.written) == 0 and fields & set(DETAILS)
    return bool(says_so or (fields & {"left", "job", "user"} and fields & {*DETAILS, "left"}))


def _is_vendors(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles
    says_vendor = bool(fields.keys() & {"vendor_id", "vendor"})
    if signs & {"invoice", "paid", "entry", "amount", "quantity"}:
        return False
    if not says_vendor and ("customer" in signs or "customers" in names):
        return False
    key = next(fields[f] for f in ("vendor_id", "own_id", "vendor", "own_name") if f in fields)
    if key.distinct < 0.4 * key.filled or ("date" in signs and _has_money(table)):
        return False
    facts = fields.keys() & {*DETAILS, "status", "blocked", "active", "created", "terms"}
    if says_vendor or "vendors" in names:
        return bool(facts) or ("vendors" in names and not _has_money(table))
    name = fields.get("own_name")
    companies = name is not None and name.share(COMPANY.search) > 0.1
    return companies and bool(facts & {"iban", "bank_account", "tax_id"})


def _has_transactions(signs: set[str]) -> bool:
    return "amount" in signs and bool(signs & {"date", "paid"})


def _has_money(table: SourceTable) -> bool:
    money = re.compile(r"\D{0,4}[\d,. ]*\d[.,]\d\d\D{0,4}")
    return any(column.share(money.fullmatch) > 0.5 for column in other_columns(table))
