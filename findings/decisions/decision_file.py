"""`decisions.json`: every decision made in a report folder, from the workbook or from chat."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from ..atomic import replace_files
from .workbook_edits import WORKBOOK, Cells, WorkbookError, WorkbookLine, read_entries

STORE = "decisions.json"
LOCK = ".decisions.lock"
VERSION = 1

Status = Literal["confirmed", "cleared"]
STATUS_TYPED: dict[str, Status | None] = {
    "confirmed": "confirmed",
    "confirm": "confirmed",
    "cleared": "cleared",
    "clear": "cleared",
    "open": None,
    "": None,
}


class DecisionError(OSError):
    """The stored decisions cannot be read. The message is one line with the cause and the fix."""


@contextmanager
def locked(folder: Path) -> Generator[None]:
    """Held from reading the store to writing it, so that no other reviewer's decision is lost."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        yield


class StoredDecision(BaseModel):
    """With no status and no note, it records that the reviewer took both back."""

    status: Status | None = None
    note: str = ""
    title: str = ""
    checks: list[str] = []
    fingerprints: list[str] = []  # the rows that the reviewer had in front of them
    landmarks: list[str] = []  # of the book that they came from


class DecisionFile(BaseModel):
    version: int
    decisions: dict[str, StoredDecision]  # by finding id
    # By workbook edition and finding id, so that an old edit never overrides a newer decision.
    edits_taken: dict[str, dict[str, Cells]] = {}

    @classmethod
    def empty(cls) -> Self:
        return cls(version=VERSION, decisions={})

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / STORE
        if not path.exists():
            return cls.empty()
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise DecisionError(f"{path} is from a newer crossfoot: upgrade to read it")
            return cls.model_validate(stored)
        except (ValueError, KeyError, TypeError) as error:
            raise DecisionError(
                f"{path} is damaged, so nothing was changed: restore it, or move it away to "
                f"carry on from the decisions in {WORKBOOK}"
            ) from error

    def write(self, folder: Path) -> None:
        replace_files({folder / STORE: self.model_dump_json(indent=1).encode()})

    def take_edits(self, folder: Path) -> list[str]:
        """Take in what was typed in the workbook since it was last read. Returns notices."""
        path = folder / WORKBOOK
        if not path.exists():
            return []
        try:
            edition, entries = read_entries(path)
        except WorkbookError as error:
            return [
                f"No decisions were read from {path}: {error}. "
                f"Mend it, save it as {WORKBOOK} and run again to bring them in."
            ]
        decided = {row for record in self.decisions.values() for row in record.fingerprints}
        for entry in entries:
            # An untouched line may only be showing a decision stored under an earlier id.
            inherited = entry.typed == entry.written and not decided.isdisjoint(entry.fingerprints)
            if entry.id in self.decisions or (any(entry.typed + entry.written) and not inherited):
                self._take(edition, entry)
        return [
            f"{path}: the decision {entry.typed[0][:40]!r} on {entry.id} was not applied. "
            "Choose Confirmed or Cleared."
            for entry in entries
            if entry.typed[0].casefold() not in STATUS_TYPED
        ]

    def _take(self, edition: str, entry: WorkbookLine) -> None:
        before = self.edits_taken.get(edition, {}).get(entry.id, entry.written)
        decision, note = entry.typed
        if entry.id not in self.decisions:
            self.decisions[entry.id] = StoredDecision(
                status=STATUS_TYPED.get(entry.written[0].casefold()),
                note=note,
                title=entry.title,
                checks=entry.checks,
                landmarks=entry.landmarks,
            )
        record = self.decisions[entry.id]
        if decision != before[0]:
            record.status = STATUS_TYPED.get(decision.casefold(), record.status)
        if note != before[1]:
            record.note = note
        if decision != before[0] or not record.fingerprints:
            record.fingerprints = entry.fingerprints or record.fingerprints
        if entry.typed != before:
            self.edits_taken.setdefault(edition, {})[entry.id] = entry.typed
