"""What the trees are shown of a row: its own columns, its neighbourhood, and earlier outcomes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from ...findings.wording import count
from ...ledger import Book
from ..network.clock import Clock
from ..network.keys import Key, key_of
from ..profiles.columns import ColumnProfile, Floats, Integers, numbers, shown
from .outcomes import Outcomes


@dataclass(frozen=True)
class FeatureGroup:
    """Features that make one point together, and the words for it."""

    values: list[Floats]  # each for the rows asked about
    key: Key  # whose value the words name
    words: Callable[[str, Floats], str]  # given that name and one row's values


def own_columns(book: Book, columns: list[ColumnProfile], rows: Integers) -> Iterator[FeatureGroup]:
    for column in columns:
        values = [numbers(book, column.sql)[rows]] if column.numeric else []
        if column.role == "amount":
            values.append(np.round(values[0] % 1, 4))  # odd cents mark a converted currency
        if column.kind == "number":
            key = Key((column.name,), (column.sql,), np.zeros(0, int))
        else:
            key = key_of(book, column)
            # Commonest first, so that a split can part the rare values from the usual ones.
            place = np.argsort(np.argsort(-key.sizes, kind="stable")).astype(float)
            values.append(np.where(key.codes[rows] < 0, np.nan, place[key.codes[rows]]))
        yield FeatureGroup(
            values, key, lambda name, _: f"It has {name}, which raises the risk here."
        )


def time_of_day(clock: Clock, rows: Integers) -> FeatureGroup:
    def words(_: str, values: Floats) -> str:
        return f"It came in hour {int(values[0] * 24)} of the day, which raises the risk here."

    return FeatureGroup([clock.times[rows] % 1], Key((), (), np.zeros(0, int)), words)


def earlier_outcomes(
    key: Key, outcomes: Outcomes, clock: Clock | None, rows: Integers
) -> FeatureGroup:
    record = outcomes.among(key, rows)
    usual = outcomes.fraud[outcomes.known].mean()
    rate = np.where(record.known > 0, (record.frauds + usual) / (record.known + 1), np.nan)
    outcome = "earlier known outcome" if clock else "known outcome"

    def words(name: str, values: Floats) -> str:
        known, frauds = int(values[0]), int(values[1])
        if not known:
            return f"There is no {outcome} with {name} to vouch for it."
        latest = f" The latest was {clock.span(values[4])} before." if clock and frauds else ""
        return f"Fraud in {frauds:,} of {count(known, outcome)} with {name}.{latest}"

    return FeatureGroup([record.known * 1.0, record.frauds * 1.0, rate, *record.timing], key, words)


def activity(key: Key, clock: Clock | None, rows: Integers) -> FeatureGroup:
    """How busy the key's value is, in all and around this row."""
    values: list[Floats] = [key.sizes[key.codes[rows]].astype(float)]
    if clock:
        times = clock.times - clock.times.min()
        span = times.max() + 1
        line = key.codes * (3 * span) + times  # each value on a stretch of its own
        asked, line = line[rows], np.concatenate([[-np.inf], np.sort(line), [np.inf]])
        order = np.argsort(asked)  # searching in order is several times faster

        def find(shift: float, side: Literal["left", "right"]) -> Integers:
            places = np.empty(len(rows), np.int64)
            places[order] = np.searchsorted(line, asked[order] + shift, side)
            return places

        first, after = find(0, "left"), find(0, "right")
        gaps = np.where(after - first > 1, 0, [asked - line[first - 1], line[after] - asked])
        timing = (find(1, "right") - find(-1, "left"), *np.where(gaps > span, np.nan, gaps))
        values += [np.where(key.codes[rows] < 0, np.nan, value) for value in timing]

    def words(name: str, values: Floats) -> str:
        if not values[0]:
            return f"It has {name}, which raises the risk here."
        near = f", {values[1]:,.0f} of them within {clock.span(1)} of this one" if clock else ""
        if values[0] == 1:
            return f"It is the only row with {name}."
        return f"There are {values[0]:,.0f} rows with {name}{near}."

    return FeatureGroup(values, key, words)


def spread(key: Key, other: Key, rows: Integers) -> FeatureGroup:
    """Such as cards for each device."""
    both = key.joined(other).codes
    owner = np.zeros(both.max(initial=0) + 2, np.int64)
    owner[both] = key.codes
    different = np.bincount(owner[: both.max(initial=-1) + 1], minlength=len(key.sizes))

    def words(name: str, values: Floats) -> str:
        return f"Rows with {name} have {count(int(values[0]), 'value')} of {other.name}."

    return FeatureGroup([different[key.codes[rows]].astype(float)], key, words)


def beside_peers(key: Key, measure: str, values: Floats, rows: Integers) -> FeatureGroup:
    """A measure as a multiple of the median among the rows that share the key."""
    import pandas as pd

    medians = pd.Series(values).groupby(key.codes).median().reindex([*range(len(key.sizes))])
    usual = medians.to_numpy()[key.codes[rows]]

    def words(name: str, values: Floats) -> str:
        if np.isnan(values[0]):
            return f"Its {measure} cannot be compared with that of other rows with {name}."
        return (
            f"Its {measure} is {shown(float(f'{values[0]:.3g}'))} times the median, "
            f"{shown(float(values[1]))}, of rows with {name}."
        )

    return FeatureGroup([values[rows] / np.where(usual > 0, usual, np.nan), usual], key, words)


def measures(book: Book, columns: list[ColumnProfile]) -> dict[str, Floats]:
    """The amount and, in a narrow table, the other numbers and their ratios, such as a price."""
    found = [c for c in columns if c.kind == "number"]
    found = found if len(found) <= 3 else [c for c in found if c.role][:3]
    values = {column.name: np.abs(numbers(book, column.sql)) for column in found}
    for top, bottom in combinations(
        sorted(values, key=lambda name: -np.nanmedian(values[name])), 2
    ):
        values[f"{top} per {bottom}"] = values[top] / np.where(
            values[bottom], values[bottom], np.nan
        )
    return values
