"""A column that says whether each amount is a debit or a credit, by the words in it."""

import re
from dataclasses import replace
from functools import cache

from ..cells.locales import plain
from ..table import Column, SourceTable
from .vocabulary import meanings, plain_words, words

SIGNS = {"+": 1, "+1": 1, "1": 1, "-": -1, "-1": -1}


@cache
def _sides() -> dict[str, int]:
    pairs = [pair.split("/") for pair in plain_words("sides")]
    return {debit: 1 for debit, _ in pairs} | {credit: -1 for _, credit in pairs}


def side_of(cell: str, journal: bool) -> int:
    """1 for a debit or money out, -1 for a credit, 0 for neither. A journal's debit is its plus."""
    text = plain(cell).strip(" .")
    return _sides().get(text) or SIGNS.get(text, 0) * (1 if journal else -1) or _of_a_method(text)


def _of_a_method(text: str) -> int:
    """As in `Transfer in` or `Card payment`. The credit of `Credit card` is no direction."""
    parts = text.split()
    ways = [part for part in parts if part not in plain_words("methods")]
    if len(parts) < 2 or len(ways) > 1:
        return 0
    if ways:
        return _sides().get(ways[0], 0) if len(ways[0]) > 1 else 0
    return int(any(_sides().get(part) == 1 for part in parts))


def find_direction(table: SourceTable) -> SourceTable:
    """With `side` and the meaning of its cells, if the amount has such a column."""
    roles = table.roles
    if "amount" not in roles:
        return table.without_roles("side")
    journal = "account" in roles
    busy = {column for role, column in roles.items() if role not in ("source", "status")}
    free = [column for column in table.columns if column.levels and column not in busy]
    for column in [roles["side"]] if "side" in roles else sorted(free, key=_is_named, reverse=True):
        sides = {cell: side for cell in column.levels if (side := side_of(cell, journal))}
        if "side" in roles or _is_direction(table, column, sides):
            table = replace(table, sides=sides, units=[c for c in table.units if c != column])
            if "side" in roles or "side" in meanings(column.header):
                return table.with_roles(side=column)
            return table.guessing(side=column)
    return table


def _is_named(column: Column) -> bool:
    """`Type` may head anything."""
    vague = words(column.header).split(" ")[-1] in ("type", "tipo", "direction")
    return "side" in meanings(column.header) and not vague


def _is_direction(table: SourceTable, column: Column, sides: dict[str, int]) -> bool:
    known = sum(column.levels[cell] for cell in sides) / sum(column.levels.values())
    both = len(set(sides.values())) == 2
    if _is_named(column):
        return known >= 0.5
    if "label" in table.roles or re.search("card|method|mode|tender|funding", words(column.header)):
        return False  # debit and credit are kinds of card too
    if any(cell in SIGNS for cell in sides):
        return both and known > 0.9 and {"+", "-"} == sides.keys()
    if any(len(cell) == 1 and cell.isascii() for cell in sides):
        # A lone C or D could as well be a cheque or a direct debit.
        letters = "/".join(sorted(map(plain, sides), key=lambda cell: -_sides().get(cell, 0)))
        beside = abs(table.columns.index(column) - table.columns.index(table.roles["amount"])) == 1
        usual = letters in ("d/c", "s/h", "d/h", "d/k")
        return both and known > 0.9 and (usual or (beside and not column.written))
    in_ledger_words = all(re.match("d[eé]b|cr[eé]d|[dc]r$", cell, re.I) for cell in sides)
    if not both:
        only_marks = not column.written and column.filled < table.size and -1 in sides.values()
        return known > 0.9 and in_ledger_words and (only_marks or "side" in meanings(column.header))
    signed = table.roles["amount"].share(lambda cell: "-" in cell or "(" in cell) > 0.05
    return known >= 0.7 and (in_ledger_words or not signed)
