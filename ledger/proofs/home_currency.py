"""Two amounts that agree on the rows of one currency, and on no others, are foreign and home."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ..cells.amounts import currency_in
from ..columns.dependent_roles import currency_basis
from ..columns.shapes import holds_currencies
from ..columns.vocabulary import meanings, words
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
        for other in (*pairs(table, excerpt), *singles(excerpt)):
            if other.columns & named.columns or table.roles.get("balance") in other.columns:
                continue
            if _is_filled_with(excerpt, codes, other) and not _is_home(other, None):
                return _as_original(table, codes)
            home = _currency_where_blank(excerpt, codes, other)
            if home and not _is_home(other, home) and _is_an_amount(other):
                return replace(_as_original(table, codes), currency=home.upper())
            if not fixed and (joined := _join_home_amounts(table, excerpt, codes, (named, other))):
                return joined
            if (home := _currency_where_equal(excerpt, codes, named, other)) is not None:
                return _choose(table, codes, home, (named, other), fixed)
            if _is_an_amount(other) and _has_a_rate_for_each(excerpt, codes, named, other):
                return _choose(table, codes, "", (named, other), fixed)
        if _shares_one_balance(table, excerpt, codes, named):
            return _as_original(table, codes)
    return table


def _is_an_amount(signing: Signing) -> bool:
    """By its header, and no gross or net one, which a tax would keep in proportion too."""
    column = signing.roles.get("amount")
    return column is not None and (
        _is_foreign(signing) or meanings(column.header).get("amount", 2) not in (2, 3)
    )


def _currency_where_blank(excerpt: Excerpt, codes: Column, other: Signing) -> str | None:
    """The one currency whose rows lack a figure that all the others have."""
    rows = list(zip(excerpt.cells[codes], other.amounts, strict=True))
    blank, filled = (
        {code for code, amount in rows if bool(amount) == has} for has in (False, True)
    )
    return blank.pop() if len(blank) == 1 and filled and not blank & filled else None


def _has_a_rate_for_each(excerpt: Excerpt, codes: Column, a: Signing, b: Signing) -> bool:
    """With no row in the home currency, the two amounts still keep a proportion in each other."""
    rates: dict[str | None, list[float]] = defaultdict(list)
    for code, first, second in zip(excerpt.cells[codes], a.amounts, b.amounts, strict=True):
        if first and second:
            rates[code].append(abs(first / second))
    usual = [median(found) for found in rates.values()]
    return (
        sum(map(len, rates.values())) >= max(0.8 * excerpt.size, 2 * len(rates), 1)
        and all(max(found) < 1.2 * min(found) for found in rates.values())
        and max(usual) > 1.05 * min(usual)
    )


def _shares_one_balance(
    table: SourceTable, excerpt: Excerpt, codes: Column, named: Signing
) -> bool:
    """A balance that runs on across rows of two currencies shows the amounts to be in one."""
    balance = table.roles.get("balance")
    if balance not in excerpt.figures or table.basis.get("balance") != "proved" or table.balanced:
        return False
    assert balance
    rows = zip(excerpt.cells[codes], named.amounts, excerpt.figures[balance], strict=True)
    runs_on = [
        abs(after - before) in (abs(first), abs(second))
        for (code, first, before), (other, second, after) in pairwise(rows)
        if code != other and before and after
    ]
    return len(runs_on) > 1 and all(runs_on)


def _is_filled_with(excerpt: Excerpt, codes: Column, other: Signing) -> bool:
    """Many banks give the foreign amount and its currency only where there is one."""
    filled = [bool(cell) for cell in excerpt.cells[codes]]
    return any(filled) and not all(filled) and filled == [bool(a) for a in other.amounts]


def _join_home_amounts(
    table: SourceTable, excerpt: Excerpt, codes: Column, both: tuple[Signing, Signing]
) -> SourceTable | None:
    """Some ledgers give the home amount only on foreign rows. Elsewhere it is the entered one."""
    for base, entered in (both, both[::-1]):
        rows = list(zip(excerpt.cells[codes], base.amounts, strict=True))
        homes = {code or "" for code, amount in rows if not amount}
        foreign = {code or "" for code, amount in rows if amount}
        if "amount" not in base.roles or "amount" not in entered.roles:
            continue
        if not _is_home(base, min(homes, default=None)):
            continue
        first, second = base.roles["amount"], entered.roles["amount"]
        if len(homes) != 1 or homes & foreign or first.type != second.type:
            continue
        if "amount" not in meanings(second.header):
            continue
        header = f"{first.header}, or else {second.header}"
        column = replace(second, header=header, written="", name="home_amount")
        either = f"coalesce({first.name}, {second.name}) AS {column.name}"
        table = replace(
            _as_original(table, codes),
            relation=f"(SELECT *, {either} FROM {table.relation})",
            columns=[*table.columns, column],
            currency=homes.pop().upper() or None,
        )
        proof = (
            f"'{first.header}' is filled on the foreign rows only, and holds their home amounts."
        )
        return table.with_roles(amount=column).proving(proof, "amount")
    return None


def _currency_where_equal(excerpt: Excerpt, codes: Column, a: Signing, b: Signing) -> str | None:
    """Where the home currency's code is left blank, so is this."""
    rows = zip((cell or "" for cell in excerpt.cells[codes]), a.amounts, b.amounts, strict=True)
    rows = [row for row in rows if all(row[1:])]
    equal = {code for code, first, second in rows if abs(first) == abs(second)}
    unequal = {code for code, first, second in rows if abs(first) != abs(second)}
    if len(rows) < 0.8 * excerpt.size:
        return None
    return equal.pop() if len(equal) == 1 and unequal and not equal & unequal else None


def _is_home(signing: Signing, home: str | None) -> bool:
    return any(
        currency_basis(column) == "own" or (home and currency_in(column.header) == home)
        for column in signing.columns
    )


def _is_foreign(signing: Signing) -> bool:
    return any(currency_basis(column) == "foreign" for column in signing.columns)


def _shares_a_word(signing: Signing, currencies: list[Column]) -> bool:
    """As `Local amount` does with `Local currency`, whichever of the two that means."""

    def telling(columns: Iterable[Column]) -> set[str]:
        found = {word for column in columns for word in words(column.header).split()}
        return {word for word in found if len(word) > 3 and "currency" not in meanings(word)}

    return bool(telling(signing.columns) & telling(currencies))


def _choose(
    table: SourceTable, codes: Column, home: str, both: tuple[Signing, Signing], fixed: bool
) -> SourceTable:
    """The arithmetic is the same either way round, so headers or the layout say which is which."""
    named, other = both

    def by_layout(signing: Signing) -> tuple[bool, int, int]:
        """An amount stands beside its currency, and a foreign one before the home one."""
        places = [table.columns.index(c) for role, c in signing.roles.items() if role != "side"]
        beside = any(table.columns.index(column) - 1 in places for column in constant)
        return beside, min(abs(place - table.columns.index(codes)) for place in places), places[0]

    constant = [c for c in table.columns if {*map(str.upper, c.levels)} == {home.upper()}]
    clues: tuple[Callable[[Signing, Signing], bool], ...] = (
        lambda s, _: s is named and table.basis.get("balance") == "proved",
        lambda s, rest: _shares_a_word(rest, [codes]) and not _shares_a_word(s, [codes]),
        lambda s, rest: _shares_a_word(s, constant) and not _shares_a_word(rest, constant),
        lambda s, rest: _is_home(s, home) or _is_foreign(rest),
        lambda s, rest: "debit" in s.roles and "amount" in rest.roles,
    )
    told = [s for clue in clues for s, rest in (both, both[::-1]) if clue(s, rest)]
    chosen = told[0] if told else max(both, key=by_layout)
    if chosen is other and fixed:
        return table
    foreign = named if chosen is other else other
    if chosen.roles.keys() - named.roles.keys():
        table = chosen.given_to(table)
    table = replace(_as_original(table, codes), currency=home.upper() or None)
    table = table.with_roles(**chosen.roles)
    name = home.upper() or "the home currency"
    if told or fixed:
        link = f"equals {foreign.wording} on its rows" if home else f"converts {foreign.wording}"
        proof = f"{chosen.wording} is in {name}, and {link}."
        return table.proving(proof, *chosen.roles)
    doubt = (
        f"The money under {chosen.wording} is read as {name}, and {foreign.wording} as "
        "foreign. If that is wrong, give --map amount=COLUMN."
    )
    return table.guessing(doubt, **chosen.roles)


def _as_original(table: SourceTable, codes: Column) -> SourceTable:
    if table.roles.get("currency") == codes:
        table = table.without_roles("currency")
    return table.with_roles(original_currency=codes)
