"""What is kept of a decided row, to know it again once its fingerprint has changed.

A fingerprint rests on the reading, so a new column, a `--map` or a better reader changes it.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from pydantic import BaseModel

from ...ledger import Book, quote_name
from ...ledger.fingerprints import NAMING, normal

MOST_COLUMNS = 60
MOST_OTHERS = 20
NOT_NAMES = ("amount", "debit", "credit", "label")


class RowTrace(BaseModel):
    """Cells are kept as short hashes."""

    file: str = ""  # its SHA-256
    sheet: str | None = None
    line: int = 0
    named: dict[str, str] = {}  # by naming role; "" where the cell was blank
    others: str = ""


class RowCells(NamedTuple):
    """A row of the book in hand."""

    trace: RowTrace
    values: dict[str, str]  # made `normal`, by naming role and by original column
    keys: frozenset[str]
    spare: list[str]  # the original columns that hold no amount and no label


@lru_cache(maxsize=50_000)
def cell_key(cell: str) -> str:
    text = normal(cell)
    if not text.isascii():  # a wrong encoding garbles accents, and leaves the rest alone
        plain = re.sub(r"[^a-z0-9]", "", text)
        text = plain if 2 * len(plain) >= len(text) else text
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8] if text else ""


def with_cells(place: RowTrace, named: Mapping[str, str], others: Iterable[str]) -> RowTrace:
    keys = list(filter(None, map(cell_key, others)))[:MOST_OTHERS]
    cells = {"named": {role: cell_key(cell) for role, cell in named.items()}}
    return place.model_copy(update=cells | {"others": " ".join(keys)})


def cells_of(book: Book, row_ids: Sequence[int]) -> dict[int, RowCells]:
    roles = [role for role in NAMING if book.has(role)]
    originals = list(book.columns)[:MOST_COLUMNS]
    spare = [name for name in originals if book.columns[name] not in NOT_NAMES]
    others = [name for name in spare if book.columns[name] not in ("date", *NAMING)]
    names = [*roles, *originals]
    selected = ", ".join(map(quote_name, ["row_id", "file", "sheet", "line", *names]))
    files = {source.file: source.sha256 for source in book.sources}
    found: dict[int, RowCells] = {}
    for row_id, file, sheet, line, *cells in book.rows(row_ids, selected):
        values = dict(zip(names, map(normal, cells), strict=True))
        trace = with_cells(
            RowTrace(file=files.get(file, ""), sheet=sheet, line=line),
            {role: values[role] for role in roles},
            (values[name] for name in others),
        )
        found[row_id] = RowCells(trace, values, frozenset(map(cell_key, values.values())), spare)
    return found


def agree(then: RowTrace, now: RowCells) -> bool:
    """Whether a row of the same date and amount still holds all that named the traced one."""
    spare = set(then.others.split())
    for role, key in then.named.items():
        held = now.trace.named.get(role)
        # The column may have gone, and left its role empty or to a column that was spare.
        if held is not None and held != key and held not in spare and not (key and key in now.keys):
            return False
    if named := set(filter(None, then.named.values())):
        return not named.isdisjoint(now.keys)
    return bool(spare) and spare <= now.keys


def likeness(then: RowTrace, now: RowCells) -> int:
    """For choosing among twins."""
    return len(now.keys.intersection([*then.named.values(), *then.others.split()]) - {""})
