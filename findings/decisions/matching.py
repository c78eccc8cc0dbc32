"""The reviewer's decisions, and the findings to which they apply.

A decision is about rows, known by their fingerprints, so it follows its finding through a re-sort,
a renamed file or an added month, even where the finding's id changes.
"""

from collections import defaultdict
from contextlib import nullcontext
from pathlib import Path
from typing import Self

from ...ledger import Book
from ..models.audit import Audit, EarlierDecision
from ..models.finding import Decision, Finding
from ..wording import count
from .book_identity import holds_any, landmarks
from .decision_file import DecisionError, DecisionFile, Status, StoredDecision, locked

__all__ = ["DecisionError", "Decisions"]


class Decisions:
    """Whatever applies or changes decisions reads the folder again first, since the workbook
    or another chat may have moved on. `notices` says what could not be read."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.notices: list[str] = []
        self._store = DecisionFile.empty()
        self._refresh()

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        """Writes nothing. Raises `DecisionError` for a store that is damaged or too new.

        With no folder, decisions are kept in memory alone.
        """
        return cls(folder)

    def save(self) -> None:
        """Store what was typed in the workbook, so that the workbook can be replaced."""
        self._refresh()
        if self.folder and self._store != DecisionFile.read(self.folder):
            with locked(self.folder):
                self._refresh()
                self._store.write(self.folder)

    def decide(
        self, finding: Finding, status: Status | None, note: str = "", book: Book | None = None
    ) -> None:
        """Saved at once. `None` reopens the finding, and an empty note keeps the earlier one."""
        with locked(self.folder) if self.folder else nullcontext():
            self._refresh()
            earlier = self._store.decisions.get(finding.id, StoredDecision(note=finding.note))
            self._store.decisions[finding.id] = StoredDecision(
                status=status,
                note=note.strip() or earlier.note,
                title=finding.title,
                checks=finding.checks,
                fingerprints=sorted(_fingerprints(finding)),
                landmarks=landmarks(book) if book else [],
            )
            if self.folder:
                self._store.write(self.folder)
        self._index()

    def decided_rows(self, book: Book) -> frozenset[int]:
        """The rows of this book on which the reviewer has said anything."""
        records = [record for record in self._store.decisions.values() if _speaks(record)]
        wanted = {fingerprint for record in records for fingerprint in record.fingerprints}
        return frozenset(book.rows_with(sorted(wanted)).values()) if wanted else frozenset()

    def about_other_books(self, book: Book) -> set[str]:
        """The ids of decisions made on a book that shares no file or known row with this one."""
        ids_by_book: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for key, record in self._store.decisions.items():
            if record.landmarks and _speaks(record):
                ids_by_book[tuple(record.landmarks)].append(key)
        return {
            key
            for marks, ids in ids_by_book.items()
            if not holds_any(book, set(marks).union(*(self._rows[each] for each in ids)))
            for key in ids
        }

    def is_cleared(self, finding: Finding) -> bool:
        """For use before the whole list is known. Errs towards open where `apply` may not."""
        rows = _fingerprints(finding)
        ids = [key for key in self._related(finding) if self._rows[key] == rows]
        status, _, _ = self._outcome(finding, ids)
        return status == "cleared"

    def apply(self, audit: Audit) -> Audit:
        self._refresh()
        present = {finding.id for finding in audit.findings}
        used = set(present)
        findings: list[Finding] = []
        for finding in audit.findings:
            # A decision whose own finding is still here is about that finding alone.
            ids = [key for key in self._related(finding) if key not in present]
            used.update(ids)
            status, note, change = self._outcome(finding, ids)
            decision = Decision(status=status, note=note) if status else None
            update = {"decision": decision, "note": note, "since_decision": change}
            findings.append(finding.model_copy(update=update))
        gone = [
            EarlierDecision(id=key, title=record.title, status=record.status, note=record.note)
            for key, record in sorted(self._store.decisions.items())
            if key not in used and _speaks(record)
        ]
        return audit.model_copy(update={"findings": findings, "earlier_decisions": gone})

    def _refresh(self) -> None:
        if self.folder:
            self._store = DecisionFile.read(self.folder)
            self.notices = self._store.take_edits(self.folder)
        self._index()

    def _index(self) -> None:
        self._rows = {key: set(old.fingerprints) for key, old in self._store.decisions.items()}
        self._ids_by_row: dict[str, list[str]] = defaultdict(list)
        for key, rows in self._rows.items():
            for fingerprint in rows:
                self._ids_by_row[fingerprint].append(key)

    def _related(self, finding: Finding) -> list[str]:
        """Decisions on the same rows, or on some of them for the same reason."""
        if not self._ids_by_row:
            return []
        rows, checks = _fingerprints(finding), set(finding.checks)
        sharing = {key for row in rows for key in self._ids_by_row.get(row, ())}
        return sorted(
            key
            for key in sharing
            if self._rows[key] == rows or not checks.isdisjoint(self._store.decisions[key].checks)
        )

    def _outcome(self, finding: Finding, related: list[str]) -> tuple[Status | None, str, str]:
        """The finding's status and note, and what has changed since they were given."""
        stored = self._store.decisions
        ids = [finding.id] if finding.id in stored else self._latest(related)
        note = " | ".join(dict.fromkeys(stored[key].note for key in ids if stored[key].note))
        decided = [key for key in ids if stored[key].status]
        if not decided:
            return None, note, ""
        seen = set[str]().union(*(self._rows[key] for key in decided))
        joined = len(_fingerprints(finding) - seen) if seen else 0
        confirmed = any(stored[key].status == "confirmed" for key in decided)
        if not joined:
            return "confirmed" if confirmed else "cleared", note, ""
        rows = count(joined, "new row")
        if confirmed:
            return "confirmed", note, f"{rows} joined this finding after it was confirmed."
        return None, note, f"Reopened: {rows} joined this finding after it was cleared."

    def _latest(self, ids: list[str]) -> list[str]:
        """Leave out a decision that was made again after more rows had joined."""
        return [key for key in ids if not any(self._rows[key] < self._rows[other] for other in ids)]


def _fingerprints(finding: Finding) -> set[str]:
    return {row.fingerprint for row in finding.rows if row.fingerprint}


def _speaks(record: StoredDecision) -> bool:
    return bool(record.status or record.note)
