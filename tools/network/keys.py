"""The columns, and pairs of columns, whose shared values link one row to another."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...ledger import Book
from ..profiles.columns import (
    ColumnProfile,
    Flags,
    Floats,
    Integers,
    codes,
    numbers,
    renumber,
    shown,
)
from ..profiles.giveaways import usable_columns
from .clock import clock_of, is_counter

LINK_ROLES = ("link", "party", "bank_account", "address")
MANY_VALUES = 30  # from which a column with no role may name somebody
FEW_VALUES = 8  # up to which a column holds kinds, such as card brands, and names nobody
MOST_ANCHORS = 3
# Values that strangers share, however few of them a small book holds.
SAYS_NOTHING = (
    r"unknown|none|null|nan|n/?a|other|[-?.]+|00+|xx+"
    r"|windows( \d+)?|mac ?os|ios( device)?|android|linux"
    r"|(gmail|googlemail|yahoo|hotmail|outlook|live|icloud|aol|anonymous)\.(com|co\.uk|fr|de)"
)


@dataclass(frozen=True, eq=False)
class Key:
    names: tuple[str, ...]
    parts: tuple[str, ...]  # SQL, one for each name
    codes: Integers  # in row order, -1 where the row has no value
    declared: bool = False  # has a linking role

    @property
    def name(self) -> str:
        return " and ".join(self.names)

    @property
    def text_sql(self) -> str:
        return f"[{', '.join(f'({part})::VARCHAR' for part in self.parts)}]::VARCHAR[]"

    def label(self, values: list[str]) -> str:
        """Such as `card1 7919`, given what `text_sql` returned."""
        return " and ".join(f"{n} {shown(v)}" for n, v in zip(self.names, values, strict=True))

    @cached_property
    def sizes(self) -> Integers:
        """Rows for each code. The last, which code -1 picks, is 0."""
        return np.append(np.bincount(self.codes[self.codes >= 0]), 0)

    @cached_property
    def hubs(self) -> Flags:
        """For each code, whether so many rows share it that it links nothing."""
        rows, sizes = len(self.codes), self.sizes
        usual = np.median(sizes) if self.declared and len(sizes) > FEW_VALUES else 0
        crowded = sizes > max(25, 2 * np.sqrt(rows), min(5 * usual, rows / 20))
        return crowded | (sizes > max(12, rows / 5)) | (sizes == 0)

    def joined(self, other: "Key") -> "Key":
        both = self.codes.astype(np.int64) * len(other.sizes) + other.codes
        both[(self.codes < 0) | (other.codes < 0)] = -1
        return Key(self.names + other.names, self.parts + other.parts, renumber(both))


def key_of(book: Book, column: ColumnProfile) -> Key:
    def read() -> Key:
        return Key((column.name,), (column.sql,), codes(book, column.sql), is_link(column))

    return book.once(("key", column), read)


def is_link(column: ColumnProfile) -> bool:
    return column.role in LINK_ROLES


def link_keys(book: Book) -> list[Key]:
    """The keys of the neighbourhood. No outcome plays a part in choosing them."""

    def find() -> list[Key]:
        keys = [_without_placeholders(book, key_of(book, c)) for c in naming_columns(book)]
        return [key for key in keys if key.sizes.any()] + anchored_keys(book)

    return book.once("link keys", find)


def naming_columns(book: Book) -> list[ColumnProfile]:
    """Those with a linking role or, when none is mapped as a link, any that look like one."""
    columns = [column for column in usable_columns(book) if not is_counter(column)]
    named = [column for column in columns if is_link(column)]
    if book.kind == "journal":
        return named + [column for column in columns if column.role in ("account", "user")]
    if book.links or book.kind == "payments":
        narrowest = [c for c in columns if c.name in book.units[:1] or c.role == "user"]
        return named + narrowest
    likely = [c for c in columns if c.kind == "category" and c.distinct >= MANY_VALUES]
    return list(dict.fromkeys(named + likely))[:8]


def anchored_keys(book: Book) -> list[Key]:
    """Split a key by a start date, where a column counts the days since one.

    Many cards share a card number's prefix, but few of them were also first used on one day.
    """
    return book.once("anchored keys", lambda: _anchored(book))


def _anchored(book: Book) -> list[Key]:
    clock, owners = clock_of(book), naming_columns(book)
    ages = [
        column
        for column in usable_columns(book)
        if column.kind == "number" and column.whole and column.distinct >= MANY_VALUES
        if not column.role and not is_counter(column) and column.filled > 0.5
    ]
    if clock is None or clock.day_sql is None or not ages or not owners:
        return []
    today = f"floor({clock.day_sql})"
    finest = max(owner.distinct * owner.filled for owner in owners)
    gains: dict[tuple[ColumnProfile, ColumnProfile], float] = {}
    for owner in (owner for owner in owners if owner.distinct * owner.filled >= finest / 5):
        with book.where(f"hash({owner.sql}) % {-(-book.size // 30_000)} = 0") as part:
            who, day = codes(part, owner.sql), numbers(part, today)
            gains |= {(owner, age): _anchoring(who, day, numbers(part, age.sql)) for age in ages}
    keys: list[Key] = []
    for owner, age in sorted(gains, key=lambda pair: -gains[pair])[:MOST_ANCHORS]:
        if gains[owner, age] > 0.02:
            start = f"({today} - {age.number_sql})"
            since = Key((f"start day (day minus {age.name})",), (start,), codes(book, start))
            keys.append(key_of(book, owner).joined(since))
    return keys


def _anchoring(who: Integers, day: Floats, age: Floats) -> float:
    """The share of rows that fall in with another only when `age` is taken from the day."""
    aged = (age > 0) & (who >= 0)

    def groups(values: Floats) -> int:
        return len(np.unique(who[aged] + 1j * values[aged]))

    return (min(groups(age), groups(day + age)) - groups(day - age)) / max(len(who), 1)


def _without_placeholders(book: Book, key: Key) -> Key:
    empty = numbers(book, f"regexp_full_match(lower({key.parts[0]}), '{SAYS_NOTHING}')::INT") == 1
    return replace(key, codes=np.where(empty, -1, key.codes))
