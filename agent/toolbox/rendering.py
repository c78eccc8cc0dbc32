"""A tool's result as a model reads it: short, and with ledger text quoted so that it stays data."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from ...findings import Hit, Table
from ..text import clip, quoted

LONGEST_CELL = 160
LONGEST_LONE_CELL = 700  # a message, or a memo that was asked for
MOST_HITS = 5


def cell(value: object, length: int = LONGEST_CELL) -> str:
    match value:
        case None:
            return ""
        case bool() | int():
            return str(value).lower()
        case Decimal() | float() if value != value or abs(value) > 1e30:
            return str(value)
        case Decimal():
            return f"{value:.2f}" if round(value, 2) == value else f"{value:f}".rstrip("0")
        case float():
            return f"{value:.2f}" if abs(value) >= 1 else f"{Decimal(f'{value:.3g}'):f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
        case str() | list() | dict():
            return quoted(str(value), length)
        case _:
            return str(value)


def render_table(table: Table, room: int, hidden: Sequence[str] = ()) -> tuple[str, list[int]]:
    """The text of as many rows as fit in `room` characters, and the ids of those rows."""
    if not table.rows:
        return "No rows.", []
    id_at = table.columns.index("row_id") if "row_id" in table.columns else None
    length = LONGEST_LONE_CELL if len(table.rows) <= 2 else LONGEST_CELL
    columns = {
        name: [cell(row[at], length) for row in table.rows]
        for at, name in enumerate(table.columns)
        if at != id_at and name not in hidden
    }
    is_list = id_at is not None
    shared = {name: cells[0] for name, cells in columns.items() if is_list and len(set(cells)) == 1}
    varying = [name for name in columns if name not in shared]
    facts = clip(", ".join(f"{_name(n)}={text}" for n, text in shared.items() if text), room)
    if is_list and len(table.rows) == 1 and isinstance(only := table.rows[0][id_at or 0], int):
        return f"row {only}: {facts}", [only]
    lines = [f"In every row: {facts}"] * bool(facts)
    lines += [clip(" | ".join(map(_name, varying)), room // 2)] * bool(varying)
    ids: list[int] = []
    used, shown = sum(map(len, lines)), 0
    for number, row in enumerate(table.rows):
        row_id = None if id_at is None else row[id_at]
        line = clip(" | ".join(columns[name][number] for name in varying), room // 2)
        line = f"row {row_id}: {line}" if isinstance(row_id, int) else line
        used += len(line) + 1
        if used > room and number >= 2:
            break
        lines.append(line)
        ids += [row_id] if isinstance(row_id, int) else []
        shown += 1
    if table.truncated or shown < len(table.rows):
        lines.append("(More rows are not shown.)")
    return "\n".join(lines), ids


def render_hits(hits: Sequence[Hit], left_out: int) -> tuple[str, list[int]]:
    best = hits[:MOST_HITS]
    lines = [
        f"- {quoted(' '.join([hit.title + '.', *hit.reasons[:2]]), 320)} "
        + ", ".join(f"row {row}" for row in hit.rows[:4])
        for hit in best
    ]
    total = len(hits) + left_out
    heading = f"Flagged: {total}." + " The strongest:" * (total > len(best))
    return "\n".join([heading, *lines]), [row for hit in best for row in hit.rows[:4]]


def _name(column: str) -> str:
    return column if column.isidentifier() and len(column) < 60 else quoted(column, 60)
