"""Text separated by commas, semicolons, tabs or bars, as a grid."""

import csv
import re
from collections import Counter

import duckdb

from ..cells.amounts import is_number
from ..columns.vocabulary import meanings
from ..source import ReadError
from ..store import Store, quote_path, quote_text
from ..table import Grid
from .limits import MAX_COLUMNS, MAX_RECORD_BYTES, TOO_LONG, TOO_WIDE
from .repairs import (
    holds_rows,
    quote_broken_cells,
    quote_split_cells,
    quote_stray_quotes,
    unwrap_cells,
)
from .text import Text, rewrite_lines

DELIMITERS = ",;\t|"


def text_grid(store: Store, text: Text) -> Grid:
    """A file that some system wrote, with its delimiter found and its slips mended."""
    head = _head(text)
    if text.quoted and unwrap_cells(text.path, head):
        head = _head(text)
    delimiter = _delimiter_of(head)
    if text.tabbed and delimiter != "\t":  # banks pad cells with tabs, to keep them text in Excel
        rewrite_lines(text.path, lambda _, line: line.replace("\t", " "))
    grid = delimited_grid(store, text, delimiter)
    width = _usual(_widths(head, delimiter))
    for mend in (quote_broken_cells, quote_split_cells):
        if mend(store, grid, text.path, width):
            store.drop(str(grid.stored))
            grid = delimited_grid(store, Text(text.path, quoted=True), delimiter)
    return grid


def _head(text: Text) -> list[str]:
    with text.path.open(encoding="utf-8") as file:
        return file.read(1 << 18).split("\n")[:2000]


def delimited_grid(store: Store, text: Text, delimiter: str) -> Grid:
    widths = _widths(_head(text), delimiter)
    width, repaired = max(widths, default=1), False
    while True:
        if width > MAX_COLUMNS:
            raise ReadError(TOO_WIDE)
        try:
            grid = _parse(store, text, delimiter, width)
        except duckdb.InvalidInputException as error:
            if "line size" in str(error).lower() and (repaired or not text.quoted):
                raise ReadError(TOO_LONG) from None
            if "Expected Number of Columns" in str(error):
                width = min(2 * width + 8, max(MAX_COLUMNS, width + 1))
                continue
            if repaired:
                raise
        else:
            if repaired or not text.quoted or not _swallows_rows(store, grid, widths):
                return grid
        quote_stray_quotes(text.path, delimiter, _usual(widths))
        repaired = True


def _widths(lines: list[str], delimiter: str) -> Counter[int]:
    filled = (line[:100_000] for line in lines if line.strip())
    return Counter(len(next(csv.reader([line], delimiter=delimiter))) for line in filled)


def _usual(widths: Counter[int]) -> int:
    return max(widths, key=lambda width: (widths[width] * (width > 1), width), default=1)


def _delimiter_of(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        return declared[1]
    if not any(mark in line for line in lines[:200] for mark in DELIMITERS):  # a long preamble
        lines = [line for line in lines if set(line) & set(DELIMITERS)] or lines

    wordy = [line for line in lines if len(line) < 2000 and not re.search(r"\d[.,/-]\d", line)]
    top = [line for line in lines[:20] if line.strip()]

    def fit(delimiter: str) -> tuple[bool, bool, int, bool, int]:
        widths = _widths(lines[:300], delimiter)
        usual = _usual(widths)
        split = sum(count for width, count in widths.items() if width > 1)
        headed = any(_is_header(line.split(delimiter)) for line in wordy[:300])
        dated = sum(any(map(_is_day, line.split(delimiter)[:8])) for line in top) > len(top) / 2
        # Commas also sit inside amounts and names, so on a tie another mark is likelier.
        return (
            headed,
            dated and usual > 1,
            (widths[usual] + split) * (usual > 1),
            delimiter != ",",
            usual,
        )

    best = max(DELIMITERS, key=fit)
    amounts_only = all(re.fullmatch(r"[^,]*|\W*\d[\d.]*,\d\d\W*", line) for line in lines[:300])
    return "\t" if best == "," and amounts_only and "," not in lines[0] else best


def _is_day(cell: str) -> bool:
    return bool(re.fullmatch(r'"?\d{1,4}([-/.])\d\d?\1\d{1,4}"?', cell))


def _is_header(cells: list[str]) -> bool:
    if len(cells) < 2 or any(is_number(cell.strip('" ')) for cell in cells[:60]):
        return False
    roles = [meanings(cell.strip('" ')) for cell in cells[:60] if not set(cell) & set(DELIMITERS)]
    return any("date" in r for r in roles) and any("amount" in r or "debit" in r for r in roles)


def _parse(store: Store, text: Text, delimiter: str, width: int) -> Grid:
    cells = [f"c{place}" for place in range(width)]
    trimmed = ", ".join(f"nullif(trim({cell}), '') AS {cell}" for cell in cells)
    breaks = "0"
    if text.quoted:
        broken = " OR ".join(f"contains({cell}, chr(10))" for cell in cells)
        breaks = f"if({broken}, len(string_split(concat({', '.join(cells)}), chr(10))) - 1, 0)"
    table = store.save(
        f"""SELECT ({breaks})::INTEGER AS breaks, {trimmed}
        FROM read_csv({quote_path(text.path)}, auto_detect = false, header = false,
            delim = {quote_text(delimiter)}, quote = '"', escape = '"', new_line = '\\n',
            null_padding = true, parallel = {not text.quoted}, max_line_size = {MAX_RECORD_BYTES},
            hive_partitioning = false,
            columns = {{{", ".join(f"{cell}: 'VARCHAR'" for cell in cells)}}})"""
    )
    relation = f"(SELECT rowid + 1 AS line, * FROM {table})"
    if store.row(f"SELECT max(breaks) FROM {table}")[0]:
        tidy = ", ".join(f"nullif(trim({c}, ' ' || chr(10)), '') AS {c}" for c in cells)
        relation = store.save(
            f"""SELECT (rowid + 1 + sum(breaks) OVER (ORDER BY rowid ROWS UNBOUNDED PRECEDING)
                - breaks)::BIGINT AS line, breaks, {tidy} FROM {table}"""
        )
        store.drop(table)
        table = relation
    return Grid(relation, ["VARCHAR"] * width, delimiter=delimiter, stored=table)


def _swallows_rows(store: Store, grid: Grid, widths: Counter[int]) -> bool:
    assert grid.delimiter
    rows = store.rows(f"SELECT {', '.join(grid.cells)} FROM {grid.relation} WHERE breaks > 0")
    width = _usual(widths)
    return any(holds_rows(cell, grid.delimiter, width) for row in rows for cell in row if cell)
