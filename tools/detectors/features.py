"""A book's columns as arrays that detectors can work on."""

from dataclasses import dataclass

import numpy as np

from ...ledger import Book
from ..profiles.columns import (
    ColumnProfile,
    Floats,
    Integers,
    codes,
    many_numbers,
    spread_sample,
    words_in,
)

FITTED_ROWS = 20_000
MOST_CELLS = 60_000_000  # of numbers held at once; a larger table keeps its fullest columns
MONEY_WORDS = {"amount", "amt", "balance", "total", "tax", "vat", "units"}
MOST_CATEGORIES = 12
COMMON_VALUES = 255  # of each category; the rarer ones and blanks share the code 0


@dataclass(frozen=True)
class Features:
    number_columns: list[ColumnProfile]
    numbers: Floats  # rows by columns, NaN for blanks
    category_columns: list[ColumnProfile]
    categories: list[Integers]  # a code for every row, from 1 for the commonest value
    sample: Integers  # the rows that anything is fitted on

    @property
    def columns(self) -> list[ColumnProfile]:
        return self.number_columns + self.category_columns


class Matrix:
    """Numbers on one scale, and each category as the rarity of its value."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.money = [column.role == "amount" for column in features.number_columns]
        values = np.ma.masked_invalid(self._numbers(features.sample))
        self.centre = np.ma.median(values, axis=0).filled(0) if values.size else np.zeros(0)
        spread = np.ma.filled(np.abs(values - self.centre).mean(axis=0), 0)
        self.spread = np.where(spread > 0, spread, 1)
        counts = [np.bincount(kind) + 1 for kind in features.categories]
        self.rarity = [np.log10(count.max() / count) for count in counts]

    def _numbers(self, rows: Integers) -> Floats:
        values = self.features.numbers[rows].astype(float)
        values[:, self.money] = np.arcsinh(100 * values[:, self.money])
        return values

    def __call__(self, rows: Integers) -> Floats:
        scaled = np.nan_to_num((self._numbers(rows) - self.centre) / self.spread)
        kinds = zip(self.rarity, self.features.categories, strict=True)
        return np.column_stack([scaled, *(rarity[kind[rows]] for rarity, kind in kinds)])


def features_of(book: Book, columns: list[ColumnProfile]) -> Features:
    varied = [column for column in columns if column.distinct > 1]
    if book.kind in ("payments", "journal"):  # other sums restate the amount, in any currency
        varied = [c for c in varied if c.role or MONEY_WORDS.isdisjoint(words_in(c.name))]
    varied.sort(key=lambda column: (column.role is None, -round(column.filled, 1)))
    measures = [c for c in varied if c.kind == "number"][: max(4, MOST_CELLS // book.size)]
    kinds = [c for c in varied if c.kind == "category"][:MOST_CATEGORIES]
    values = np.empty((book.size, len(measures)), np.float32)
    fetched = many_numbers(book, [compared(book, column) for column in measures])
    for place, (column, own) in enumerate(zip(measures, fetched, strict=True)):
        is_amount = column.role == "amount" and is_size(book, column)
        values[:, place] = _sizes(book, own) if is_amount else own
    categories = [_common(codes(book, column.sql)) for column in kinds]
    return Features(measures, values, kinds, categories, spread_sample(book.size, FITTED_ROWS))


def is_size(book: Book, column: ColumnProfile) -> bool:
    """A refund is not odd for being negative, so a ledger's figures are judged by size alone."""
    return column.role is not None and book.kind != "table"


def compared(book: Book, column: ColumnProfile) -> str:
    return f"abs({column.sql})" if is_size(book, column) else column.sql


def _sizes(book: Book, amounts: Floats) -> Floats:
    """Amounts without their sign, each as a multiple of the usual one in its own currency."""
    sizes = np.where(amounts == 0, np.nan, amounts)
    if book.has("currency"):
        import pandas as pd

        currencies = codes(book, "currency") + 1
        sample = spread_sample(book.size, 10 * FITTED_ROWS)
        usual = pd.Series(sizes[sample]).groupby(currencies[sample]).median()
        sizes /= usual.reindex(range(currencies.max() + 1)).to_numpy()[currencies]
    return sizes


def _common(values: Integers) -> Integers:
    counts = np.bincount(values + 1)
    counts[0] = 0
    commonest = np.argsort(-counts, kind="stable")[:COMMON_VALUES]
    commonest = commonest[counts[commonest] > 0]
    code = np.zeros(len(counts), np.uint8)
    code[commonest] = np.arange(1, len(commonest) + 1)
    return code[values + 1]
