"""Exports that date the same row differently, as by the day of purchase and the day of posting."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ..store import Store
from ..table import SourceTable
from .shared_days import ALIKE, MANY, MATCHED_DAY, all_amounts, day_and_cents

MOST_LAG = 5  # days
FEWEST = 3


@dataclass(frozen=True)
class NearDays:
    fuller: int  # places in the list of tables
    other: int
    days: dict[int, date]  # a line of the other table -> the day of its match
    first: date
    last: date
    clear: bool  # too long a run for a batch that was paid again a few days later


def near_days(store: Store, tables: Sequence[SourceTable]) -> Iterator[NearDays]:
    """For each pair of which the same run of amounts is in both, a few days apart."""
    rows = all_amounts(tables)
    pairs = store.rows(
        f"""WITH once AS MATERIALIZED (
            SELECT place, cents, min(day) AS day FROM ({rows}) GROUP BY ALL HAVING count(*) = 1),
        near AS (
            SELECT a.place AS fuller, b.place AS other, min(b.day) AS first, max(b.day) AS last,
                count(*) AS size
            FROM once AS a JOIN once AS b ON a.cents = b.cents AND a.place < b.place
            WHERE abs(a.day - b.day) <= {MOST_LAG}
            GROUP BY ALL HAVING count_if(a.day != b.day) >= {FEWEST})
        SELECT fuller, other, first, last FROM near
        JOIN once ON place = other AND day BETWEEN first AND last
        GROUP BY fuller, other, first, last, size HAVING size >= count(*) / 2 ORDER BY ALL"""
    )
    for fuller, other, first, last in pairs:
        lag = timedelta(MOST_LAG)
        ours = _rows(store, tables[fuller], first - 2 * lag, last + 2 * lag)
        theirs = _rows(store, tables[other], first - lag, last + lag)
        days = _matched_days(ours, theirs)
        inside = [line in days for line, day, _ in theirs if first <= day <= last]
        if sum(inside) >= ALIKE * len(inside):
            clear = len(days) >= MANY and last - first > lag
            yield NearDays(fuller, other, days, first, last, clear)


def with_matched_days(store: Store, table: SourceTable, days: dict[int, date]) -> SourceTable:
    moved = store.save_rows({"moved_line": "BIGINT", "moved_to": "DATE"}, days.items())
    join = f"LEFT JOIN {moved} ON moved_line = line"
    return table.with_values({MATCHED_DAY: "coalesce(moved_to, date)"}, join)


Rows = list[tuple[int, date, float]]


def _rows(store: Store, table: SourceTable, first: date, last: date) -> Rows:
    return store.rows(
        f"""SELECT line, {day_and_cents(table)} FROM {table.relation}
        WHERE amount != 0 AND date BETWEEN '{first}' AND '{last}' ORDER BY date, line"""
    )


def _matched_days(ours: Rows, theirs: Rows) -> dict[int, date]:
    """One to one, each with the nearest day that has its amount."""
    waiting: dict[tuple[float, date], int] = defaultdict(int)
    for _, day, cents in ours:
        waiting[cents, day] += 1
    days: dict[int, date] = {}
    for lag in sorted(range(-MOST_LAG, MOST_LAG + 1), key=abs):
        for line, day, cents in theirs:
            near = day + timedelta(lag)
            if line not in days and waiting.get((cents, near)):
                waiting[cents, near] -= 1
                days[line] = near
    return days
