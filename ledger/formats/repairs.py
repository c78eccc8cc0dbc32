"""Mend the quoting of text that was written without care for it. Every line keeps its number."""

import csv
import re
from pathlib import Path

from ..cells.amounts import is_number
from ..cells.dates import is_date
from ..store import Store
from ..table import Grid

MOST_BREAKS = 5  # in one row


def holds_rows(cell: str, delimiter: str, width: int) -> bool:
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


def quote_stray_quotes(path: Path, delimiter: str, width: int) -> None:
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
            if cell and not holds_rows(cell[1], delimiter, width):
                out.write(f'"{cell[1]}"')
            else:
                cell = unescaped.match(text, found.start()) or plain.match(text, found.start())
                assert cell
                out.write('"' + cell[1].replace('"', '""') + '"')
            done = cell.end()
        out.write(text[done:])


def quote_broken_cells(store: Store, grid: Grid, path: Path, width: int) -> bool:
    """Rewrite rows that a line break in an unquoted cell has cut in pieces, if there are any."""
    if not 3 <= width <= 200:
        return False
    delimiter, cells = str(grid.delimiter), grid.cells[:width]
    last = _last_filled(store, grid, cells)
    short = {
        line
        for (line,) in store.rows(
            f"""SELECT line FROM {grid.relation} WHERE {last} IS NULL AND breaks = 0
            QUALIFY lead(line) OVER (ORDER BY line) = line + 1
                OR lag(line) OVER (ORDER BY line) = line - 1"""
        )
    }
    if not short:
        return False
    whole = store.rows(
        f"SELECT {', '.join(cells)} FROM {grid.relation} WHERE {last} IS NOT NULL LIMIT 20"
    )
    lines, mended = path.read_text(encoding="utf-8").split("\n"), set[int]()
    for line in sorted(short):
        if line in mended or lines[line - 1].count(delimiter) >= width - 1:
            continue
        end = next(n for n in range(line, line + 999) if n not in short or n > line + MOST_BREAKS)
        row = _joined(lines[line - 1 : end - 1], delimiter, width)
        if row and any(_alike(row, other) for other in whole):
            quoted = ('"' + cell.replace('"', '""') + '"' for cell in row)
            pieces = delimiter.join(quoted).split("\n")
            lines[line - 1 : line - 1 + len(pieces)] = pieces
            mended.update(range(line, line + len(pieces)))
    if mended:
        path.write_text("\n".join(lines), encoding="utf-8", newline="\n")
    return bool(mended)


def _last_filled(store: Store, grid: Grid, cells: list[str]) -> str:
    """The last column that most rows fill, and so the one that a piece of a row lacks."""
    counts = store.row(
        f"SELECT {', '.join(f'count({c})' for c in cells)} FROM (FROM {grid.relation} LIMIT 2000)"
    )
    return [c for c, count in zip(cells, counts, strict=True) if count >= 0.6 * max(counts)][-1]


def _joined(pieces: list[str], delimiter: str, width: int) -> list[str] | None:
    """The row that the first few pieces make, if together they have just the right cells."""
    row: list[str] = []
    for piece in pieces:
        cells = next(csv.reader([piece[:100_000]], delimiter=delimiter), [""])
        if (not row and len(cells) < 2) or len(cells) >= width:
            return None
        row = [*row[:-1], f"{row[-1]}\n{cells[0]}", *cells[1:]] if row else cells
        if len(row) == width:
            return row
    return None


def _alike(row: list[str], other: tuple[str | None, ...]) -> bool:
    """Whether two rows have their figures and dates in the same places."""

    def is_value(cell: str) -> bool:
        return is_number(cell.strip()) or is_date(cell.strip())

    both = [(is_value(a), is_value(b)) for a, b in zip(row, other, strict=True) if a.strip() and b]
    return all(a == b for a, b in both) and sum(a for a, _ in both) >= 2
