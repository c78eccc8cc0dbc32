"""Mend the quoting of text that was written without care for it. Every line keeps its number."""

import csv
import re
from pathlib import Path

from ..cells.dates import is_date
from ..columns.shapes import is_value
from ..store import Store
from ..table import Grid
from .text import lines_at, rewrite_lines

MOST_BREAKS = 5  # in one row
MOST_SPLIT_ROWS = 2_000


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
    lines, mended = lines_at(path, short), dict[int, str]()
    for line in sorted(short):
        if line in mended or lines[line].count(delimiter) >= width - 1:
            continue
        end = next(n for n in range(line, line + 999) if n not in short or n > line + MOST_BREAKS)
        row = _joined([lines[n] for n in range(line, end)], delimiter, width)
        if row and any(_alike(row, other) for other in whole):
            mended.update(enumerate(_quoted(row, delimiter).split("\n"), line))
    if mended:
        rewrite_lines(path, mended.get)
    return bool(mended)


def unwrap_cells(path: Path, head: list[str]) -> bool:
    """Undo what is done for Excel or by it: `="1.50"`, and quotes around a whole line."""
    as_formula = re.compile(r'(?<![^\n,;\t|])=(?="(?!0\d+"|\d{12})[^"\n]*"(?:[,;\t|\n]))')
    wrapped = re.compile(r'^"((?:[^"\n]++|"")++)"[,;]*$', re.M)
    inner = [found[1] for line in head if (found := wrapped.match(line))]
    rows = [line for line in inner if re.search(r'[,;]""|""[,;]', line) and line.count('""') > 1]
    is_wrapped = any(any(map(is_date, re.split('[,;"]', line))) for line in rows[:20])
    if not is_wrapped and not as_formula.search("\n".join(head)):
        return False
    text = path.read_text(encoding="utf-8")
    if is_wrapped:
        text = wrapped.sub(lambda line: line[1].replace('""', '"'), text)
    path.write_text(as_formula.sub("", text), encoding="utf-8", newline="\n")
    return True


def quote_split_cells(store: Store, grid: Grid, path: Path, width: int) -> bool:
    """Rewrite rows in which a text holds the delimiter, if only one place for it makes sense."""
    if not 3 <= width < min(len(grid.cells), 200):
        return False
    delimiter, beyond = str(grid.delimiter), f"coalesce({', '.join(grid.cells[width:])})"
    long = store.rows(f"SELECT line FROM {grid.relation} WHERE {beyond} NOT NULL AND breaks = 0")
    whole = store.rows(
        f"""SELECT {", ".join(grid.cells[:width])} FROM {grid.relation}
        WHERE {beyond} IS NULL LIMIT 40"""
    )
    if not 0 < len(long) <= MOST_SPLIT_ROWS:
        return False
    mended: dict[int, str] = {}
    for line, text in lines_at(path, {line for (line,) in long}).items():
        cells = next(csv.reader([text[:100_000]], delimiter=delimiter))
        if row := _rejoined(cells, delimiter, width, whole):
            mended[line] = _quoted(row, delimiter)
    if mended:
        rewrite_lines(path, mended.get)
    return bool(mended)


def _rejoined(
    cells: list[str], delimiter: str, width: int, whole: list[tuple[str | None, ...]]
) -> list[str] | None:
    """In a sentence, a space follows the mark. The row's figures must be out of place as it is."""
    size = len(cells) - width + 1
    if size < 2 or any(_alike(cells[:width], other) for other in whole):
        return None
    found: dict[bool, list[list[str]]] = {True: [], False: []}
    for start in range(width):
        pieces = cells[start : start + size]
        if all(piece.strip() and not _is_value(piece) for piece in pieces):
            row = [*cells[:start], delimiter.join(pieces), *cells[start + size :]]
            if any(_alike(row, other) for other in whole):
                found[all(piece.startswith(" ") for piece in pieces[1:])].append(row)
    likeliest = found[True] or found[False]
    return likeliest[0] if len(likeliest) == 1 else None


def _quoted(row: list[str], delimiter: str) -> str:
    return delimiter.join('"' + cell.replace('"', '""') + '"' for cell in row)


def _is_value(cell: str) -> bool:
    return is_value(cell.strip())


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
    both = [
        (_is_value(a), _is_value(b)) for a, b in zip(row, other, strict=True) if a.strip() and b
    ]
    return all(a == b for a, b in both) and sum(a for a, _ in both) >= 2
