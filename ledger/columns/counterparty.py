"""Find the other party from the values, where no header settles it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from ..cells.dates import is_date
from ..cells.locales import plain
from ..store import Store, quote_text
from ..table import Column, SourceTable
from .shapes import holds_currencies, is_constant, is_proper
from .vocabulary import meanings, plain_words

REFERENCE_ROLES = {"invoice", "id", "source"}  # some banks put the name under such a header
NAMING_ROLES = {"vendor", "payer", "description", "text", *REFERENCE_ROLES}


@dataclass(frozen=True)
class _Likeness:
    """How much a column's values look like the names of businesses."""

    column: Column
    score: float
    firms: float  # the share with a legal form
    proper: float  # the share written as a name is
    words: frozenset[str]

    def repeats(self, other: "_Likeness") -> bool:
        return len(self.words & other.words) > 0.7 * min(len(self.words), len(other.words))


def find_counterparty(store: Store, table: SourceTable) -> SourceTable:
    if table.journal or not table.size or not {"amount", "date"} <= table.values:
        return table
    roles = table.roles
    if "vendor" in roles and not _names_nobody(table):
        return _with_payers(store, table)
    if "vendor_id" in roles:
        return table
    statement = _is_statement(store, table)
    found = sorted(
        (like for column in _candidates(table) if (like := _likeness(table, column)).score),
        key=lambda like: -like.score,
    )
    found = [like for like in found if _could_be(table, like, statement)]
    if not found:
        return table
    best, *rest = found
    headed = bool(meanings(best.column.header))
    evident = headed or (statement and best.proper > 0.3) or best.firms > 0.2
    close = any(like.score > 0.7 * best.score and not like.repeats(best) for like in rest)
    doubt = None
    if close or not (evident or _no_header_is_known(table)):
        doubt = (
            f"No header says who was paid, so '{best.column.header}' was used. "
            "Correct it with --map vendor=COLUMN."
        )
    table = table.without_roles(*(r for r in REFERENCE_ROLES if roles.get(r) == best.column))
    values = {"vendor": best.column.text}
    if best.column == roles.get("description"):
        values["vendor"] = "description"
    return _with_payers(store, table.guessing(doubt, vendor=best.column).with_values(values))


def _names_nobody(table: SourceTable) -> bool:
    """On a statement, `Name` may be its holder's, and `Recipient` an account's number."""
    vendor = table.roles["vendor"]
    if "balance" not in table.roles or table.basis.get("vendor") in ("given", "model"):
        return False
    vague = meanings(vendor.header).get("vendor", 0) > 1
    return (vague and is_constant(vendor)) or not vendor.share(_name_in)


def _is_statement(store: Store, table: SourceTable) -> bool:
    if {"balance", "debit", "side", "sign", "category", "posted_at"} & table.roles.keys():
        return True
    if any("card" in column.header.lower() for column in table.columns):
        return True
    return bool(store.row(f"SELECT avg((amount < 0)::INTEGER) > 0.5 FROM {table.relation}")[0])


def _no_header_is_known(table: SourceTable) -> bool:
    return table.basis.get("date") == "values"


def _candidates(table: SourceTable) -> list[Column]:
    busy = {c for role, c in table.roles.items() if role not in NAMING_ROLES}
    return [
        column
        for column in table.leading_columns
        if column.type == "VARCHAR" and column.sample and not holds_currencies(column)
        if column not in (*busy, *table.units, *table.links)
        if not meanings(column.header) or NAMING_ROLES & meanings(column.header).keys()
    ]


def _could_be(table: SourceTable, like: _Likeness, statement: bool) -> bool:
    """On a bank or card statement, the description is often all that names the other party."""
    if like.firms > 0.2:
        return True
    if REFERENCE_ROLES & meanings(like.column.header).keys():
        kinds = "source" in meanings(like.column.header) and "description" in table.roles
        return statement and like.proper > 0.7 and len(like.words) > 8 and not kinds
    if meanings(like.column.header):
        return statement or (like.proper > 0.7 and "account" not in table.roles)
    if "label" in table.roles or table.links:
        return statement and like.proper > 0.3
    return statement or like.proper > 0.3 or _no_header_is_known(table)


def _likeness(table: SourceTable, column: Column) -> _Likeness:
    names = {cell: name for cell in column.sample if (name := _name_in(cell))}
    named = column.share(names.__contains__)
    firms = column.share(lambda cell: _has_legal_form(names.get(cell, ())))
    proper = column.share(is_proper)
    variety = min(len(set(names.values())), 6) / min(len(column.sample), 6)
    if len(set(names.values())) == 1 and len(column.sample) > 3:
        variety /= 4  # the account's own name, or a fixed phrase with a number
    plainly = 1 - column.share(lambda cell: re.search(r"\d", cell)) / 4
    filled = min(1, column.filled / table.size)
    score = named * variety * filled * plainly * (1 + proper + firms)
    if column == table.roles.get("description"):
        score = 1.2 * score + 0.01  # the last resort, even if it names nobody
    elif score < 0.3:
        score = 0
    return _Likeness(column, score, firms, proper, frozenset(chain(*names.values())))


def _name_in(cell: str) -> tuple[str, ...]:
    """Its words, but for codes and those that say how the money moved."""
    if "@" in cell or is_date(cell):
        return ()
    parts = re.findall(r"[^\W_]+", plain(cell[:200]).replace(".", ""))
    name = tuple(p for p in parts if p.isalpha() and p not in plain_words("methods"))
    letters = "".join(name)
    return name if len(letters) > (2 if letters.isascii() else 1) else ()


def _has_legal_form(name: tuple[str, ...]) -> bool:
    return len(name) > 1 and not plain_words("legal_forms").isdisjoint([name[0], name[-1]])


def _shares_a_holder(column: Column, vendor: Column) -> bool:
    """Whether one name fills most of a column, and stands for the vendor on its other rows."""
    [(name, uses)] = Counter(column.sample).most_common(1)
    return len(column.sample) / 2 < uses < len(column.sample) and name in vendor.sample


def _with_payers(store: Store, table: SourceTable) -> SourceTable:
    """Where the payee is missing or is the account's holder, the other party is the payer."""
    vendor = table.roles["vendor"]
    partners = (c for c in _candidates(table) if c != vendor and _shares_a_holder(c, vendor))
    if not (partner := table.roles.get("payer") or next(partners, None)):
        return table
    payee, payer = vendor.text, partner.text
    holders = store.rows(
        f"""SELECT name FROM (SELECT unnest(list_distinct([{payee}, {payer}])) AS name
            FROM {table.relation})
        GROUP BY name HAVING count(*) >= 0.95 * {table.size} AND count(*) > 2"""
    )
    if len(holders) > 1 or not (holders or "payer" in table.roles):
        return table
    holder = quote_text(holders[0][0] if holders else None)
    other = f"coalesce(nullif({payee}, {holder}), nullif({payer}, {holder}), {payee})"
    return table.with_values({"vendor": other})
