"""Tell a later export of one book from another book altogether. A file's name is no identity."""

import hashlib
from collections.abc import Collection
from datetime import date
from typing import Literal

from pydantic import BaseModel

from ...ledger import Book
from .traces import RowTrace, cell_key, cells_of

SAMPLED_ROWS = 16
REGULARS = 60
ENOUGH_ROWS = 3  # two clients may well share a row or two, such as a subscription

Relation = Literal["same", "another period", "other"]


class BookRecord(BaseModel):
    """One export, as it was read when decisions were made on it."""

    files: list[str] = []  # each one's SHA-256
    landmarks: list[str] = []  # the fingerprints of a few rows from its first to its last
    headers: list[str] = []  # hashed, as are the regulars
    regulars: list[str] = []  # the parties with the most rows
    period: tuple[date, date] | None = None
    rows: dict[str, RowTrace] = {}  # by fingerprint: the landmarks and the decided rows

    @property
    def key(self) -> str:
        # The first release kept only landmarks, and its files are learnt later.
        marks = self.files + self.landmarks if self.headers else self.landmarks
        return hashlib.sha256(" ".join(marks).encode()).hexdigest()[:12]


def record_of(book: Book) -> BookRecord:
    return book.once("book record", lambda: _record(book))


def _record(book: Book) -> BookRecord:
    size = book.size or sum(len(table.ids) for table in book.references.values())
    spread = sorted({(size - 1) * n // (SAMPLED_ROWS - 1) for n in range(SAMPLED_ROWS)})
    spread = spread if size else []
    landmarks, cells = book.fingerprints(spread), cells_of(book, spread)
    sources = [source for source in book.sources if source.rows and not source.excluded]
    # Clients may share a reference file, such as a price list.
    audited = [source for source in sources if source.table == "lines"] or sources
    days = [day for source in audited for day in (source.first_date, source.last_date) if day]
    who = next((role for role in ("party", "description", "account") if book.has(role)), "NULL")
    regulars = book.query(
        f"""SELECT {who} AS name FROM lines WHERE name IS NOT NULL
        GROUP BY ALL ORDER BY count(*) DESC, name LIMIT {REGULARS}"""
    )
    return BookRecord(
        files=sorted(source.sha256 for source in audited if source.sha256),  # a DataFrame has none
        landmarks=landmarks,
        headers=[cell_key(name) for name in book.columns][:REGULARS] or [""],
        regulars=[cell_key(row.name) for row in regulars],
        period=(min(days), max(days)) if days else None,
        rows={mark: cells[row].trace for mark, row in zip(landmarks, spread, strict=True)},
    )


def relation(then: BookRecord, now: BookRecord, sought: int, found: int) -> Relation:
    """`found` of the `sought` rows that are known of the earlier export are in this one."""
    files = {*then.files, *(then.rows[mark].file for mark in then.rows if not then.files)}
    if not files.isdisjoint(now.files):
        return "same"
    if not sought:
        return "other" if files else "same"
    alike = _mostly_shared(then.regulars, now.regulars)
    if found >= min(ENOUGH_ROWS, sought / 2) or (found and alike):
        return "same"
    # Over the same days, one client's two exports would have had rows in common.
    if alike and _mostly_shared(then.headers, now.headers) and _apart(then, now):
        return "another period"
    return "other"


def same_export(then: BookRecord, now: BookRecord) -> bool:
    return then.files == now.files if then.files else then.landmarks == now.landmarks


def strangers(then: BookRecord, now: BookRecord) -> bool:
    """Whether the two are known to deal with different parties."""
    return bool(then.regulars and now.regulars) and not _mostly_shared(then.regulars, now.regulars)


def _mostly_shared(these: Collection[str], those: Collection[str]) -> bool:
    return 2 * len(set(these).intersection(those)) > min(len(these), len(those))


def _apart(then: BookRecord, now: BookRecord) -> bool:
    """A few late postings may overlap."""
    if not then.period or not now.period:
        return False
    starts, ends = zip(then.period, now.period, strict=True)
    shorter = min(end - start for start, end in (then.period, now.period))
    return min(ends) - max(starts) < shorter / 4
