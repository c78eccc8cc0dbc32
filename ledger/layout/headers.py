"""Find the headers in a grid, and so the tables, their titles and their columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from ..cells.amounts import is_number
from ..cells.dates import is_date
from ..columns.shapes import is_value
from ..columns.vocabulary import meanings, words
from ..source import ReadError, Source
from ..store import Store
from ..table import LEADING_COLUMNS, MONEY_ROLES, Column, Grid, SourceTable

Cells = Sequence[str | None]
PREAMBLE_ROWS = 1_000
SAMPLE_SIZE = 100


def find_tables(store: Store, grid: Grid, source: Source) -> list[SourceTable]:
    """One table per distinct header. Lines above the first, and the headers, are set aside."""
    if grid.headers is not None:
        return [_table(store, grid, source, grid.headers, "true")]
    grid, tail = _cut_blank_tail(store, grid)
    cells = ", ".join(grid.cells)
    head = store.rows(
        f"SELECT line, {cells} FROM {grid.relation} WHERE line <= {PREAMBLE_ROWS} ORDER BY line"
    )
    rows: list[Cells] = [row[1:] for row in head]
    start, has_header = _start_of_table(rows)
    if len(head) == PREAMBLE_ROWS and not any(c and is_date(c) for row in rows[-20:] for c in row):
        _refuse_late_header(store, grid, rows)
    aside = {row[0]: "title" if any(row[1:]) else "blank line" for row in head[:start]}
    tables: list[SourceTable] = []
    if start < len(head):
        headers: dict[int, Cells] = (
            {head[start][0]: rows[start]} if has_header else {head[start][0] - 1: ()}
        )
        if has_header:
            headers |= _later_headers(store, grid, head[start][0], rows[start])
            if start and (joined := _two_line_header(rows[start - 1], rows[start])):
                headers = {n: joined if row == rows[start] else row for n, row in headers.items()}
        for header, lines in _by_wording(headers).items():
            if has_header:
                aside |= dict.fromkeys(lines, "repeated header") | {lines[0]: "header"}
            under = _under(store, lines, sorted(headers))
            table = _table(store, grid, source, headers[lines[0]] if header else (), under)
            title = "\n".join(";".join(filter(None, row)) for row in rows[:start] if any(row))
            tables.append(replace(table, title=title))
    return [table.listing(aside | tail) for table in tables[:1]] + tables[1:]


def _cut_blank_tail(store: Store, grid: Grid) -> tuple[Grid, dict[int, str]]:
    """A spreadsheet may save a million empty rows. They are set aside as one run."""
    filled = f"coalesce({', '.join(grid.cells)}) IS NOT NULL"
    last, end = store.row(
        f"""SELECT coalesce(max(line) FILTER ({filled}), 0), coalesce(max(line), 0)
        FROM {grid.relation}"""
    )
    if end - last <= PREAMBLE_ROWS:
        return grid, {}
    cut = replace(grid, relation=f"(FROM {grid.relation} WHERE line <= {last})")
    return cut, {last + 1: f"blank lines, to line {end}"}


def _refuse_late_header(store: Store, grid: Grid, head: list[Cells]) -> None:
    if len(grid.cells) < 2 or any(map(_names_transactions, head[:50])):
        return
    for line, *row in store.rows(
        f"""SELECT line, {", ".join(grid.cells)} FROM {grid.relation}
        WHERE line > {PREAMBLE_ROWS} AND c1 IS NOT NULL ORDER BY line LIMIT 20"""
    ):
        if _names_transactions(row) and row not in map(list, head):
            raise ReadError(
                f"its header is on line {line:,}, past the limit of {PREAMBLE_ROWS:,} lines; "
                "delete the lines above it"
            )


def _is_wordy(row: Cells) -> bool:
    filled = [cell for cell in row if cell]
    return bool(filled) and sum(map(is_value, filled)) <= len(filled) // 8


def _names_transactions(row: Cells) -> bool:
    """Whether a row names a column of money, and another of dates or parties."""
    if not _is_wordy(row):
        return False
    roles = [meanings(cell) for cell in row if cell and not cell.endswith(":")]
    return any(MONEY_ROLES & r.keys() for r in roles) and any(
        "date" in r and not MONEY_ROLES & r.keys() for r in roles
    )


def _start_of_table(rows: list[Cells]) -> tuple[int, bool]:
    """The index of the first row of the table, and whether that row is a header."""
    widths = [sum(map(bool, row)) for row in rows]
    counts = Counter(filter(None, widths))
    if not counts:
        return len(rows), False
    usual = max(counts, key=lambda width: (counts[width] * width**2, width))
    full = [n for n, width in enumerate(widths) if width >= max(0.6 * usual, min(usual, 2))]
    records = 0
    for index, row in enumerate(rows):
        if widths[index] > 1 and _names_transactions(row):
            return index, True
        if widths[index] >= 0.6 * usual and any(cell and is_date(cell) for cell in row):
            records += widths[index] > 2
            if records > 5:
                break
    data = next((n for n in full if not _is_wordy(rows[n])), len(rows))
    above = [n for n in full[:30] if n < data and _could_head(rows[n], rows[n + 1 : n + 200])]
    if not above:
        return _first_record(rows, full[0]), False
    if data > full[0] + 30 or data == len(rows):  # nothing but words, so only the first can head
        return full[0], above[0] == full[0]
    return max(above, key=lambda n: sum(bool(meanings(c)) for c in rows[n] if c)), True


def _first_record(rows: list[Cells], start: int) -> int:
    """With no header, a short row above is no title if its date and figure are in their places."""

    def places(row: Cells, test: Callable[[str], bool]) -> set[int]:
        return {place for place, cell in enumerate(row) if cell and test(cell)}

    def is_figure(cell: str) -> bool:
        return is_number(cell) and not is_date(cell)

    while start and all(
        places(rows[start - 1], test) & places(rows[start], test) for test in (is_date, is_figure)
    ):
        start -= 1
    return start


def _two_line_header(upper: Cells, lower: Cells) -> Cells | None:
    """`Invoice` over `Number`, where reading them together makes more sense of the columns."""
    if not _is_wordy(upper) or sum(map(bool, upper)) < 2:
        return None
    joined = [" ".join(filter(None, pair)) or None for pair in zip(upper, lower, strict=True)]

    def sense(row: Cells) -> float:
        return sum(1 / (1 + min(r.values())) ** 0.5 for c in row if c and (r := meanings(c)))

    return joined if sense(joined) > sense(lower) and _names_transactions(joined) else None


def _could_head(row: Cells, below: list[Cells]) -> bool:
    others = [other for other in below if other != row]
    recurs = any(cell and cell == other[n] for other in others for n, cell in enumerate(row))
    known = sum(bool(meanings(cell)) for cell in row if cell)
    return known > 1 or not (recurs or any(len(cell) > 80 for cell in row if cell))


def _later_headers(store: Store, grid: Grid, after: int, first: Cells) -> dict[int, Cells]:
    cells = ", ".join(grid.cells)
    if not any(MONEY_ROLES & meanings(cell).keys() for cell in first if cell):
        place = next(n for n, cell in enumerate(first) if cell)
        wanted = f"c{place} = (SELECT c{place} FROM {grid.relation} WHERE line = {after})"
    else:
        joined = f"concat_ws('|', {', '.join(grid.cells[:40])})"
        wanted = rf"""NOT regexp_matches({joined}, '\d[.,/-]\d|(^|\|)\d+(\||$)')
            AND contains({joined}, '|')"""
    rows = store.rows(
        f"SELECT line, {cells} FROM {grid.relation} WHERE line > {after} AND {wanted}"
    )
    return {
        row[0]: row[1:]
        for row in sorted(rows, key=lambda row: row[0])
        if row[1:] == first or _names_transactions(row[1:]) or _names_summary(row[1:])
        if row[1:] == first or row[0] > after + 1  # guidance under a header is no new table
    }


def _names_summary(row: Cells) -> bool:
    """A header such as `Department, Total` that starts a table with no dates."""
    roles = [meanings(cell) for cell in row if cell]
    figures = sum(bool({*MONEY_ROLES, "balance"} & r.keys()) for r in roles)
    if figures > 1 and len(roles) > 2 and not any(cell and is_value(cell) for cell in row):
        return True
    return len(roles) > 1 and all(roles) and any(MONEY_ROLES & r.keys() for r in roles[1:])


def _by_wording(headers: dict[int, Cells]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for line, row in headers.items():
        groups.setdefault("|".join(words(cell or "") for cell in row), []).append(line)
    if "" in groups and any(headers[groups[""][0]]):
        groups["|"] = groups.pop("")
    return groups


def _under(store: Store, own: list[int], every: list[int]) -> str:
    """SQL for the lines under the given headers, up to the next header of any table."""
    listed = store.save_lines(every) if len(every) > 1 else None
    if len(own) == len(every):
        return f"line > {own[0]}" + (f" AND line NOT IN (FROM {listed})" if listed else "")
    ends = dict(pairwise(every))
    return " OR ".join(f"line > {n}" + (f" AND line < {ends[n]}" if n in ends else "") for n in own)


def _table(store: Store, grid: Grid, source: Source, headers: Cells, condition: str) -> SourceTable:
    relation = f"(SELECT line, {', '.join(grid.cells)} FROM {grid.relation} WHERE {condition})"
    seen: Counter[str] = Counter()
    columns: list[Column] = []
    for place, (name, kind) in enumerate(zip(grid.cells, grid.types, strict=True)):
        given = re.sub(r"\s+", " ", headers[place] or "").strip() if place < len(headers) else ""
        columns.append(Column(distinct_header(given, place, seen), name, kind, written=given))
    size, columns = _profile(store, relation, columns)
    return SourceTable(source, grid, relation, [c for c in columns if c.written or c.filled], size)


def distinct_header(written: str, place: int, seen: Counter[str]) -> str:
    """A name for a blank header, or a number for a repeated one. It is counted in `seen`."""
    header = written or f"column {place + 1}"
    seen[header.lower()] += 1
    uses = seen[header.lower()]
    return header if uses == 1 else f"{header} ({uses})"


def _measures(column: Column, place: int) -> str:
    cell = column.name
    filled = f"FILTER ({cell} IS NOT NULL)"
    if place < LEADING_COLUMNS or meanings(column.header):
        sample = f"min_by({cell}, content, {SAMPLE_SIZE}) {filled}::VARCHAR[]"
        return f"count({cell}), approx_count_distinct({cell}), {sample}"
    # Hundreds of features can play no role, and only need a hint of whether they are numbers.
    return f"count({cell}), 0, list_distinct([min({cell})])::VARCHAR[]"


def _profile(store: Store, relation: str, columns: list[Column]) -> tuple[int, list[Column]]:
    content = f"hash({', '.join(column.name for column in columns[:30])})"
    measures = ", ".join(_measures(column, place) for place, column in enumerate(columns))
    size, *found = store.row(
        f"SELECT count(*), {measures} FROM (SELECT *, {content} AS content FROM {relation})"
    )
    return size, [
        replace(column, filled=found[n], distinct=found[n + 1], sample=found[n + 2] or [])
        for n, column in zip(range(0, len(found), 3), columns, strict=True)
    ]
