"""A table under one header, as it passes from stage to stage."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..formats.grid import NUMBER_TYPES, Grid
from ..source import SetAside, Source
from ..store import quote_name, quote_text
from ..values.amounts import Mark

MONEY_ROLES = {"amount", "debit", "credit"}


@dataclass(eq=False)
class Column:
    header: str
    name: str  # in the grid
    type: str
    filled: int = 0
    distinct: int = 0  # roughly
    sample: list[str] = field(default_factory=list[str])  # chosen by content, not position
    written: str = ""  # the header in the file, which may be blank or repeated
    mark: Mark = "."
    parsed: str | None = None  # the relation's column that holds this one as a number
    bare: bool = False  # nothing but digits and a decimal point

    @property
    def text(self) -> str:
        """SQL for the cell as text. A whole number loses the .0 that a float gave it."""
        if self.type == "VARCHAR":
            return self.name
        if self.type in ("FLOAT", "DOUBLE"):
            return rf"regexp_replace({self.name}::VARCHAR, '\.0$', '')"
        return f"{self.name}::VARCHAR"

    @property
    def numeric(self) -> bool:
        return bool(NUMBER_TYPES.fullmatch(self.type))

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.sample) / max(len(self.sample), 1)


@dataclass(eq=False)
class SourceTable:
    """Each stage fills in more: `roles` next, and then `relation` gains the roles' values."""

    source: Source
    grid: Grid
    relation: str
    columns: list[Column]
    size: int
    title: str = ""
    roles: dict[str, Column] = field(default_factory=dict[str, Column])
    units: list[Column] = field(default_factory=list[Column])
    links: list[Column] = field(default_factory=list[Column])
    values: set[str] = field(default_factory=set[str])  # columns of `lines` that `relation` has
    copies: dict[str, str] = field(default_factory=dict[str, str])  # values that are just a cell
    numbers_of_accounts: dict[str, str] = field(default_factory=dict[str, str])  # named by a list
    journal: bool = False

    def put(self, values: dict[str, str], join: str = "") -> None:
        """Add or replace columns of the relation, given as SQL."""
        names = ", ".join(quote_text(name) for name in values)
        added = ", ".join(f"{sql} AS {quote_name(name)}" for name, sql in values.items())
        self.relation = f"""(SELECT COLUMNS(lambda name: name NOT IN ({names})), {added}
            FROM {self.relation} {join})"""
        self.values |= values.keys()
        self.copies = {name: cell for name, cell in self.copies.items() if name not in values}

    def set_aside(self, line: int, reason: str) -> None:
        self.source.set_aside.append(SetAside(line=line, reason=reason, sheet=self.grid.sheet))

    def warn(self, doubt: str) -> None:
        self.source.warnings.append(
            f"Sheet {self.grid.sheet}: {doubt}" if self.grid.sheet else doubt
        )
