"""The postings of a plain-text ledger as tables, one for each of its files."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...source import ReadError, SetAside, Source
from ...store import Store
from ...table import Column, Grid, SourceTable
from ..files import sha256


class Posting(NamedTuple):
    line: int  # the transaction's first
    date: date
    amount: Decimal  # at cost or price
    currency: str | None
    account: str
    account_type: str | None
    vendor: str | None
    description: str | None
    entry: str
    source: str | None
    tolerance: Decimal  # how far the entry may be from balancing
    units: Decimal
    commodity: str | None
    flag: str | None
    tags: str | None


EXACT = "DECIMAL(38, 18)"
ROUNDING = Decimal("1e-12")  # weights that came from a division are cut to 18 decimals
TYPES = dict.fromkeys(Posting._fields, "VARCHAR") | {
    "line": "BIGINT",
    "date": "DATE",
    "amount": EXACT,
    "tolerance": EXACT,
    "units": "DOUBLE",
}
ORIGINALS = ("units", "commodity", "flag", "tags")
HEADERS = {
    "date": "date",
    "amount": "weight",
    "vendor": "payee",
    "account": "account",
    "description": "narration",
}


class EntryNames:
    """Names that rest on a transaction's content, so that they survive its moving."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()

    def next(self, day: date, content: object) -> str:
        name = f"{day} {hashlib.sha256(repr(content).encode()).hexdigest()[:8]}"
        self.seen[name] += 1
        return name if self.seen[name] == 1 else f"{name} ({self.seen[name]})"


def sources_of(files: Sequence[Path], name: str) -> dict[str, Source]:
    """By full path. Included files are named relative to the first, as the user named that."""

    def shown(file: Path) -> str:
        return os.path.normpath(Path(name).parent / os.path.relpath(file, files[0].parent))

    return {
        str(file): Source(
            file=shown(file) if place else name, sha256=sha256(file), columns=dict(HEADERS)
        )
        for place, file in enumerate(files)
    }


def posting_tables(
    store: Store,
    sources: Mapping[str, Source],
    postings: Mapping[str, list[Posting]],
    reason: Callable[[list[str]], str],
) -> tuple[SourceTable, ...]:
    """`reason` says, from its words, why a line that gave no postings is set aside."""
    if not any(postings.values()):
        doubts = next(iter(sources.values())).warnings[:1]
        raise ReadError(". ".join(["it holds no transactions", *doubts]))
    for file, source in sources.items():
        loaded = {posting.line for posting in postings[file]}
        for line, text in enumerate(Path(file).read_bytes().splitlines(), 1):
            if line not in loaded and text[:1].isalnum():
                why = reason(text.decode("latin-1").split())
                source.set_aside.append(SetAside(line=line, reason=why))
        if loaded:
            source.notes.append(f"A row is a posting. Transactions: {len(loaded):,}.")
    return tuple(_table(store, source, postings[file]) for file, source in sources.items())


def _table(store: Store, source: Source, postings: list[Posting]) -> SourceTable:
    rows = ([f"{v:f}" if isinstance(v, Decimal) else v for v in posting] for posting in postings)
    saved = store.save_rows(TYPES, rows)
    columns = [Column(name, name, TYPES[name], filled=len(postings)) for name in ORIGINALS]
    values = frozenset(TYPES.keys() - {"line", *ORIGINALS})
    grid = Grid(saved, [], headers=[])
    return SourceTable(source, grid, saved, columns, len(postings), values=values, journal=True)
