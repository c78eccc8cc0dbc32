"""Find in today's book the rows that earlier exports knew by their fingerprints.

A row is the same if it is on the same line of the very same file, or has the same fingerprint, or
has the same date and amount and still holds the cells that named it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ...ledger import Book
from ...ledger.fingerprints import FINGERPRINT
from .book_identity import ENOUGH_ROWS, BookRecord
from .proofs import UNPROVED, prove
from .readings import Buckets, other_buckets, usual_buckets
from .traces import RowTrace, agree, cells_of, likeness

MOST_READINGS = 4

# One line can be read as two rows, as when it proves to be both sides of a journal entry.
Found = dict[str, tuple[int, ...]]


@dataclass
class Search:
    """For some rows of one earlier export."""

    record: BookRecord
    wanted: Collection[str]
    found: Found = field(default_factory=Found)

    @property
    def missing(self) -> dict[str, int]:
        """Each one's bucket."""
        marks = (FINGERPRINT.fullmatch(mark) for mark in self.wanted if mark not in self.found)
        return {mark[0]: int(mark[1], 16) for mark in marks if mark}

    def explained_by(self, buckets: Buckets) -> int:
        return sum(bucket in buckets for bucket in self.missing.values())


def locate(book: Book, searches: Collection[Search]) -> None:
    """All together, since each step reads the whole book."""
    marks = {mark for search in searches for mark in search.wanted}
    exact = book.rows_with(marks | {_second_twin(mark) for mark in marks})
    lines = _rows_by_line(book, [s.record.rows.get(mark) for s in searches for mark in s.wanted])
    for search in searches:
        for mark in search.wanted:
            trace = search.record.rows.get(mark)
            if trace and (rows := lines.get((trace.file, trace.sheet, trace.line))):
                search.found[mark] = (exact[mark],) if exact.get(mark) in rows else rows
            # Twins are numbered by their other cells, so a new column can swap them.
            elif mark in exact and not (trace and trace.others and _is_twin(mark, exact)):
                search.found[mark] = (exact[mark],)
    usual = usual_buckets(book, {n for search in searches for n in search.missing.values()})
    for search in searches:
        _match(book, search, usual, exact)
    lost = [search for search in searches if len(search.missing) >= ENOUGH_ROWS]
    others = other_buckets(book, {n for search in lost for n in search.missing.values()})
    for search in lost:
        # One row's due date may be another's date. A changed reading moves many rows at once.
        enough = max(len(search.missing) / 3, ENOUGH_ROWS)
        for buckets in sorted(others, key=search.explained_by, reverse=True)[:MOST_READINGS]:
            if search.explained_by(buckets) >= enough:
                _match(book, search, buckets, exact)


def _second_twin(mark: str) -> str:
    return mark.rpartition("-")[0] + "-2"


def _is_twin(mark: str, exact: Collection[str]) -> bool:
    return bool(FINGERPRINT.fullmatch(mark)) and _second_twin(mark) in exact


def _rows_by_line(
    book: Book, traces: Collection[RowTrace | None]
) -> dict[tuple[str, str | None, int], tuple[int, ...]]:
    files = {source.file: source.sha256 for source in book.sources}
    present = set(files.values()) - {""}
    wanted = sorted({trace.line for trace in traces if trace and trace.file in present})
    if not wanted:
        return {}
    rows = book.query(
        """SELECT file, sheet, line, list(row_id ORDER BY row_id) AS ids FROM main.lines
        WHERE line IN (SELECT unnest(from_json($lines, '["BIGINT"]'))) GROUP BY ALL""",
        {"lines": json.dumps(wanted)},
    )
    return {(files.get(row.file, ""), row.sheet, row.line): tuple(row.ids) for row in rows}


def _match(book: Book, search: Search, buckets: Buckets, exact: Mapping[str, int]) -> None:
    """Pair missing rows with rows of their buckets, the most alike first, and each only once."""
    pairs = [(mark, row) for mark, n in search.missing.items() for row in buckets.get(n, ())]
    if not pairs:
        return
    cells = cells_of(book, sorted({row.row_id for _, row in pairs}))
    traces = defaultdict(RowTrace, search.record.rows)
    fitting = {
        (mark, row)
        for mark, row in pairs
        if exact.get(mark) == row.row_id or agree(traces[mark], cells[row.row_id])
    }
    rivals, fits = Counter(mark for mark, _ in pairs), Counter(mark for mark, _ in fitting)
    doubtful = sorted((p for p in pairs if fits[p[0]] != 1), key=lambda pair: rivals[pair[0]])
    # A row whose cells are known, and are in no candidate, is not worth a long search.
    gone = {mark for mark in rivals if not fits[mark] and any(traces[mark].named.values())}
    proofs = prove(doubtful, cells, gone)
    ranked = sorted(
        (
            -likeness(traces[mark], cells[row.row_id]),
            proofs.get((mark, row), UNPROVED),  # a refund may differ by its sign alone
            exact.get(mark) != row.row_id,
            mark,
            row.row_id,
        )
        for mark, row in fitting | proofs.keys()
    )
    taken = {row for rows in search.found.values() for row in rows}
    for *_, mark, row in ranked:
        if mark not in search.found and row not in taken:
            search.found[mark] = (row,)
            taken.add(row)
