"""`decisions.json`: all that was decided in a report folder, in a browser, workbook or chat."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from pydantic import BaseModel, Field, model_validator

from ...ledger.fingerprints import FINGERPRINT
from ..models.finding import Factor
from ..models.review import ReviewEvent, SignOff, StandingException, Status
from .book_identity import BookRecord
from .workbook_lines import WORKBOOK

STORE = "decisions.json"
LOCK = ".decisions.lock"
VERSION = 2


class DecisionError(OSError):
    """The stored decisions cannot be read. The message is one line with the cause and the fix."""


@contextmanager
def locked(folder: Path) -> Generator[None]:
    """Held from reading the store to writing it, so that no other reviewer's decision is lost."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        yield


class Matter(BaseModel):
    """A finding, as the reviewer had it in front of them."""

    id: str
    book: str = ""  # a key of `DecisionFile.books`
    title: str = ""
    checks: list[str] = []
    subject: str | None = None
    exposure: Decimal | None = None
    currency: str | None = None
    factors: list[Factor] = []
    fingerprints: list[str] = []


class StoredDecision(Matter):
    """With no status and no note, it records that the reviewer took both back."""

    status: Status | None = None  # this and the note repeat the last entry, for other programs
    note: str = ""
    history: list[ReviewEvent] = Field(min_length=1)

    @property
    def latest(self) -> ReviewEvent:
        return self.history[-1]


class StoredException(BaseModel):
    terms: StandingException
    book: str
    names: list[str]  # the subject's spellings, since a later run may prefer another


class StoredSignOff(BaseModel):
    words: SignOff
    at: datetime


class DecisionFile(BaseModel):
    version: int = VERSION
    # By finding id. One made on another export of the same id moves to `ID@BOOK`.
    decisions: dict[str, StoredDecision] = {}
    exceptions: list[StoredException] = []
    sign_offs: dict[str, StoredSignOff] = {}  # by book
    names: dict[str, str] = {}  # login -> the name that its reviewer gave
    books: dict[str, BookRecord] = {}
    # By workbook edition and finding id, so that an old edit never overrides a newer decision.
    edits_taken: dict[str, dict[str, list[str]]] = {}

    @model_validator(mode="after")
    def _knows_its_books(self) -> Self:
        named = {each.book for each in [*self.decisions.values(), *self.exceptions]}
        if not named.union(self.sign_offs) <= self.books.keys():
            raise ValueError("a book is missing")
        return self

    @classmethod
    def parse(cls, content: bytes | None, path: Path) -> Self:
        if content is None:
            return cls()
        try:
            stored = json.loads(content)
            if stored["version"] > VERSION:
                raise DecisionError(f"{path} is from a newer crossfoot: upgrade to read it")
            return cls.model_validate(_from_first(stored) if stored["version"] == 1 else stored)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise DecisionError(
                f"{path} is damaged, so nothing was changed: restore it, or move it away to "
                f"carry on from the decisions in {WORKBOOK}"
            ) from error

    def content(self) -> bytes:
        return self.model_dump_json(indent=1).encode()

    def remember(self, book: BookRecord) -> BookRecord:
        if book.key not in self.books:
            self.books[book.key] = book.model_copy(deep=True)
        return self.books[book.key]

    def find(self, finding_id: str, book: str) -> StoredDecision | None:
        held = self.decisions.get(finding_id)
        return held if held and held.book == book else self.decisions.get(f"{finding_id}@{book}")

    def add(self, matter: Matter, entry: ReviewEvent) -> None:
        before = self.find(matter.id, matter.book)
        self.decisions.pop(f"{matter.id}@{matter.book}", None)
        if (held := self.decisions.get(matter.id)) and held.book != matter.book:
            self.decisions[f"{held.id}@{held.book}"] = held
        self.decisions[matter.id] = StoredDecision(
            **{name: getattr(matter, name) for name in Matter.model_fields},
            status=entry.status,
            note=entry.note,
            history=[*(before.history if before else []), entry],
        )


def when(entry: ReviewEvent) -> datetime:
    """The first release kept no times, so its decisions come first."""
    return entry.at or datetime.min.replace(tzinfo=UTC)


def first_record(marks: list[str]) -> BookRecord:
    """The first release knew a book by its landmarks, and by its files' names."""
    return BookRecord(landmarks=[mark for mark in marks if FINGERPRINT.fullmatch(mark)])


def _from_first(stored: dict[str, Any]) -> dict[str, Any]:
    books: dict[str, BookRecord] = {}
    decisions: dict[str, object] = {}
    for key, old in stored["decisions"].items():
        book = first_record(old.get("landmarks", []))
        books[book.key] = book
        entry = {"status": old.get("status"), "note": old.get("note", "")}
        decisions[key] = old | {"id": key, "book": book.key, "history": [entry]}
    taken = {
        edition: {key: [*cells, ""] for key, cells in edits.items()}
        for edition, edits in stored.get("edits_taken", {}).items()
    }
    return {"decisions": decisions, "books": books, "edits_taken": taken}
