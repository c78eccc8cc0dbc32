"""Say which reference table a grid is, if any. Its name settles what its columns leave open."""

import re
from dataclasses import replace
from pathlib import Path

from ...cells.amounts import is_number
from ...cells.dates import is_date
from ...columns.vocabulary import meanings, words
from ...source import ReadError
from ...table import MONEY_ROLES, Column, SourceTable
from .balance_columns import balance_columns
from .fields import find_fields, is_worded
from .kinds import DETAILS, FORMS
from .vocabulary import names_in, rank_as

SIGNS = ("invoice", "invoice_date", "paid", "entry", "customer", "amount", "quantity")
CENTS = re.compile(r"\d[.,]\d\d\D*$")
# Of the dates and sums in a list, which describe a record and not a transaction.
UPKEEP = re.compile(
    r"\b(last|first|updat|modif|chang|review|expir|birth|limit|ytd|geandert|letzte)"
)
# A date in a list of orders or receipts that is not the row's own.
OTHER_DAY = re.compile(r"due|expect|need|eta|ship|deliver|liefer|livr|invoice|bill|paid|clos|last")
COMPANY = re.compile(r"(?i)\b(ltd|limited|inc|llc|llp|plc|corp|co|gmbh|ag|kg|sa|sas|sarl|bv|srl)\b")


def named(table: SourceTable) -> set[str]:
    """What its sheet, else its file, else its title calls it."""
    texts = (table.grid.sheet or "", Path(table.source.file).stem, table.title)
    return next(filter(None, map(names_in, texts)), set())


def recognise(table: SourceTable) -> str | None:
    signs, names = set(find_fields(table.columns, SIGNS)), named(table)
    if names in ({"orders"}, {"receipts"}) and find_fields(table.columns, ("order_number",)):
        signs -= {"invoice", "invoice_date", "paid"}  # it may say how each was billed
    if "invoice" in signs and signs & {"paid", "invoice_date"}:
        return None
    if "amount" in signs and names.isdisjoint(FORMS) and _is_plain_spending(table):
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


def _is_plain_spending(table: SourceTable) -> bool:
    """A quick way out for most files."""
    if not find_fields(table.columns, ("date", "paid")):
        return False
    return not find_fields(table.columns, ("order_number", "personal"), loosely=True)


def with_fields(table: SourceTable, kind: str, told: bool = False) -> SourceTable:
    """With the fields of that kind of table as its roles."""
    fields = find_fields(table.columns, FORMS[kind].fields, loosely=True)
    if "contact" in fields and not fields.keys() & {"vendor", "own_name"}:
        fields["own_name"] = fields.pop("contact")
    account = fields.get("bank_account")
    unnumbered = kind == "vendors" and not fields.keys() & {"vendor_id", "own_id", "bank_code"}
    if account and unnumbered and rank_as("own_id", account.written) is not None:
        fields["own_id"] = fields.pop("bank_account")  # the vendor's account in the ledger
    free = [column for column in table.columns if column not in fields.values()]
    name = {"vendors": "own_name", "staff": "name", "trial_balance": "account_name"}.get(kind)
    has_name = {"vendor", "own_name", "name", "last_name", "account_name"} & fields.keys()
    if name and not has_name and (told or kind in named(table)):
        worded = [c for c in free if c.share(is_worded) > 0.7 and is_key(c)]
        if worded:
            fields[name] = worded[0]
    days = [c for c in free if c.share(is_date) > 0.5 and not OTHER_DAY.search(words(c.written))]
    dated = fields.keys() & {"date", "order_date", "receipt_date", "created"}
    if kind in ("orders", "receipts") and not dated and len(days) == 1:
        fields["date"] = days[0]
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


def is_key(column: Column) -> bool:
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
    if find_fields(table.columns, ("unit_price", "order_date")) or names & {"orders", "lines"}:
        return False
    dated = "receipt_date" in fields and "date" not in fields
    return dated or bool(fields & {"received", "receiver"})


def _is_orders(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles
    if signs & {"invoice", "paid", "customer"} or "customers" in names:
        return False
    if "orders" in names and "lines" not in names:
        return True
    number = fields.get("order_number")
    if number is None or number.filled < 0.9 * table.size:
        return False
    if "order_date" in fields and "date" not in fields:
        return True
    return "lines" not in names and (
        bool(fields.keys() & {"order_date", "ordered", "buyer", "due"})
        or number is table.columns[0]
    )


def _is_prices(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    if signs & {"invoice", "paid", "customer", "quantity"} or "customers" in names:
        return False
    return not _has_business_dates(table) or ("prices" in names and "lines" not in names)


def _is_staff(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles.keys()
    if signs & {"invoice", "customer", "entry"}:
        return False
    if _names_vendor(table):  # as staff are numbered for their expenses
        number = table.roles.get("staff_id")
        all_staff = names == {"staff"} or (number is not None and number.filled == table.size)
        if not all_staff or find_fields(table.columns, ("vendor",)):
            return False
    if "personal" in fields and fields & {"staff_id", "name", "last_name"}:
        return True
    if "amount" in signs or _has_transactions(table):
        return False
    if "staff" in names or fields & {"staff_id", "joined"}:
        return len(fields) > 1
    if names & {"vendors", "customers"}:
        return False
    name = table.roles.get("name") or table.roles.get("last_name")
    if name is None or name.share(COMPANY.search) > 0.1:
        return False
    if fields & {"left", "job", "user"}:
        return bool(fields & {*DETAILS, "left"})
    if rank_as("name", name.written) == 0:
        return bool(fields & set(DETAILS))
    # People with bank accounts: in doubt, the reading that masks them.
    of_business = "tax_id" in fields or any(c.share(COMPANY.search) > 0.1 for c in table.columns)
    return bool(fields & {"iban", "bank_account"}) and not of_business


def _is_vendors(table: SourceTable, signs: set[str], names: set[str]) -> bool:
    fields = table.roles
    if signs & {"invoice", "paid", "entry", "quantity"} or _has_transactions(table):
        return False
    if "amount" in signs and ("vendors" not in names or "lines" in names):
        return False
    if not _names_vendor(table) and ("customer" in signs or "customers" in names):
        return False
    key = next(fields[f] for f in ("vendor_id", "own_id", "vendor", "own_name") if f in fields)
    if key.distinct < 0.4 * key.filled:
        return False
    facts = fields.keys() & {*DETAILS, "status", "blocked", "active", "created", "terms"}
    if _names_vendor(table) or "vendors" in names:
        return bool(facts) or ("vendors" in names and not has_money(table))
    name = fields.get("own_name")
    companies = name is not None and name.share(COMPANY.search) > 0.1
    return companies and bool(facts & {"iban", "bank_account", "tax_id", "blocked"})


def _names_vendor(table: SourceTable) -> bool:
    return bool(find_fields(table.columns, ("vendor_id", "vendor"), loosely=True))


def _has_transactions(table: SourceTable) -> bool:
    """Taking transactions for a list would drop them from the audit, so any sign of them counts."""
    return _has_business_dates(table) and has_money(table)


def _has_business_dates(table: SourceTable) -> bool:
    dated = (c for c in other_columns(table) if c.share(is_date) > 0.5)
    return any(not UPKEEP.search(words(column.written)) for column in dated)


def has_money(table: SourceTable) -> bool:
    return any(
        MONEY_ROLES & meanings(column.written).keys() or column.share(CENTS.search) > 0.5
        for column in other_columns(table)
        if column.share(is_number) > 0.5 and not UPKEEP.search(words(column.written))
    )
