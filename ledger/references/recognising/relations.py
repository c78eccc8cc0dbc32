"""What a table's own headers leave open, and the values that it shares with the others settle."""

import re
from collections.abc import Mapping, Sequence

from ...columns.vocabulary import meanings
from ...store import Store
from ...table import Column, SourceTable
from .fields import TELLING, find_fields, is_worded
from .overlap import is_distinctive, most_listed
from .recognition import has_money, is_key, named, other_columns, with_fields

Taken = tuple[str, SourceTable]  # a kind, and the table with that kind's fields as its roles
BILLING = ("invoice", "paid", "customer")
LONG_NUMBER = re.compile(r"(\d\D*){7}")
WHOLE_ACCOUNT = re.compile(f"{TELLING['iban']}|{TELLING['bank_account']}")


def related(
    store: Store, taken: Mapping[SourceTable, Taken], rest: Sequence[SourceTable]
) -> dict[SourceTable, Taken]:
    """`taken` are the heads that their own headers made references, and `rest` the others."""
    found = dict(taken)
    payments = [head for head in rest if has_money(head)]
    bills = [head for head in payments if find_fields(head.columns, BILLING)]
    for head in rest:
        if bills and head not in bills and (orders := _as_orders(store, head, bills[0])):
            found[head] = ("orders", orders)
        elif payments and head not in payments and (listed := _as_list(store, head, payments[0])):
            found[head] = listed
    orders = {head: table for head, (kind, table) in found.items() if kind == "orders"}
    unpriced = [
        h for h, table in orders.items() if not table.roles.keys() & {"amount", "unit_price"}
    ]
    if len(unpriced) < len(orders):  # beside priced orders, bare quantities are what arrived
        for head in unpriced:
            if "orders" not in named(head) and "order_number" in orders[head].roles:
                found[head] = ("receipts", with_fields(head, "receipts"))
    return found


def with_listed_accounts(
    store: Store, table: SourceTable, lists: Sequence[SourceTable]
) -> SourceTable:
    """Beside a list of bank accounts, a column of them is known whatever its header."""
    cells = [
        _cells(listed, listed.roles[field])
        for listed in lists
        for field in ("bank_account", "iban")
        if field in listed.roles
    ]
    if not cells or "bank_account" in table.roles:
        return table
    taken = [column for role, column in table.roles.items() if role != "account"]
    free = [c for c in table.columns if c not in taken and c.share(LONG_NUMBER.search) > 0.5]
    shaped = (column for column in free if column.share(WHOLE_ACCOUNT.fullmatch) > 0.6)
    accounts = " UNION ALL ".join(cells)
    column = next(shaped, None) or most_listed(store, free, accounts, by_ending=True)
    if column is None:
        return table
    if table.roles.get("account") == column:
        table = table.without_roles("account")
    return table.guessing(bank_account=column)


def _as_orders(store: Store, head: SourceTable, bills: SourceTable) -> SourceTable | None:
    """A table of the order numbers that the bills cite, which names no bill itself."""
    if named(head) & {"lines", "history", "bank"} or find_fields(head.columns, BILLING):
        return None
    table = with_fields(head, "orders")
    number = table.roles.get("order_number")
    if number is None or number.filled < 0.9 * table.size:
        return None
    return table if most_listed(store, bills.columns, _cells(table, number)) else None


def _as_list(store: Store, head: SourceTable, payments: SourceTable) -> Taken | None:
    """A table with no money, and a row for each vendor or user of the payments."""
    if "customers" in named(head) or find_fields(head.columns, BILLING):
        return None
    for kind, roles in (("vendors", {"vendor", "vendor_id"}), ("staff", {"user", "approver"})):
        parties = [c for c in payments.columns if roles & meanings(c.written).keys()]
        table = with_fields(head, kind)
        keys = [
            column
            for column in head.columns
            if is_key(column) and (is_distinctive(column) or _is_bare_id(table, column))
            if most_listed(store, parties, _cells(head, column))
        ]
        if keys:
            free = (key for key in keys if key in other_columns(table))
            return kind, table.with_roles(**{_key_field(kind, key): key for key in free})
    return None


def _is_bare_id(table: SourceTable, column: Column) -> bool:
    return table.roles.get("own_id") == column and "status" in table.roles


def _key_field(kind: str, column: Column) -> str:
    if kind == "staff":
        return "user"
    return "vendor" if column.share(is_worded) > 0.5 else "vendor_id"


def _cells(table: SourceTable, column: Column) -> str:
    return f"SELECT {column.text} FROM {table.relation}"
