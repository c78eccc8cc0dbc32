"""Take into the store what was typed in a workbook since it was last read."""

import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from html import unescape
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..models.review import ReviewEvent, SignOff, Status
from .book_identity import BookRecord
from .decision_file import DecisionFile, Matter, StoredSignOff, first_record, when
from .last_report import LastReport
from .workbook_lines import SIGN_OFF_HEADINGS, WorkbookLine, WorkbookState, read_workbook

STATUS_TYPED: dict[str, Status | None] = {
    "confirmed": "confirmed",
    "confirm": "confirmed",
    "cleared": "cleared",
    "clear": "cleared",
    "open": None,
    "": None,
}
AMOUNT = re.compile(r"(\d{1,15}|\d{1,3}(,\d{3}){1,4})(\.\d+)?")
SIGN_OFF = "sign-off"


def amount_typed(text: str) -> Decimal | None:
    """Raises `ValueError` for anything but a blank or a plain amount."""
    if text and not AMOUNT.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not an amount, such as 1250.50")
    return Decimal(text.replace(",", "")) if text else None


def book_of(state: WorkbookState) -> BookRecord:
    if "book" in state.about:
        return BookRecord.model_validate(state.about["book"])
    return first_record(state.about.get("landmarks", []))


class WorkbookEdits:
    """Raises `WorkbookError` for a file that cannot be read."""

    def __init__(self, path: Path, content: bytes, store: DecisionFile) -> None:
        self.state = read_workbook(content)
        self.notices = [f"{path}: {remark}." for remark in self.state.remarks]
        self._path, self._store = path, store
        self._report = LastReport(path.parent, content)
        self._book = book_of(self.state) if self.state.edition else self._report.book()
        self._by = _last_saved_by(content)
        self._at = datetime.fromtimestamp(path.stat().st_mtime).astimezone()

    def take(self) -> None:
        store = self._store
        decided = {row for record in store.decisions.values() for row in record.fingerprints}
        for line in self.state.lines.values():
            # An untouched line may only be showing a decision that is stored under another id.
            known = line.id in store.decisions or not decided.isdisjoint(line.fingerprints)
            if any(line.written) and not known and "exception" not in line.flags:
                self._add(line, self._changed(ReviewEvent(), line.id, ["", "", ""], line.written))
            before = self._taken(line.id, line.written, line.typed)
            if line.typed != before:
                entry = self._changed(self._standing(line), line.id, before, line.typed)
                self._add(line, entry.model_copy(update={"by": self._by, "at": self._at}))
        self._take_sign_off()
        self._trace_decided_rows()

    def _taken(self, key: str, written: list[str], typed: list[str]) -> list[str]:
        """The cells as they were last read. From now on, they are as typed."""
        before = self._store.edits_taken.get(self.state.edition, {}).get(key, written)
        if typed != before:
            self._store.edits_taken.setdefault(self.state.edition, {})[key] = typed
        return before

    def _standing(self, line: WorkbookLine) -> ReviewEvent:
        """What the line shows, unless the finding was decided again after it was written."""
        if own := self._store.find(line.id, self._book.key):
            return own.latest
        held, written = self._store.decisions.get(line.id), self.state.about.get("at")
        if held and written and when(held.latest) > datetime.fromisoformat(written):
            return held.latest
        shown = self._changed(ReviewEvent(), line.id, ["", "", ""], line.written)
        return shown.model_copy(update={"overpaid": held.latest.overpaid if held else None})

    def _changed(
        self, entry: ReviewEvent, key: str, before: list[str], after: list[str]
    ) -> ReviewEvent:
        decision, note, recovered = after
        changes: dict[str, object] = {"note": note} if note != before[1] else {}
        if decision.casefold() not in STATUS_TYPED:
            self.notices.append(
                f"{self._path}: the decision {decision[:40]!r} on {key} was not applied. "
                "Choose Confirmed or Cleared."
            )
        elif decision != before[0]:
            status = STATUS_TYPED[decision.casefold()]
            changes |= {"status": status, "held_open": status is None}
        if recovered != before[2]:
            try:
                changes["recovered"] = amount_typed(recovered)
            except ValueError as error:
                self.notices.append(f"{self._path}: Recovered on {key} was not applied: {error}.")
        return entry.model_copy(update=changes)

    def _add(self, line: WorkbookLine, entry: ReviewEvent) -> None:
        held = self._store.decisions.get(line.id)
        # An earlier decision's line has no rows, nor has any once the hidden sheet is deleted.
        keeps_rows = held and ("earlier" in line.flags or not self.state.edition)
        matter: Matter = held if held and keeps_rows else self._matter(line)
        self._store.add(matter, entry)

    def _matter(self, line: WorkbookLine) -> Matter:
        return self._report.matter(line, self._store.remember(self._book))

    def _trace_decided_rows(self) -> None:
        """Also those that the first release stored, which kept nothing but fingerprints."""
        untraced = [
            (self._store.books[record.book], mark)
            for record in self._store.decisions.values()
            for mark in record.fingerprints
            if mark not in self._store.books[record.book].rows
        ]
        wanted = {mark for _, mark in untraced}
        lines = [
            line for line in self.state.lines.values() if wanted.intersection(line.fingerprints)
        ]
        traces = {m: trace for line in lines for m, trace in self._report.traces(line).items()}
        for book, mark in untraced:
            if mark in traces:
                book.rows[mark] = traces[mark]

    def _take_sign_off(self) -> None:
        names, key = list(SIGN_OFF_HEADINGS), self._book.key
        written = [str(self.state.about.get("sign_off", {}).get(name, "")) for name in names]
        typed = [
            self.state.sign_off.get(name, old) for name, old in zip(names, written, strict=True)
        ]
        before = self._taken(SIGN_OFF, written, typed)
        lost = any(written[1:]) and not self._store.sign_offs
        if typed != before or lost:
            held = self._store.sign_offs.get(key)
            words = (
                held.words if held else SignOff.model_validate(dict(zip(names, typed, strict=True)))
            )
            edits = {n: new for n, old, new in zip(names, before, typed, strict=True) if new != old}
            self._store.remember(self._book)
            words = words.model_copy(update=edits)
            self._store.sign_offs[key] = StoredSignOff(words=words, at=self._at)


def _last_saved_by(content: bytes) -> str:
    """The name that the spreadsheet program recorded."""
    name = ""
    with suppress(BadZipFile, KeyError), ZipFile(BytesIO(content)) as parts:
        properties = parts.read("docProps/core.xml").decode(errors="replace")
        if saved := re.search(r"lastModifiedBy>([^<]+)<", properties):
            name = unescape(saved[1]).strip()
    return "the workbook" if name in ("", "crossfoot") else f"{name}, in the workbook"
