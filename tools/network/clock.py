"""When each row happened, from its date or else from a counter such as `TransactionDT`."""

from dataclasses import dataclass

import numpy as np

from ...findings.wording import count
from ...ledger import Book
from ..profiles.columns import ColumnProfile, Floats, columns_of, numbers, words_in

TIME_WORDS = {"dt", "time", "timestamp", "epoch", "seconds", "step", "day", "days"}
DAY = 86_400


@dataclass(frozen=True)
class Clock:
    times: Floats  # in row order; a row with no time comes last
    day_sql: str | None  # None when the counter's unit is unknown; else `times` are in days

    def span(self, length: float) -> str:
        if self.day_sql is None:
            return count(round(length), "step")
        if length >= 2 or float(length).is_integer():
            return count(round(length), "day")
        hours = length * 24
        return count(round(hours), "hour") if hours >= 2 else count(round(hours * 60), "minute")


def clock_of(book: Book) -> Clock | None:
    return book.once("clock", lambda: _find(book))


def is_counter(column: ColumnProfile) -> bool:
    words = words_in(column.name)
    if not column.numeric or column.role or column.filled < 0.99 or column.distinct < 5:
        return False
    named = set(words) <= TIME_WORDS | {"tx", "txn", "trans", "transaction", "event", "unix"}
    return named and not TIME_WORDS.isdisjoint(words)


def _find(book: Book) -> Clock | None:
    if book.has("date"):
        days = f"epoch(coalesce(moment, date::TIMESTAMP)) / {DAY}"
        return Clock(_times(book, days), days)
    counters = [column for column in columns_of(book) if is_counter(column)]
    if not counters:
        return None
    column = max(counters, key=lambda column: column.distinct)
    times = _times(book, column.sql)
    if np.ptp(times) > DAY:
        per_day = DAY * 1000 if times.min() > 1e11 else DAY
        return Clock(times / per_day, f"{column.number_sql} / {per_day}")
    in_days = words_in(column.name)[-1].startswith("day")
    return Clock(times, column.number_sql if in_days else None)


def _times(book: Book, sql: str) -> Floats:
    times = numbers(book, sql)
    return np.nan_to_num(times, nan=float(np.nanmax(times, initial=0)))
