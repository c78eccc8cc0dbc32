"""A few hundred of a table's rows in Python, on which readings are tried."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..cells.amounts import millionths, usual_mark
from ..cells.dates import is_date
from ..columns.shapes import BALANCE, TOTAL, holds_numbers, written_as_money
from ..columns.vocabulary import meanings
from ..store import Store
from ..table import LEADING_COLUMNS, MONEY_ROLES, Column, SourceTable

ROWS = 400
MOST_FIGURES = 10
FIGURE_ROLES = {*MONEY_ROLES, "balance", "fee"}
Figures = Sequence[int | None]  # scaled to whole numbers


@dataclass(frozen=True)
class Excerpt:
    cells: dict[Column, Sequence[str | None]]
    figures: dict[Column, Figures]  # the columns that could be money, likeliest first
    size: int

    def groups(self, key: Column) -> list[list[int]]:
        """The rows that share each value. A blank continues the value above it."""
        found: defaultdict[str | None, list[int]] = defaultdict(list)
        last = None
        for row, cell in enumerate(self.cells[key]):
            last = cell or last
            found[last].append(row)
        return [rows for value, rows in found.items() if value]


def first_rows(store: Store, table: SourceTable) -> Excerpt:
    """Neighbours, as a running balance needs."""
    (first,) = store.row(f"SELECT coalesce(min(line), 0) FROM {table.relation}")
    return _excerpt(store, table, f"line < {first + ROWS}")


def whole_days(store: Store, table: SourceTable) -> Excerpt:
    """All the rows of some days, which keeps entries whole however the file is sorted."""
    date = table.roles["date"]
    days = max(1, date.distinct * ROWS // table.size)
    chosen = f"""SELECT {date.name} FROM {table.relation} WHERE {date.name} IS NOT NULL
        GROUP BY 1 HAVING count(*) <= {10 * ROWS} ORDER BY hash({date.name}) LIMIT {days}"""
    return _excerpt(store, table, f"{date.name} IN ({chosen})")


def _excerpt(store: Store, table: SourceTable, condition: str) -> Excerpt:
    columns = [
        column
        for place, column in enumerate(table.columns)
        if column.filled and (place < LEADING_COLUMNS or column in table.roles.values())
    ]
    candidates = _could_be_money(table, columns)
    cells = ", ".join(c.figure if c in candidates else c.text for c in columns)
    rows = store.rows(f"SELECT {cells} FROM {table.relation} WHERE {condition} ORDER BY line")
    places = {columns.index(column) for column in candidates}
    date = columns.index(table.roles["date"]) if table.roles.get("date") in columns else None
    rows = [row for row in rows if _is_record(row, places, date)]
    by_column = dict(zip(columns, zip(*rows, strict=True), strict=False))
    figures = {
        column: parsed
        for column in candidates
        if any(parsed := _parsed(column, by_column.get(column, ())))
    }
    return Excerpt({**by_column}, {**figures}, len(rows))


def _could_be_money(table: SourceTable, columns: list[Column]) -> list[Column]:
    named = {c for role, c in table.roles.items() if role not in FIGURE_ROLES}
    numbers = [
        column
        for column in columns
        if column not in named and column not in (*table.units, *table.links)
        if not meanings(column.header) or FIGURE_ROLES & meanings(column.header).keys()
        if holds_numbers(column) and column.share(is_date) < 0.9
    ]
    numbers = [column for column in columns if column in (*numbers, *_playing(table))]
    numbers.sort(
        key=lambda c: (c not in _playing(table), not meanings(c.header), not written_as_money(c))
    )
    return numbers[:MOST_FIGURES]


def _playing(table: SourceTable) -> list[Column]:
    return [column for role, column in table.roles.items() if role in FIGURE_ROLES]


def _is_record(row: Sequence[str | None], figures: set[int], date: int | None) -> bool:
    if not any(row[place] for place in figures):
        return False
    others = [cell[:200] for place, cell in enumerate(row) if cell and place not in figures]
    if date is not None and (day := row[date]):
        dated = any(letter.isdigit() for letter in day[:12]) and not TOTAL.fullmatch(day[:200])
        return dated and not any(map(BALANCE.fullmatch, others))
    return bool(others) and not any(TOTAL.fullmatch(c) or BALANCE.fullmatch(c) for c in others)


def _parsed(column: Column, cells: Sequence[str | None]) -> list[int | None]:
    mark = "." if column.numeric else usual_mark(column.sample)
    return [millionths(cell, mark) if cell else None for cell in cells]
