"""Two amounts that agree on the rows of one currency, and on no others, are foreign and home."""

from dataclasses import replace

from ..cells.amounts import currency_in
from ..columns.dependent_roles import currency_basis
from ..columns.shapes import holds_currencies
from ..table import Column, SourceTable
from .excerpt import Excerpt
from .signings import Signing, as_named, pairs, singles


def take_home_currency(table: SourceTable, excerpt: Excerpt, fixed: bool) -> SourceTable:
    """With the amounts that can be added up. `fixed` keeps the amounts that the table has."""
    named = as_named(table, excerpt)
    if named is None:
        return table
    stated = table.roles.get("currency")
    for codes in excerpt.cells:
        if not holds_currencies(codes) or (stated and stated != codes and len(stated.levels) > 1):
            continue
        for other in singles(excerpt) if "amount" in named.roles else pairs(table, excerpt):
            if other.columns & named.columns or table.roles.get("balance") in other.columns:
                continue
            if _is_filled_with(excerpt, codes, other) and not _is_home(other, None):
                return _as_original(table, codes)
            if home := _currency_where_equal(excerpt, codes, named, other):
                return _choose(table, codes, home, (named, other), fixed)
    return table


def _is_filled_with(excerpt: Excerpt, codes: Column, other: Signing) -> bool:
    """Many banks give the foreign amount and its currency only where there is one."""
    filled = [bool(cell) for cell in excerpt.cells[codes]]
    return any(filled) and not all(filled) and filled == [bool(a) for a in other.amounts]


def _currency_where_equal(excerpt: Excerpt, codes: Column, a: Signing, b: Signing) -> str | None:
    rows = [row for row in zip(excerpt.cells[codes], a.amounts, b.amounts, strict=True) if all(row)]
    equal = {code for code, first, second in rows if abs(first) == abs(second)}
    unequal = {code for code, first, second in rows if abs(first) != abs(second)}
    return equal.pop() if len(equal) == 1 and unequal and not equal & unequal else None


def _is_home(signing: Signing, home: str | None) -> bool:
    return any(
        currency_basis(column) == "own" or (home and currency_in(column.header) == home)
        for column in signing.columns
    )


def _is_foreign(signing: Signing) -> bool:
    return any(currency_basis(column) == "foreign" for column in signing.columns)


def _choose(
    table: SourceTable, codes: Column, home: str, both: tuple[Signing, Signing], fixed: bool
) -> SourceTable:
    """The arithmetic is the same either way round, so headers or the layout say which is which."""
    named, other = both

    def distance(signing: Signing) -> int:
        return min(
            abs(table.columns.index(c) - table.columns.index(codes)) for c in signing.columns
        )

    told = [s for s, rest in (both, both[::-1]) if _is_home(s, home) or _is_foreign(rest)]
    if not told and table.basis.get("balance") == "proved":
        told = [named]
    chosen = told[0] if told else max(both, key=distance)
    if chosen is other and fixed:
        return table
    foreign = named if chosen is other else other
    table = replace(_as_original(table, codes), currency=home.upper()).with_roles(**chosen.roles)
    if told or fixed:
        proof = (
            f"{chosen.wording} is in {home}, and equals {foreign.wording} on the rows in {home}."
        )
        return table.proving(proof, *chosen.roles)
    doubt = f"{chosen.wording} is taken for the amount in {home}, not {foreign.wording}."
    return table.guessing(f"{doubt} If that is wrong, give --map amount=COLUMN.", **chosen.roles)


def _as_original(table: SourceTable, codes: Column) -> SourceTable:
    if table.roles.get("currency") == codes:
        table = table.without_roles("currency")
    return table.with_roles(original_currency=codes)
