"""Columns that were filled in after the outcome was known, and so only repeat it."""

import numpy as np

from ...ledger import Book
from .columns import ColumnProfile, Flags, Floats, Integers, codes, columns_of, numbers

FEWEST_OF_EACH = 5  # outcomes, to learn anything from
AGREEMENT = 0.97  # the F1 score of one column alone that no honest column reaches
FEW_VALUES = 20


def giveaways(book: Book) -> list[ColumnProfile]:
    return book.once("giveaways", lambda: _find(book) if book.has("label") else [])


def usable_columns(book: Book) -> list[ColumnProfile]:
    return [column for column in columns_of(book) if column not in giveaways(book)]


def _find(book: Book) -> list[ColumnProfile]:
    step = -(-book.value("SELECT count(label) FROM lines") // 100_000) or 1
    with book.where(f"label IS NOT NULL AND hash(row_id) % {step} = 0") as known:
        fraud = numbers(known, "label::INT") == 1
        if min(fraud.sum(), (~fraud).sum()) < FEWEST_OF_EACH:
            return []
        # A column with a role is a fact of the transaction, however well it predicts.
        suspects = [column for column in columns_of(book) if column.role is None]
        return [column for column in suspects if _agreement(known, column, fraud) >= AGREEMENT]


def _agreement(book: Book, column: ColumnProfile, fraud: Flags) -> float:
    values = codes(book, column.sql) + 1
    counts = np.bincount(values)
    if len(counts) > FEW_VALUES:  # then all that can tell is being blank, or being the default
        values = np.where(values == 0, 0, np.where(values == counts.argmax(), 1, 2))
    rates = np.bincount(values, fraud) / np.maximum(np.bincount(values), 1)
    orders = [rates[values]]
    if column.kind == "number":
        number = np.nan_to_num(numbers(book, column.sql))
        orders += [number, -number]
    return max(_best_split(order, fraud) for order in orders)


def _best_split(score: Floats, fraud: Flags) -> float:
    """The best F1 score, for the rarer outcome, that any threshold reaches."""
    if fraud.mean() > 0.5:
        score, fraud = -score, ~fraud
    levels: Integers = np.unique(-score, return_inverse=True)[1]
    caught, raised = np.bincount(levels, fraud).cumsum(), np.bincount(levels).cumsum()
    return float((2 * caught / (raised + fraud.sum())).max())
