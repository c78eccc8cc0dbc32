"""Dated amounts that are about something else: sales or salaries beside the payments."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..columns.vocabulary import words
from ..store import Store
from ..table import SourceTable
from .layouts import headers_of, same_layout, to_keep

JOURNAL, PAYMENTS, SALES, PAY = "a journal", "a list of payments", "a list of sales", "a payroll"
PLAN, STOCK, UNKNOWN = "a budget", "a list of stock or assets", "a table with no counterparty"
QUANTITIES = "a table of quantities"
NOT_MONEY = re.compile(r"(total )?(hours|days|miles|mileage|km|units|headcount)( worked)?")
CUSTOMER = re.compile(
    r"(name of |nom du |nom |nombre |code )?(customer|client|debtor|buyer|sold to|bill to|kunden?"
    r"|debitor|cliente|klant|debiteur|kund|klient|客户|得意先|顧客)( ?(name|no|nr|number|id|code))?"
)
# A subject, the headers that give it away, and the words in a file's name or title that do.
SIGNS = {
    PAY: (
        r".*(salary|salaries|wages?|gross pay|net pay|gehalt|salaire|salario|sueldo)( .*)?",
        r"payroll|salar(y|ies)|wages|payslips?|lohn|gehalt|paie|nomina",
    ),
    SALES: (
        r"(net |gross |total )?(sales|revenue)( amount| value)?",
        r"sales(?! tax)|revenues?|receivables?|debtors|ventes|ventas|verkauf|ausgangsrechnungen",
    ),
    PLAN: (r"(budget|forecast)(ed)?( amount| value)?", r"budgets?|forecasts?"),
    STOCK: (
        r".*(on hand|in stock|net book value|depreciation|useful life|reorder level).*",
        r"inventory|stock (list|count|take)|asset register|fixed assets",
    ),
}
SPENDING = r"pay(ment|able)s?|purchases?|spend\w*|expen\w+|bills|suppliers?|vendors?|cards?|bank"


def other_subjects(store: Store, tables: list[SourceTable]) -> dict[SourceTable, SourceTable]:
    """Payments in any layout are one population, so a second account or entity stays in."""
    tables = [table for table in tables if "amount" in table.values]
    if len(tables) < 2:
        return {}
    subjects = {table: _by_columns(table) for table in tables}
    plain = [table for table in tables if subjects[table] == PAYMENTS and not _by_name(table)]
    for table in tables:
        named = _by_name(table) if subjects[table] in (PAYMENTS, UNKNOWN) else None
        if named and not _shares_parties(store, table, plain):
            subjects[table] = named
    sizes: Counter[str] = Counter()
    for table, subject in subjects.items():
        sizes[subject] += table.size
    main = max(sizes, key=lambda subject: (subject in (JOURNAL, PAYMENTS), sizes[subject]))
    audited = [table for table in tables if subjects[table] == main]
    return {
        table: replace(table, excluded=f"{subject}, beside {main}", warnings=()).warned(
            f"Set aside {subject} of {table.size:,} rows. Audit it alone, or give {to_keep(table)}."
        )
        for table, subject in subjects.items()
        if subject != main
        # One month of a report may be too short or too empty to show what it is.
        if subject not in (JOURNAL, PAYMENTS, UNKNOWN)
        or not any(same_layout(table, other) for other in audited)
    }


def _by_columns(table: SourceTable) -> str:
    if table.journal:
        return JOURNAL
    roles = table.roles
    party = [words(roles[role].header) for role in ("vendor", "vendor_id") if role in roles]
    if any(CUSTOMER.fullmatch(header) for header in party):
        return SALES
    # A table that names its payees is about them, whatever else it holds.
    payees = party and roles.get("vendor") != roles.get("description")
    money = {words(roles[role].header) for role in ("amount", "debit") if role in roles}
    if not payees and any(CUSTOMER.fullmatch(header) for header in headers_of(table)):
        return SALES
    for subject, (headers, _) in SIGNS.items():
        if any(re.fullmatch(headers, h) for h in (money if payees else headers_of(table))):
            return subject
    if any(NOT_MONEY.fullmatch(header) for header in money):
        return QUANTITIES
    described = {"description", "account", "category", "invoice", "balance"} & roles.keys()
    return PAYMENTS if party or described or table.links else UNKNOWN


def _by_name(table: SourceTable) -> str | None:
    name = words(f"{Path(table.source.file).stem} {table.grid.sheet or ''} {table.title[:80]}")
    if table.grid.statement or "balance" in table.roles or re.search(rf"\b({SPENDING})\b", name):
        return None
    return next((s for s, (_, said) in SIGNS.items() if re.search(rf"\b({said})\b", name)), None)


def _shares_parties(store: Store, table: SourceTable, others: list[SourceTable]) -> bool:
    """The sales department's purchases are from the same vendors as everyone else's."""
    known = [f"SELECT lower(vendor) FROM {t.relation}" for t in others if "vendor" in t.values]
    if not known or "vendor" not in table.values:
        return False
    (share,) = store.row(
        f"""SELECT avg(coalesce(lower(vendor) IN ({" UNION ".join(known)}), false)::INTEGER)
        FROM {table.relation}"""
    )
    return share > 0.2
