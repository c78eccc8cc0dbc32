"""The values that pass from stage to stage. A stage changes no table: it returns the next."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Self

from .cells.amounts import Mark
from .source import Basis, SetAside, Source
from .store import Store, quote_name, quote_text

LEADING_COLUMNS = 60  # past these, only a header can give a column a role
MONEY_ROLES = {"amount", "debit", "credit"}
NUMBER_TYPES = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")


@dataclass
class Grid:
    """A file's cells as a relation (line, c0, c1, ...), before anything is understood."""

    relation: str
    types: list[str]
    headers: list[str] | None = None  # where the format itself names its columns
    sheet: str | None = None
    delimiter: str | None = None
    stored: str | None = None  # the working table behind `relation`
    statement: bool = False  # a bank's own format, in which money out is negative

    @property
    def cells(self) -> list[str]:
        return [f"c{place}" for place in range(len(self.types))]


@dataclass(frozen=True)
class Column:
    header: str = field(compare=False)
    name: str  # in the grid
    type: str
    filled: int = field(default=0, compare=False)
    distinct: int = field(default=0, compare=False)  # roughly
    sample: list[str] = field(default_factory=list[str], compare=False)  # chosen by content
    written: str = ""  # the header in the file, which may be blank or repeated
    levels: Mapping[str, int] = field(default_factory=dict[str, int], compare=False)  # if few
    signs: tuple[str, ...] = field(default=(), compare=False)  # of rare currencies; not in `sample`
    mark: Mark = field(default=".", compare=False)
    parsed: str | None = field(default=None, compare=False)  # where it is kept as a number
    bare: bool = field(default=False, compare=False)  # nothing but digits and a decimal point

    @property
    def text(self) -> str:
        """SQL for the cell as text. A whole number loses the .0 that a float gave it."""
        if self.type == "VARCHAR":
            return self.name
        if self.type in ("FLOAT", "DOUBLE"):
            return rf"regexp_replace({self.name}::VARCHAR, '\.0$', '')"
        return f"({self.name}::VARCHAR)"

    @property
    def sign_pattern(self) -> str:
        signs = "|".join(map(re.escape, sorted(self.signs, key=len, reverse=True)))
        return rf"\s*(?:{signs})\.?\s*"

    @property
    def figure(self) -> str:
        """SQL for the cell as text that the grammar of numbers can read."""
        if not self.signs:
            return self.text
        return f"regexp_replace({self.name}, {quote_text(self.sign_pattern)}, '')"

    @property
    def numeric(self) -> bool:
        return bool(NUMBER_TYPES.fullmatch(self.type))

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.sample) / max(len(self.sample), 1)


@dataclass(frozen=True, eq=False)
class SourceTable:
    """The rows under one header. It gains `roles`, and then `relation` gains their `values`."""

    source: Source  # its file, as opened
    grid: Grid
    relation: str
    columns: list[Column]
    size: int
    title: str = ""
    roles: Mapping[str, Column] = field(default_factory=dict[str, Column])
    units: list[Column] = field(default_factory=list[Column])
    links: list[Column] = field(default_factory=list[Column])
    values: frozenset[str] = frozenset()  # columns of `lines` that `relation` has
    copies: Mapping[str, str] = field(default_factory=dict[str, str])  # values that are a cell
    numbers_of_accounts: Mapping[str, str] = field(default_factory=dict[str, str])  # name -> number
    sides: Mapping[str, int] = field(default_factory=dict[str, int])  # cell of `side` -> 1 or -1
    currency: str | None = None  # of the amounts, where only arithmetic shows it
    pays_out_negative: bool | None = None  # where the table itself shows it
    balanced: bool = False  # its first entries do, though it may not yet be known for a journal
    journal: bool = False
    mirrored: bool = False  # its credits are copies of its debits, so they prove nothing
    excluded: str | None = None  # what it is, if its rows are not the book's
    voided: "SourceTable | None" = None  # the rows that were set aside as void
    # What its file's record will say:
    basis: Mapping[str, Basis] = field(default_factory=dict[str, Basis])  # if not a header
    proofs: tuple[str, ...] = ()
    unsettled: frozenset[str] = frozenset()  # roles whose guess could change the result
    unread_amounts: int = 0
    controls: Mapping[str, bool] = field(default_factory=dict[str, bool])
    balance_breaks: tuple[int, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    printed_total: Decimal | None = None
    reconciled: bool | None = None

    @property
    def leading_columns(self) -> list[Column]:
        return self.columns[:LEADING_COLUMNS]

    def with_values(self, values: Mapping[str, str], join: str = "") -> Self:
        """With columns of the relation added or replaced, given as SQL."""
        names = ", ".join(quote_text(name) for name in values)
        added = ", ".join(f"{sql} AS {quote_name(name)}" for name, sql in values.items())
        return replace(
            self,
            relation=f"""(SELECT COLUMNS(lambda name: name NOT IN ({names})), {added}
                FROM {self.relation} {join})""",
            values=self.values.union(values),
            copies={name: cell for name, cell in self.copies.items() if name not in values},
        )

    def with_roles(self, **roles: Column) -> Self:
        return replace(self, roles={**self.roles, **roles})

    def without_roles(self, *roles: str) -> Self:
        kept = {role: column for role, column in self.roles.items() if role not in roles}
        basis = {role: basis for role, basis in self.basis.items() if role not in roles}
        values, unsettled = self.values.difference(roles), self.unsettled.difference(roles)
        return replace(self, roles=kept, basis=basis, values=values, unsettled=unsettled)

    def with_columns(self, changed: Iterable[Column]) -> Self:
        """With these in place of the columns of the same names."""
        new = {column.name: column for column in changed}
        return replace(
            self,
            columns=[new.get(column.name, column) for column in self.columns],
            roles={role: new.get(column.name, column) for role, column in self.roles.items()},
        )

    def listing(self, reasons: Mapping[int, str]) -> Self:
        """With these lines listed as set aside."""
        sheet = self.grid.sheet
        listed = (SetAside(line=line, reason=why, sheet=sheet) for line, why in reasons.items())
        return replace(self, set_aside=(*self.set_aside, *listed))

    def without_lines(self, store: Store, reasons: Mapping[int, str]) -> Self:
        """With these lines taken out of the relation, and listed as set aside."""
        if not reasons:
            return self
        lines = store.save_lines(reasons)
        relation = f"(FROM {self.relation} WHERE line NOT IN (FROM {lines}))"
        return replace(self.listing(reasons), relation=relation, size=self.size - len(reasons))

    def warned(self, *doubts: str) -> Self:
        where = f"Sheet {self.grid.sheet}: " if self.grid.sheet else ""
        return replace(self, warnings=(*self.warnings, *(where + doubt for doubt in doubts)))

    def tied(self, control: str, agrees: bool) -> Self:
        """With the outcome of a comparison with something that the file itself states."""
        reconciled = agrees and self.reconciled is not False
        return replace(self, controls={**self.controls, control: agrees}, reconciled=reconciled)

    def proving(self, proof: str, *roles: str) -> Self:
        """Two sides may add up though it is still a guess which is which, so that stays one."""
        proved = [role for role in roles if role not in self.unsettled]
        basis: dict[str, Basis] = {**self.basis, **dict.fromkeys(proved, "proved")}
        return replace(self, proofs=(*self.proofs, proof), basis=basis)

    def guessing(self, doubt: str | None = None, **roles: Column) -> Self:
        """With roles that rest on their values alone. `doubt` is for a guess that matters."""
        basis: dict[str, Basis] = {**self.basis, **dict.fromkeys(roles, "values")}
        table = replace(self.with_roles(**roles), basis=basis)
        if doubt is None:
            return table
        return replace(table, unsettled=self.unsettled.union(roles)).warned(doubt)

    def noted(self, *facts: str) -> Self:
        return replace(self, notes=(*self.notes, *facts))
