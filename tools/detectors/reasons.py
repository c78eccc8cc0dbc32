"""Say what is odd about a row, beside what is usual in the same table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...findings.wording import count, money
from ...ledger import Book
from ..profiles.columns import ColumnProfile, Flags, Floats, Integers, codes, numbers, shown
from .features import compared
from .scoring import Oddity, Strangeness

FAINT = 0.5  # the excess under which an oddity does not explain why a detector picked a row


class Explainer:
    """Words for the oddities of the given rows, which are places in `strangeness.row_ids`."""

    def __init__(self, book: Book, strangeness: Strangeness, rows: Integers) -> None:
        self.book, self.features = book, strangeness.features
        self.oddities = dict(zip(rows.tolist(), strangeness.oddities(rows), strict=True))
        named = {c: None for found in self.oddities.values() for o in found for c in o.columns}
        named |= dict.fromkeys(self.features.category_columns)
        cells = ", ".join(["currency", *(column.sql for column in named)])
        found = book.rows(strangeness.row_ids[rows].tolist(), cells)
        self.currency = {row: cells[0] for row, cells in zip(self.oddities, found, strict=True)}
        self.cells: dict[int, dict[ColumnProfile, Any]] = {
            row: dict(zip(named, cells[1:], strict=True))
            for row, cells in zip(self.oddities, found, strict=True)
        }
        self._numbers: dict[ColumnProfile, Floats] = {}
        self._said: dict[object, str] = {}

    def columns(self, row: int) -> list[str]:
        return list(dict.fromkeys(c.name for o in self._plainest(row) for c in o.columns))

    def reasons(self, row: int) -> list[str]:
        oddities = self._plainest(row)
        if all(oddity.excess < FAINT for oddity in oddities) and (rare := self._rarest(row)):
            return [f"No number in it is far out. Among its rarer values: {rare}."]
        return [self._reason(row, oddity) for oddity in oddities]

    def _rarest(self, row: int) -> str:
        kinds = zip(self.features.category_columns, self.features.categories, strict=True)
        rows = {column: int((kind == kind[row]).sum()) for column, kind in kinds if kind[row]}
        return "; ".join(
            f"{column.name} {self._value(row, column)}, in {count(rows[column], 'row')}"
            for column in sorted(rows, key=rows.__getitem__)[:2]
        )

    def _plainest(self, row: int) -> list[Oddity]:
        """A value that is extreme by itself is odd in every other way too, which adds nothing."""
        kept: list[Oddity] = []
        for oddity in self.oddities[row]:
            if all(earlier.columns[0] not in oddity.columns for earlier in kept):
                kept.append(oddity)
        return kept

    def _reason(self, row: int, oddity: Oddity) -> str:
        column, other = oddity.columns[0], oddity.columns[-1]
        if oddity.way == "pair":
            return self._pair(row, column, other)
        if oddity.way == "isolated":
            values = ", ".join(f"{c.name} {self._value(row, c)}" for c in oddity.columns)
            return f"Hardly any other row comes near its combination of {values}."
        sample = self.features.sample
        value = f"{column.name} is {self._value(row, column)}"
        if oddity.way == "alone":
            return f"{value}; {self._usual(row, column, sample)}."
        if oddity.way == "for its kind":
            alike = sample[self._same(row, other)[sample]]
            where = f"{other.name} is {self._value(row, other)}"
            return f"{value}; where {where}, {self._usual(row, column, alike)}."
        beside = self.features.numbers[:, self.features.number_columns.index(other)]
        nearest = np.argsort(np.abs(beside[sample] - beside[row]), kind="stable")
        alike = sample[nearest[: max(10, len(sample) // 20)]]
        return (
            f"{value}, which does not fit the row's other numbers; of the rows with {other.name} "
            f"nearest to its {self._value(row, other)}, {self._usual(row, column, alike)}."
        )

    def _pair(self, row: int, first: ColumnProfile, second: ColumnProfile) -> str:
        one, two = (f"{c.name} {self._value(row, c)}" for c in (first, second))
        if (one, two) not in self._said:
            has_one, has_two = self._same(row, first), self._same(row, second)
            self._said[one, two] = (
                f"{one} is in {count(int(has_one.sum()), 'row')} and {two} in "
                f"{has_two.sum():,}, but they are together in only {(has_one & has_two).sum()}."
            )
        return self._said[one, two]

    def _same(self, row: int, column: ColumnProfile) -> Flags:
        kinds = self.features.categories[self.features.category_columns.index(column)]
        return kinds == kinds[row]

    def _value(self, row: int, column: ColumnProfile) -> str:
        cell = self.cells[row][column]
        if column.kind != "number" or cell is None:
            return shown(cell)
        return self._numerals(row, column, [cell if column.role == "amount" else float(cell)])

    def _usual(self, row: int, column: ColumnProfile, others: Integers) -> str:
        if column not in self._numbers:
            self._numbers[column] = numbers(self.book, compared(self.book, column))
        if column.role == "amount" and self.book.has("currency"):
            currencies = self.book.once("currency codes", lambda: codes(self.book, "currency"))
            others = others[currencies[others] == currencies[row]]
        values = self._numbers[column][others[others != row]]
        values = values[~np.isnan(values)]
        if not len(values):
            return "no other row can be compared"
        ends = np.quantile(values, [0.05, 0.95], method="nearest")
        return f"nine in ten rows have {self._numerals(row, column, np.unique(ends).tolist())}"

    def _numerals(self, row: int, column: ColumnProfile, values: Sequence[Any]) -> str:
        is_money = column.role == "amount"
        return " to ".join(money(v, self.currency[row]) if is_money else shown(v) for v in values)
