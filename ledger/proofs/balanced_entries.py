"""Postings that balance are a journal, and that proves the amounts, their sides and the entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from ..cells.dates import is_date
from ..columns.shapes import holds_codes, written_as_money
from ..columns.vocabulary import meanings
from ..table import Column, SourceTable
from .excerpt import Excerpt
from .signings import Signing, directed, pairs, possible_sides, singles, unsigned

MOST_SIDE_VALUES = 6
NUMBERING_ROLES = {"entry", "id", "invoice"}
Groups = list[list[int]]


@dataclass(frozen=True)
class EntryProof:
    signing: Signing
    key: Column
    groups: Groups


def prove_by_entries(
    table: SourceTable, excerpt: Excerpt, named: Signing | None, fixed: bool
) -> EntryProof | None:
    """The first signing under which entries balance, with the finest key that makes them."""
    keys = _keys(table, excerpt)
    for signing in filter(None, [named]) if fixed else _signings(table, excerpt, named):
        for key, groups in keys.items():
            if key in signing.columns or not _balance(signing.amounts, groups):
                continue
            # One figure on every row balances by chance, if the sides are chosen to make it.
            if signing is named or len(set(map(abs, signing.amounts)) - {0}) > 2:
                return EntryProof(signing, key, groups)
    return None


def _keys(table: SourceTable, excerpt: Excerpt) -> dict[Column, Groups]:
    """The date, and the columns of numbers that could be an entry's; the finest first."""
    found = {
        column: groups
        for column in excerpt.cells
        if column == table.roles.get("date") or could_number_entries(column)
        if 2 <= len(groups := excerpt.groups(column)) <= 0.6 * excerpt.size
    }
    ranked = sorted(found, key=lambda c: (-len(found[c]), c == table.roles.get("date")))
    return {column: found[column] for column in ranked}


def could_number_entries(column: Column) -> bool:
    roles = meanings(column.header).keys()
    if roles and not roles & NUMBERING_ROLES:
        return False
    return holds_codes(column) and not written_as_money(column) and column.share(is_date) < 0.9


def _balance(amounts: list[int], groups: Groups) -> bool:
    allowed, balanced = len(groups) // 5, 0
    for rows in groups:
        if sum(amounts[row] for row in rows):
            allowed -= 1
            if allowed < 0:
                return False
        else:
            balanced += any(amounts[row] for row in rows)
    return balanced >= max(2, len(groups) / 2)


def _signings(table: SourceTable, excerpt: Excerpt, named: Signing | None) -> Iterator[Signing]:
    if named:
        yield named
    yield from pairs(table, excerpt)
    yield from singles(excerpt)
    for side in possible_sides(table, excerpt):
        first, *others = dict.fromkeys(cell or "" for cell in excerpt.cells[side])
        if len(others) >= MOST_SIDE_VALUES or excerpt.size < 4 * len(others) + 2:
            continue
        for amount in unsigned(excerpt)[:3]:
            for size in range(1, len(others) + 1) if amount != side else ():
                for credits in combinations(others, size):
                    sides = dict.fromkeys([first, *others], 1) | dict.fromkeys(credits, -1)
                    yield directed(excerpt, amount, side, sides)


def differs_within(excerpt: Excerpt, column: Column, proof: EntryProof, share: float = 0.5) -> bool:
    """Whether more than this share of the entries have several values in a column."""
    cells = excerpt.cells.get(column, [None] * excerpt.size)
    entries = [rows for rows in proof.groups if len(rows) > 1]
    return sum(len({cells[row] for row in rows}) > 1 for rows in entries) > share * len(entries)


def account_columns(table: SourceTable, excerpt: Excerpt, proof: EntryProof) -> list[Column]:
    """Columns that are always filled and differ within an entry, codes before names."""
    entries = [rows for rows in proof.groups if len(rows) > 1]
    busy = {*table.roles.values(), *proof.signing.columns, proof.key}

    def fits(column: Column) -> bool:
        cells = excerpt.cells[column]
        numbers_lines = all((cells[rows[0]] or "").strip("0") in ("", "1") for rows in entries)
        numbers_lines = numbers_lines and len((cells[0] or "").lstrip("0")) < 3
        return (
            sum(map(bool, cells)) > 0.9 * excerpt.size
            and len(set(cells)) < excerpt.size
            and differs_within(excerpt, column, proof, 0.8)
            and not numbers_lines
            and not written_as_money(column)
        )

    found = [column for column in excerpt.cells if column not in busy and fits(column)]
    if not found and (described := table.roles.get("description")) and fits(described):
        return [described]  # a day book's particulars
    return sorted(found, key=lambda column: not holds_codes(column))
