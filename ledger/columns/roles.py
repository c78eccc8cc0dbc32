"""Roles: what each column is, from its header and its values together."""

import re
from collections.abc import Mapping
from dataclasses import replace
from statistics import mean

from ..cells.amounts import currency_in
from ..cells.dates import PLACEHOLDER, is_date
from ..source import ReadError, ReadOptions
from ..table import MONEY_ROLES, Column, SourceTable
from .dependent_roles import currency_basis, settle_money, settle_names
from .directions import find_direction
from .shapes import (
    FITS,
    holds_codes,
    holds_day_numbers,
    holds_names,
    holds_numbers,
    holds_outcomes,
    is_constant,
    is_proper,
    matches,
    written_as_money,
)
from .vocabulary import REPEATING, known_roles, meanings, words

ROLES = (
    *("date", "amount", "debit", "credit", "currency", "vendor", "vendor_id", "bank_account"),
    *("address", "category", "account", "account_type", "description", "invoice", "entry"),
    *("source", "user", "approver", "posted_at", "unit", "quantity", "unit_price", "id", "text"),
    *("label", "link", "matching", "original_currency"),
    *("balance", "side", "status", "contra"),
)


def assign_roles(table: SourceTable, options: ReadOptions) -> SourceTable:
    mapping, credit_marks = _split_credit_marks(options.roles)
    chosen = _chosen_by_user(table, mapping)
    table = table.with_roles(
        **{r: columns[0] for r, columns in chosen.items() if r not in REPEATING}
    )
    table = replace(table, basis=dict.fromkeys(chosen, "given"))
    barred = {role for role, headers in options.roles.items() if not any(headers)}
    if {"amount", "side"} & chosen.keys() and "debit" not in chosen and "credit" not in chosen:
        barred |= {"debit", "credit"}
    if "account" in chosen:
        barred.add("account_name")
    taken = {column for columns in chosen.values() for column in columns}
    if options.each:  # a group's "Company" is no vendor
        taken.update(_chosen_by_user(table, {"entity": [options.each]}).get("entity", []))
    table = _assign_proposed(table, options.proposed.get(table.source.file, {}), taken, barred)
    table = _assign_by_header(table, taken | set(table.roles.values()), barred)
    table = _assign_by_values(table, taken | set(table.roles.values()), barred)
    table = settle_money(table, set(chosen))
    table = settle_names(table, set(chosen))
    table = replace(table, units=chosen["unit"]) if "unit" in chosen else _with_units(table, barred)
    table = replace(table, links=chosen.get("link") or _repeating(table, "link", barred))
    if credit_marks and "side" in chosen and "amount" in table.roles:
        cells = chosen["side"][0].levels
        return replace(table, sides={cell: -1 if cell in credit_marks else 1 for cell in cells})
    return table if "side" in barred else find_direction(table)


def _assign_proposed(
    table: SourceTable, proposed: Mapping[str, str], taken: set[Column], barred: set[str]
) -> SourceTable:
    """A model's proposal counts for as much as a header: the values must still fit it."""
    free = {column.header: column for column in table.columns if column not in taken}
    for role, header in proposed.items():
        is_open = role in ROLES and role not in (*REPEATING, *barred, *table.roles)
        if is_open and header in free and FITS.get(role, bool)(free[header]):
            table = table.with_roles(**{role: free.pop(header)})
            unsettled = table.unsettled | ({role} & {"debit", "credit"})
            table = replace(table, basis={**table.basis, role: "model"}, unsettled=unsettled)
    return table


def _split_credit_marks(roles: Mapping[str, list[str]]) -> tuple[dict[str, list[str]], list[str]]:
    """`side=Kind=R,V` names a column, and the values in it that mark a credit."""
    header, found, marks = "".join(roles.get("side", [])[:1]).partition("=")
    if not found:
        return dict(roles), []
    return {**roles, "side": [header]}, [mark.strip() for mark in marks.split(",")]


def _chosen_by_user(
    table: SourceTable, mapping: Mapping[str, list[str]]
) -> dict[str, list[Column]]:
    by_header = {words(name): c for c in table.columns for name in (c.written, c.header)}
    by_header |= {c.header.casefold(): c for c in table.columns}
    chosen: dict[str, list[Column]] = {}
    for role, headers in mapping.items():
        found = [
            by_header.get(h.strip().casefold()) or by_header.get(words(h)) for h in headers if h
        ]
        if columns := [column for column in found if column]:
            chosen[role] = columns
    return chosen


def check_mapping(tables: list[SourceTable], options: ReadOptions) -> None:
    """Files may differ in their headers, but each mapped column must be in one of them."""
    headers = list(dict.fromkeys(c.header for table in tables for c in table.columns))
    known = {form for header in headers for form in (header.casefold(), words(header))}
    for role, wanted in _split_credit_marks(options.roles)[0].items():
        if role not in ROLES:
            raise ReadError(f"--map: there is no role '{role}'; the roles are {', '.join(ROLES)}")
        for header in filter(None, wanted):
            if not known & {header.strip().casefold(), words(header)}:
                raise ReadError(
                    f"--map {role}: there is no column '{header}'; the columns are "
                    + ", ".join(headers[:40])
                )


def _assign_by_header(table: SourceTable, taken: set[Column], barred: set[str]) -> SourceTable:
    order = known_roles()
    fullest = max((column.filled for column in table.columns), default=0)
    claims = sorted(
        (
            # A mostly empty column yields to any fuller one, but for the two sides of a journal.
            role not in ("debit", "credit") and column.filled < fullest / 4,
            role in MONEY_ROLES and column.share(matches(r"\D*[0.,]*\D*")) == 1,
            role in ("date", "posted_at") and column.share(PLACEHOLDER.fullmatch) > 0.2,
            role in ("vendor", "bank_account") and is_constant(column),  # the holder's
            rank,
            role in MONEY_ROLES and currency_basis(column) == "foreign",
            role in MONEY_ROLES and len({*map(currency_in, column.sample)} - {None}) > 1,
            order.index(role),
            place,
        )
        for place, column in enumerate(table.columns)
        for role, rank in meanings(column.header).items()
        if column.filled and role not in REPEATING and role not in barred
    )
    taken, roles = set(taken), dict(table.roles)
    for *_, role_place, place in claims:
        role, column = order[role_place], table.columns[place]
        if role == "side":
            continue  # it depends on the amount, and is found after it
        if role not in roles and column not in taken and FITS.get(role, bool)(column):
            roles[role] = column
            taken.add(column)
    if "date" not in roles and "posted_at" in roles and "date" not in barred:
        roles["date"] = roles.pop("posted_at")
    return replace(table, roles=roles)


def _assign_by_values(table: SourceTable, taken: set[Column], barred: set[str]) -> SourceTable:
    """Where no header says so: the column of dates, of money, of names, of outcomes."""
    roles = dict(table.roles)
    guessed: dict[str, Column] = {}
    headless = not any(column.written for column in table.columns)
    free = [c for c in table.leading_columns if c not in taken and c.filled >= table.size / 4 > 0]

    def take(role: str, columns: list[Column]) -> None:
        if role not in roles and role not in barred and columns:
            roles[role] = guessed[role] = columns[0]
            free.remove(columns[0])

    if "date" not in roles:
        take("date", [c for c in free if c.share(is_date) > 0.8])
    if MONEY_ROLES & roles.keys():
        unnamed = [c for c in table.columns[:2] if c in free and not meanings(c.header)]
        take("date", [column for column in unnamed if holds_day_numbers(column)])
    if not MONEY_ROLES & (roles.keys() | barred) and ("date" in roles or headless):
        take("amount", _likely_amounts(roles, free, headless))
    if "label" not in roles:
        worded = matches("fraud|scam|spam|ham|smish.*")
        take("label", [c for c in free if c.share(worded) and holds_outcomes(c)])
    texts = sorted((c for c in free if holds_names(c)), key=lambda c: -c.distinct)
    if "amount" not in roles and "debit" not in roles:
        take("text", [c for c in texts if mean(map(len, c.sample)) > 25 and not holds_codes(c)])
    return table.guessing(None, **guessed)


def _likely_amounts(
    roles: Mapping[str, Column], free: list[Column], headless: bool
) -> list[Column]:
    """Columns written as money or, failing that, the last whole numbers beside a date and name."""
    numbers = [c for c in free if holds_numbers(c) and not meanings(c.header)]
    numbers = [column for column in numbers if column.share(is_date) < 0.9]
    fullest = max((column.filled for column in numbers), default=0)

    def likeliest(columns: list[Column]) -> list[Column]:
        return sorted(columns, key=lambda c: (0 < len(c.levels) < 3, c.filled < 0.8 * fullest))

    if money := [column for column in numbers if written_as_money(column)]:
        return likeliest(money)
    named = {"vendor", "description"} & roles.keys() or any(c.share(is_proper) > 0.7 for c in free)
    if "date" in roles and (headless or named):
        return likeliest(numbers[::-1])
    return numbers if headless and len(numbers) == 1 else []


def _repeating(table: SourceTable, role: str, barred: set[str]) -> list[Column]:
    used = {column for name, column in table.roles.items() if name not in ("vendor_id", "address")}
    return [
        column
        for column in table.columns
        if role in meanings(column.header) and role not in barred
        if column.filled and column not in used and FITS.get(role, bool)(column)
    ]


def _with_units(table: SourceTable, barred: set[str]) -> SourceTable:
    """Narrowest first. A code and its name are one unit, and the narrowest keeps both."""
    pairs: dict[str, list[Column]] = {}
    for column in _repeating(table, "unit", barred):
        stem = re.sub(" (code|id|number|name|description)$", "", words(column.header))
        pairs.setdefault(stem, []).append(column)
    units = [sorted(pair, key=lambda column: not holds_codes(column)) for pair in pairs.values()]
    units.sort(key=lambda pair: (-pair[0].distinct, pair[0].header))
    if units and len(units[0]) > 1:
        table = table.with_roles(unit_name=units[0].pop())
    return replace(table, units=[pair[-1] for pair in units])
