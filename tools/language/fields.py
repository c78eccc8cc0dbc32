"""A book's columns as short texts that a language model can read, with the numbers binned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ...ledger import Book
from ..contract import NotApplicable
from ..profiles.columns import ColumnProfile, Floats, Integers, numbers, shown
from ..profiles.giveaways import usable_columns

MOST_FIELDS = 16
LONGEST_VALUE = 60
BLANK = "none"


@dataclass(frozen=True)
class Field:
    name: str
    kind: Literal["number", "category", "text"]
    labels: list[str]  # what the model reads for each value
    codes: Integers  # each row's place in `labels`
    values: Floats | None = None  # a number's, before binning

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.labels))

    @cached_property
    def commonest(self) -> list[int]:
        return np.argsort(-self.counts, kind="stable")[:300].tolist()

    def written(self, row: int) -> str:
        if self.values is None or np.isnan(self.values[row]):
            return self.meaning(self.codes[row])
        return shown(float(self.values[row]))

    def meaning(self, code: int) -> str:
        """A value as the user would write it, and a bin as its range."""
        if self.values is None or self.labels[code] == BLANK:
            return "blank" if self.labels[code] == BLANK else shown(self.labels[code])
        within = self.values[self.codes == code]
        least, most = shown(float(within.min())), shown(float(within.max()))
        return least if least == most else f"{least} to {most}"


def fields_of(book: Book) -> list[Field]:
    """Every column that varies, but outcomes and the rows' own numbers."""
    columns = [
        c for c in usable_columns(book) if c.kind in ("number", "category") and c.distinct > 1
    ]
    texts = [role for role in ("description", "text") if book.has(role)]
    times = {"weekday": "dayname(date)"} if book.has("date") else {}
    if clock := next((role for role in ("posted_at", "moment") if book.has(role)), None):
        times["hour"] = f"hour({clock})"
    fields = [
        _binned(book, column) if column.kind == "number" else _named(book, column.name, column.sql)
        for column in columns[: MOST_FIELDS - len(texts) - len(times)]
    ]
    fields += [_named(book, name, sql) for name, sql in times.items()]
    fields += [_named(book, role, role, "text") for role in texts]
    if not (varied := [field for field in fields if len(field.labels) > 1]):
        raise NotApplicable("needs a column whose values vary")
    return varied


def _named(
    book: Book, name: str, sql: str, kind: Literal["category", "text"] = "category"
) -> Field:
    import pandas as pd

    label = rf"left(regexp_replace(({sql})::VARCHAR, '[\s;]+', ' ', 'g'), {LONGEST_VALUE})"
    cells = book.arrays(f"SELECT coalesce({label}, '{BLANK}') AS v FROM lines ORDER BY row_id")["v"]
    codes, labels = pd.factorize(cells, sort=True)
    return Field(name, kind, list(labels), codes)


def _binned(book: Book, column: ColumnProfile) -> Field:
    """Money by its first digit, and anything else in halves of its standard deviation."""
    values = numbers(book, column.sql)
    if column.role in ("amount", "unit_price"):
        unit = 10 ** np.floor(np.log10(np.where(values == 0, 1, np.abs(values))))
        bins = np.round(values / unit) * unit
    else:
        bins = np.round(2 * (values - np.nanmedian(values)) / (np.nanstd(values) or 1))
    found, codes = np.unique(bins + 0.0, return_inverse=True)  # which adds -0 to 0
    labels = [BLANK if np.isnan(each) else f"{each:.12g}" for each in found]
    return Field(column.name, "number", labels, codes, values)
