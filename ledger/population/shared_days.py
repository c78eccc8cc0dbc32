"""Where two tables hold the same amounts on the same days, as two exports of one book would.

Exports are cut by date, so a true overlap is the end of one table and the start of the other.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ..store import Store
from ..table import SourceTable

ALIKE = 0.8  # the share of rows that must match; the rest may have been posted late
MANY = 5  # matching rows, too many for chance
UNDATED = date(1900, 1, 1)
MATCHED_DAY = "matched_day"  # the day that another export gives the row

Days = Mapping[date, int]


@dataclass(frozen=True)
class SharedDays:
    fuller: int  # places in the list of tables
    other: int
    sign: int  # -1 where the two write the same amount with opposite signs
    first: date
    last: date
    matched: int
    shares: tuple[float, float]  # of each table's rows on those days


def day_and_cents(table: SourceTable) -> str:
    day = next((name for name in (MATCHED_DAY, "date") if name in table.values), "NULL")
    return f"coalesce({day}, DATE '{UNDATED}') AS day, round(amount::DOUBLE * 100) AS cents"


def all_amounts(tables: Sequence[SourceTable]) -> str:
    """SQL for the `place` of each row's table, with its `day` and `cents`."""
    return " UNION ALL ".join(
        f"SELECT {place} AS place, {day_and_cents(table)} FROM {table.relation} WHERE amount != 0"
        for place, table in enumerate(tables)
    )


def shared_days(store: Store, tables: Sequence[SourceTable]) -> Iterator[SharedDays]:
    """For each pair that might overlap. The tables come fullest first."""
    rows = all_amounts(tables)
    counted = store.save(f"SELECT place, day, cents, count(*) AS size FROM ({rows}) GROUP BY ALL")
    days: dict[int, dict[date, int]] = defaultdict(dict)
    for place, day, size in store.rows(f"SELECT place, day, sum(size) FROM {counted} GROUP BY ALL"):
        days[place][day] = size
    pairs = store.rows(
        f"""WITH daily AS (
            SELECT a.place AS fuller, b.place AS other, sign, a.day,
                sum(least(a.size, b.size)) AS matched
            FROM {counted} AS a
            JOIN (SELECT place, day, size, cents * sign AS cents, sign
                FROM {counted}, (VALUES (1), (-1)) AS signs(sign)) AS b
            ON a.day = b.day AND a.cents = b.cents AND a.place < b.place GROUP BY ALL)
        SELECT fuller, other, sign, list(day), list(matched) FROM daily
        GROUP BY ALL ORDER BY other, fuller, sign DESC"""
    )
    store.drop(counted)
    for fuller, other, sign, on, sizes in pairs:
        matched: Days = dict(zip(on, sizes, strict=True))
        if span := _overlap(days[fuller], days[other], matched):
            size = _between(matched, *span)
            shares = size / _between(days[fuller], *span), size / _between(days[other], *span)
            yield SharedDays(fuller, other, sign, *span, size, shares)


def _overlap(one: Days, other: Days, matched: Days) -> tuple[date, date] | None:
    """The last days of either table, or its first, on which most of its rows are in the other."""
    spans = [
        (_between(matched, *span) - ALIKE * _between(own, *span), span)
        for own, rest in ((one, other), (other, one))
        for backwards in (True, False)
        if (span := _matching_end(own, matched, backwards))
        if _between(matched, *span) >= (1 if backwards else MANY)
        if _meet_there(own, rest, span, backwards)
    ]
    return max(spans)[1] if spans else None


def _matching_end(own: Days, matched: Days, backwards: bool) -> tuple[date, date] | None:
    """The run of days, from one end, that has most matched rows over unmatched ones."""
    order = sorted(own, reverse=backwards)
    lead, best, reach = 0, 0, None
    for day in order:
        lead += 2 * matched.get(day, 0) - own[day]
        if lead > best:
            best, reach = lead, day
    if reach is None:
        return None
    first, last = sorted((order[0], reach))
    inside = [day for day in matched if first <= day <= last]
    return min(inside), max(inside)


def _meet_there(own: Days, rest: Days, span: tuple[date, date], backwards: bool) -> bool:
    """Two entities' books run side by side, and may agree by chance on their last day."""

    def beyond(days: Days) -> float:
        outside = (n for day, n in days.items() if (day < span[0] if backwards else day > span[1]))
        return sum(outside) / sum(days.values())

    return min(beyond(own), beyond(rest)) <= 1 - ALIKE


def _between(days: Days, first: date, last: date) -> int:
    return sum(size for day, size in days.items() if first <= day <= last)
