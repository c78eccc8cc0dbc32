"""Where the stored decisions stand in the book in hand, and which are about other books."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ...ledger import Book
from .book_identity import BookRecord, Relation, record_of, relation, strangers
from .decision_file import DecisionFile, StoredDecision
from .relocation import Found, Search, locate

Rows = frozenset[int | str]  # row ids, and the fingerprints of rows that the book does not hold


class Placement:
    """Each fingerprint is looked for once."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._records: dict[str, BookRecord] = {}
        self._sought: dict[str, set[str]] = defaultdict(set)
        self._found: dict[str, Found] = defaultdict(dict)

    def update(self, file: DecisionFile, further: Iterable[BookRecord] = ()) -> None:
        self._records = {record.key: record for record in further} | file.books
        wanted = {key: set(record.landmarks) for key, record in self._records.items()}
        for decision in file.decisions.values():
            wanted[decision.book].update(decision.fingerprints)
        searches = {
            key: Search(self._records[key], sorted(fresh), self._found[key])
            for key, marks in wanted.items()
            if (fresh := marks - self._sought[key])
        }
        if searches:
            locate(self.book, list(searches.values()))
        for key, search in searches.items():
            self._sought[key].update(search.wanted)

    def learn(self, rows: Mapping[str, int]) -> None:
        """Rows of this very book need no search."""
        record = record_of(self.book)
        self._sought[record.key].update(rows)
        self._found[record.key] |= {mark: (row_id,) for mark, row_id in rows.items()}

    def relation(self, key: str) -> Relation:
        sought, found = len(self._sought[key]), len(self._found[key])
        return relation(self._records[key], record_of(self.book), sought, found)

    def rows(self, decision: StoredDecision) -> Rows:
        found = self._found[decision.book]
        return frozenset(row for mark in decision.fingerprints for row in found.get(mark, (mark,)))

    def own(self, file: DecisionFile) -> dict[str, StoredDecision]:
        """The decisions about this book, by their keys in the file."""
        same = {key for key in file.books if self.relation(key) == "same"}
        return {
            key: decision
            for key, decision in file.decisions.items()
            if decision.book in same or self._is_extract(decision) or self._is_bare(decision)
        }

    def _is_bare(self, decision: StoredDecision) -> bool:
        """From a workbook that lost its hidden sheet, so that only its id says what it is about."""
        return not decision.fingerprints and not self._records[decision.book].landmarks

    def _is_extract(self, decision: StoredDecision) -> bool:
        """This export may be little more than the decided rows."""
        found = self._found[decision.book]
        return (
            bool(decision.fingerprints)
            and all(mark in found for mark in decision.fingerprints)
            and not strangers(self._records[decision.book], record_of(self.book))
        )
