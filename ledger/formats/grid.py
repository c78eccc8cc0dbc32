"""Grid: a file's cells as a DuckDB relation (line, c0, c1, ...), before anything is understood."""

import csv
import re
from collections import Counter
from pathlib import Path

import duckdb

from ..columns.vocabulary import meanings
from ..source import ReadError
from ..store import Store, quote_name, quote_path, quote_text
from ..table import NUMBER_TYPES, Grid
from .files import Text

MAX_COLUMNS = 2_000
MAX_RECORD_BYTES = 1_000_000
DELIMITERS = ",;\t|"
TOO_WIDE = f"it has more than the limit of {MAX_COLUMNS:,} columns"
TOO_LONG = f"a row or cell is longer than the limit of {MAX_RECORD_BYTES:,} bytes"


def delimited_grid(store: Store, text: Text, delimiter: str | None = None) -> Grid:
    with text.path.open(encoding="utf-8") as file:
        head = file.read(1 << 18).split("\n")[:2000]
    delimiter = delimiter or _delimiter_of(head)
    widths = _widths(head, delimiter)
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
        _quote_stray_quotes(text.path, delimiter, _usual(widths))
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

    def fit(delimiter: str) -> tuple[bool, int, bool, int]:
        widths = _widths(lines[:300], delimiter)
        usual = _usual(widths)
        split = sum(count for width, count in widths.items() if width > 1)
        headed = any(_is_header(line.split(delimiter)) for line in wordy)
        # Commas also sit inside amounts and names, so on a tie another mark is likelier.
        return headed, (widths[usual] + split) * (usual > 1), delimiter != ",", usual

    wordy = [line for line in lines if len(line) < 2000 and not re.search(r"\d[.,/-]\d", line)][
        :300
    ]
    best = max(DELIMITERS, key=fit)
    amounts_only = all(re.fullmatch(r"[^,]*|\W*\d[\d.]*,\d\d\W*", line) for line in lines[:300])
    return "\t" if best == "," and amounts_only and "," not in lines[0] else best


def _is_header(cells: list[str]) -> bool:
    if len(cells) < 2 or not re.search("(?i)dat", "".join(cells)):
        return False
    roles = [meanings(cell.strip('" ')) for cell in cells[:60] if not set(cell) & set(DELIMITERS)]
    return any("date" in r for r in roles) and any("amount" in r or "debit" in r for r in roles)


def _parse(store: Store, text: Text, delimiter: str, width: int) -> Grid:
    cells = [f"c{place}" for place in range(width)]
    trimmed = ", ".join(f"nullif(trim({cell}), '') AS {cell}" for cell in cells)
    breaks = f"len(string_split(concat({', '.join(cells)}), chr(10))) - 1" if text.quoted else "0"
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


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether a quoted cell has run over the end of its row and into another."""
    lines = cell.split("\n")
    if len(lines) < 2 or width < 2:
        return False
    mark = re.escape(delimiter)
    if re.search(
        rf"{mark}-?\d+\.\d\d({mark}[^\n]*)?\n[^\n]*?\d[-/.]\w+[-/.]\d+{mark}", cell[:5000]
    ):
        return True  # the end of one row, with its amount, and the start of the next
    marks = cell.count(delimiter) - cell.count(delimiter + " ") * (delimiter in ",;")
    return marks >= (width - 1) * (len(lines) - 1) and (width > 2 or delimiter != ",")


def _swallows_rows(store: Store, grid: Grid, widths: Counter[int]) -> bool:
    assert grid.delimiter
    rows = store.rows(f"SELECT {', '.join(grid.cells)} FROM {grid.relation} WHERE breaks > 0")
    width = _usual(widths)
    return any(_holds_rows(cell, grid.delimiter, width) for row in rows for cell in row if cell)


def _quote_stray_quotes(path: Path, delimiter: str, width: int) -> None:
    """Rewrite cells whose quotes are just text, as in `"Best" Foods` or `"12 pipe`."""
    mark = re.escape(delimiter)
    end = rf"(?= *(?:{mark}|\n))"
    opening = re.compile(rf'(?<![^\n{mark}]) ?"')
    proper = re.compile(rf' ?"((?:[^"]++|""){{0,10000}}+)"{end}')
    unescaped = re.compile(rf' ?"((?:(?!{mark}")[^\n]){{0,10000}}?)"{end}')
    plain = re.compile(rf"([^\n{mark}]*)")
    text, done = path.read_text(encoding="utf-8"), 0
    with path.open("w", encoding="utf-8", newline="\n") as out:
        while found := opening.search(text, done):
            out.write(text[done : found.start()])
            cell = proper.match(text, found.start())
            if cell and not _holds_rows(cell[1], delimiter, width):
                out.write(f'"{cell[1]}"')
            else:
                cell = unescaped.match(text, found.start()) or plain.match(text, found.start())
                assert cell
                out.write('"' + cell[1].replace('"', '""') + '"')
            done = cell.end()
        out.write(text[done:])


def typed_grid(store: Store, relation: str, line: str = "row_number() OVER ()") -> Grid:
    """Parquet, JSON and data frames, which name and type their own columns."""
    types = store.types(relation)
    if len(types) > MAX_COLUMNS:
        raise ReadError(TOO_WIDE)
    cells = ", ".join(
        f"{_plain_value(quote_name(name), kind)} AS c{place}"
        for place, (name, kind) in enumerate(types.items())
    )
    table = store.save(f"SELECT {line} AS line, {cells} FROM {relation}")
    return Grid(table, list(store.types(table).values())[1:], headers=list(types), stored=table)


def _plain_value(column: str, kind: str) -> str:
    if kind in ("FLOAT", "DOUBLE"):
        return f"CASE WHEN isfinite({column}) THEN {column} END"
    if NUMBER_TYPES.fullmatch(kind) or kind in ("DATE", "BOOLEAN"):
        return column
    if kind.startswith("TIMESTAMP") and not kind.endswith("]"):
        return f"timezone('UTC', {column})" if "ZONE" in kind else f"{column}::TIMESTAMP"
    return f"nullif(trim({column}::VARCHAR), '')"


def parquet_grid(store: Store, path: Path) -> Grid:
    return typed_grid(store, f"read_parquet({quote_path(path)}, hive_partitioning = false)")


def json_grid(store: Store, text: Text) -> Grid:
    """JSON Lines, or one array of objects. Values stay text, so that money stays exact."""
    objects = store.save(
        f"""SELECT json FROM read_json_objects({quote_path(text.path)}, format = 'auto',
            hive_partitioning = false)"""
    )
    keys = store.rows(
        f"""SELECT key FROM (SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS place
            FROM (SELECT DISTINCT json_keys(json) AS keys FROM {objects}))
        GROUP BY key ORDER BY min(place), key LIMIT {MAX_COLUMNS + 1}"""
    )
    if len(keys) > MAX_COLUMNS:
        raise ReadError(TOO_WIDE)
    headers: list[str] = [key for (key,) in keys]
    pointers = [quote_text("/" + key.replace("~", "~0").replace("/", "~1")) for key in headers]
    with text.path.open(encoding="utf-8") as file:
        starts = [number for number, line in enumerate(file, 1) if line.lstrip().startswith("{")]
    (size,) = store.row(f"SELECT count(*) FROM {objects}")
    lines = store.save_rows(
        {"line": "BIGINT"}, zip(starts if len(starts) == size else range(1, size + 1))
    )
    cells = ", ".join(f"nullif(trim(cells[{n + 1}]), '') AS c{n}" for n in range(len(headers)))
    table = store.save(
        f"""SELECT line, {cells} FROM (SELECT line, json ->> [{", ".join(pointers)}] AS cells
            FROM {objects} POSITIONAL JOIN {lines})"""
    )
    store.drop(objects)
    return Grid(table, ["VARCHAR"] * len(headers), headers=headers, stored=table)
