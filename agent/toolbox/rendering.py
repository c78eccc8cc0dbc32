"""A tool's result as a model reads it: short, and with ledger text quoted so that it stays data."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import accumulate

from ...findings import Hit, Table
from ...findings.wording import count
from ..text import quoted

LONGEST_CELL = 160
LONGEST_LONE_CELL = 700  # a message, or a memo that was asked for
HIT_LENGTH = 360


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


def fitting(pieces: Sequence[str], room: int, least: int = 1) -> int:
    """How many of the first pieces fit in `room` characters, with a gap after each."""
    fit = sum(used <= room for used in accumulate(len(piece) + 2 for piece in pieces))
    return max(fit, min(least, len(pieces)))


def render_table(
    table: Table, room: int, hidden: Sequence[str] = (), total: int | None = None
) -> tuple[str, list[int]]:
    """The text of as much as fits in `room` characters, and the ids of the rows in it.

    `total` is the number of rows of which the table holds the first.
    """
    if not table.rows:
        return "No rows.", []
    id_at = table.columns.index("row_id") if "row_id" in table.columns else None
    ids = [None if id_at is None else row[id_at] for row in table.rows]
    labels = [f"row {each}: " if isinstance(each, int) else "" for each in ids]
    length = min(LONGEST_LONE_CELL if len(table.rows) <= 2 else LONGEST_CELL, room // 2)
    columns = [
        (_name(name), [cell(row[at], length) for row in table.rows])
        for at, name in enumerate(table.columns)
        if at != id_at and name not in hidden
    ]
    shared = [each for each in columns if all(labels) and len(set(each[1])) == 1]
    varying = [each for each in columns if each not in shared]
    facts = [f"{name}={cells[0]}" for name, cells in shared if cells[0]]
    facts_shown = fitting(facts, room * 2 // 3 if varying else room)
    width = fitting([max([name, *cells], key=len) for name, cells in varying], room // 2)
    common = ", ".join(facts[:facts_shown])
    if len(ids) == 1 and labels[0]:
        head, body = [], [labels[0] + common]
    else:
        head = [f"In each row below: {common}"] if common else []
        head += [" | ".join(name for name, _ in varying[:width])] if varying else []
        body = [
            label + " | ".join(cells[number] for _, cells in varying[:width])
            for number, label in enumerate(labels)
        ]
    shown = fitting(body, room - sum(map(len, head)), least=2)
    columns_cut = len(facts) - facts_shown + len(varying) - width
    cut = _cut((total or len(body)) - shown, table.truncated, columns_cut)
    lines = [*head, *body[:shown], *cut]
    return "\n".join(lines), [each for each in ids[:shown] if isinstance(each, int)]


def _cut(rows: int, has_more: bool, columns: int) -> list[str]:
    parts = [count(rows, "more row")] if rows and not has_more else []
    parts += [f"at least {count(rows + 1, 'more row')}"] if has_more else []
    parts += [count(columns, "more column")] if columns else []
    return [f"({' and '.join(parts)} not shown.)"] if parts else []


def render_hits(hits: Sequence[Hit], left_out: int, room: int) -> tuple[str, list[int]]:
    best = hits[: max(room // HIT_LENGTH, 2)]
    lines = [
        f"- {quoted(' '.join([hit.title + '.', *hit.reasons[:2]]), 320)} "
        + ", ".join(f"row {row}" for row in hit.rows[:4])
        + (f" and {len(hit.rows) - 4:,} more" if len(hit.rows) > 4 else "")
        for hit in best
    ]
    total = len(hits) + left_out
    heading = f"Flagged: {total}." + (f" The strongest {len(best)}:" if total > len(best) else "")
    return "\n".join([heading, *lines]), [row for hit in best for row in hit.rows[:4]]


def _name(column: str) -> str:
    return column if column.isidentifier() and len(column) < 60 else quoted(column, 60)
