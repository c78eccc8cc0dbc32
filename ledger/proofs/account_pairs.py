"""Find the two accounts of a journal that has one entry on each row, where no header names them."""

from itertools import combinations

from ..columns.shapes import holds_currencies, holds_names, matches
from ..columns.vocabulary import meanings
from ..table import Column, SourceTable
from .excerpt import Excerpt


def take_two_accounts(table: SourceTable, excerpt: Excerpt) -> SourceTable:
    if {"account", "debit", "balance", "side", "label"} & table.roles.keys() or excerpt.size < 4:
        return table
    roles = _with_equal_amounts(table, excerpt) or _from_one_chart(table, excerpt)
    if not roles:
        return table
    freed = [role for role, column in table.roles.items() if column in roles.values()]
    if "debit" in roles:
        freed.append("amount")
    table = table.without_roles(*freed)
    return table.guessing(
        f"'{roles['account'].header}' is taken for the account debited, and "
        f"'{roles['contra'].header}' for the one credited. If not, give --map account=COLUMN "
        "and --map contra=COLUMN, or --map contra= if it is no journal.",
        **roles,
    )


def _with_equal_amounts(table: SourceTable, excerpt: Excerpt) -> dict[str, Column]:
    """Two like runs of columns, each with an account and then an amount, whose totals agree."""
    unnamed = [c for c in table.columns if c in excerpt.cells and not meanings(c.header)]
    for debit, credit in combinations([c for c in unnamed if c in excerpt.figures], 2):
        debits, credits = ([f or 0 for f in excerpt.figures[c]] for c in (debit, credit))
        equal = sum(a == b > 0 for a, b in zip(debits, credits, strict=True))
        if sum(debits) != sum(credits) or equal < excerpt.size / 2 or len(set(debits)) < 3:
            continue
        first, second = unnamed.index(debit), unnamed.index(credit)
        width = second - first
        if first < width - 1:
            continue
        before = [
            *zip(unnamed[first - width + 1 : first], unnamed[first + 1 : second], strict=True)
        ]
        if any(
            _shape(a) != _shape(b) for a, b in before if min(a.filled, b.filled) > table.size / 2
        ):
            continue
        for account, contra in before:
            alike = all(map(_holds_numbers_of_accounts, (account, contra))) or (
                width > 2
                and all(holds_names(c) and c.distinct < 0.7 * c.filled for c in (account, contra))
            )
            if alike and _never_the_same(excerpt, account, contra):
                return {"account": account, "contra": contra, "debit": debit, "credit": credit}
    return {}


def _from_one_chart(table: SourceTable, excerpt: Excerpt) -> dict[str, Column]:
    """Neighbouring columns of codes, where one code is now on this side and now on that."""
    if "amount" not in table.roles:
        return {}
    codes = [
        column
        for column in excerpt.cells
        if not meanings(column.header) and column not in table.roles.values()
        if _holds_numbers_of_accounts(column) and column.distinct < 0.7 * column.filled
    ]
    for account, contra in combinations(codes, 2):
        shared = set(excerpt.cells[account]) & set(excerpt.cells[contra]) - {None}
        near = table.columns.index(contra) - table.columns.index(account) < 3
        if near and shared and _never_the_same(excerpt, account, contra):
            return {"account": account, "contra": contra}
    return {}


def _shape(column: Column) -> tuple[bool, bool]:
    return holds_names(column), holds_currencies(column)


def _holds_numbers_of_accounts(column: Column) -> bool:
    return column.share(matches(r"[1-9]\d{2,7}")) == 1


def _never_the_same(excerpt: Excerpt, account: Column, contra: Column) -> bool:
    rows = [
        row for row in zip(excerpt.cells[account], excerpt.cells[contra], strict=True) if all(row)
    ]
    return len(rows) >= excerpt.size / 2 and sum(a == b for a, b in rows) <= len(rows) // 20
