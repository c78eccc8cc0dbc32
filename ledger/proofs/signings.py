"""The ways in which a table's columns could give each row a signed amount."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

from ..columns.vocabulary import meanings
from ..table import Column, SourceTable
from .excerpt import Excerpt

LINKS = {"amount": "", "debit": "", "credit": " and ", "side": " signed by ", "fee": ", less "}


@dataclass(frozen=True)
class Signing:
    """`amount`, perhaps with a `side` or a `fee`; or `debit` and `credit`."""

    roles: Mapping[str, Column]
    amounts: list[int]  # in millionths, and 0 where there is none
    sides: Mapping[str, int] = field(default_factory=dict[str, int])  # a side's cell -> 1 or -1

    @property
    def columns(self) -> set[Column]:
        return set(self.roles.values())

    @property
    def wording(self) -> str:
        named = [
            LINKS[role] + f"'{self.roles[role].header}'" for role in LINKS if role in self.roles
        ]
        return "".join(named).removeprefix(" and ")

    def turned(self) -> "Signing":
        """With debits and credits exchanged."""
        other = {"debit": "credit", "credit": "debit"}
        return Signing(
            {other.get(role, role): column for role, column in self.roles.items()},
            [-amount for amount in self.amounts],
            {cell: -side for cell, side in self.sides.items()},
        )

    def given_to(self, table: SourceTable) -> SourceTable:
        """The columns that it takes lose their other roles, but for a side that is also a type."""
        freed = [r for r, c in table.roles.items() if c in self.columns and r != "source"]
        table = table.without_roles(*LINKS, *freed).with_roles(**self.roles)
        return replace(table, sides=self.sides)


def as_named(table: SourceTable, excerpt: Excerpt) -> Signing | None:
    """The signing that the table's roles give."""
    roles = table.roles
    if "amount" in roles and "side" in roles:
        return directed(excerpt, roles["amount"], roles["side"], table.sides)
    if "amount" in roles:
        return single(excerpt, roles["amount"])
    sides = {role: roles[role] for role in ("debit", "credit") if role in roles}
    return sided(excerpt, sides) if sides else None


def _figures(excerpt: Excerpt, column: Column | None) -> list[int]:
    if column is None or column not in excerpt.figures:
        return [0] * excerpt.size
    return [figure or 0 for figure in excerpt.figures[column]]


def single(excerpt: Excerpt, amount: Column) -> Signing:
    return Signing({"amount": amount}, _figures(excerpt, amount))


def directed(excerpt: Excerpt, amount: Column, side: Column, sides: Mapping[str, int]) -> Signing:
    figures = _figures(excerpt, amount)
    if not written_with_minus(figures) and side in excerpt.cells:
        signs = [sides.get(cell or "", 1) for cell in excerpt.cells[side]]
        if not written_with_minus([f for f, sign in zip(figures, signs, strict=True) if sign < 0]):
            figures = [figure * sign for figure, sign in zip(figures, signs, strict=True)]
    return Signing({"amount": amount, "side": side}, figures, sides)


def sided(excerpt: Excerpt, roles: Mapping[str, Column]) -> Signing:
    debits, credits = (
        [-figure for figure in figures] if written_with_minus(figures) else figures
        for figures in (_figures(excerpt, roles.get(role)) for role in ("debit", "credit"))
    )
    return Signing(roles, [debit - credit for debit, credit in zip(debits, credits, strict=True)])


def written_with_minus(figures: list[int]) -> bool:
    return sum(figure < 0 for figure in figures) > sum(figure > 0 for figure in figures)


def singles(excerpt: Excerpt) -> list[Signing]:
    return [single(excerpt, column) for column in excerpt.figures]


def pairs(table: SourceTable, excerpt: Excerpt) -> Iterator[Signing]:
    """Two columns that are never filled together, and between them fill nearly every row."""
    for left, right in combinations(sorted(excerpt.figures, key=table.columns.index), 2):
        rows = list(zip(excerpt.figures[left], excerpt.figures[right], strict=True))
        both = sum(bool(a and b) for a, b in rows)
        either = sum(bool(a or b) for a, b in rows)
        fewer = min(sum(map(bool, excerpt.figures[column])) for column in (left, right))
        if both <= fewer // 20 and either >= 0.8 * len(rows):
            yield sided(excerpt, {"debit": left, "credit": right})


def unsigned(excerpt: Excerpt) -> list[Column]:
    """The columns of amounts that a column of directions could sign."""
    return [
        column
        for column, figures in excerpt.figures.items()
        if sum((figure or 0) > 0 for figure in figures) >= 0.8 * excerpt.size
    ]


def possible_sides(table: SourceTable, excerpt: Excerpt) -> list[Column]:
    """Columns of a few values and no other job, those with the fewest first."""
    busy = {c for role, c in table.roles.items() if role not in ("source", "side", "status")}
    found = [
        column
        for column in excerpt.cells
        if len(column.levels) > 1 and column not in busy
        if not meanings(column.header) or {"side", "source"} & meanings(column.header).keys()
    ]
    return sorted(found, key=lambda column: (len(column.levels), column in excerpt.figures))[:6]
