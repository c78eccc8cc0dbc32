"""The reviewer's decisions, as they bear on one book."""

import getpass
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from ...ledger import Book
from ..models.audit import Audit, EarlierDecision
from ..models.finding import Finding
from ..models.review import ReviewEvent, SignOff, StandingException, Status
from ..wording import count
from .book_identity import record_of, same_export
from .decision_file import DecisionFile, Matter, StoredDecision, StoredException, StoredSignOff
from .exceptions import excepted, spellings
from .novelty import new_findings
from .outcomes import Outcome, Outcomes, as_earlier, with_outcome
from .parties import sole_parties, subjects
from .placement import Placement
from .store import DecisionStore
from .traces import cells_of
from .workbook_edits import book_of
from .workbook_lines import WorkbookState

_OF_FINDING = ("id", "title", "checks", "exposure", "currency", "factors")


class _Applied(NamedTuple):
    """Kept until something changes, since a review asks several times a click."""

    audit: Audit
    revision: int
    edition: str  # of the workbook against which findings are `new`
    new: frozenset[str]
    result: Audit


class Decisions:
    """Whatever applies or changes decisions reads the folder again first."""

    def __init__(self, store: DecisionStore, book: Book) -> None:
        self.store, self.book = store, book
        self._placement = Placement(book)
        self._revision = -1
        self._own: dict[str, StoredDecision] = {}
        self._outcomes = Outcomes({}, {})
        self._last: _Applied | None = None

    @property
    def reviewer(self) -> str:
        return self.store.file.names.get(_login(), _login())

    def decided_rows(self) -> frozenset[int]:
        """The rows on which the reviewer has said anything."""
        self._refresh()
        speaking = (each for each in self._own.values() if each.status or each.note)
        rows = {row for each in speaking for row in self._placement.rows(each)}
        return frozenset(row for row in rows if isinstance(row, int))

    def is_cleared(self, finding: Finding) -> bool:
        """For use before the whole list is known."""
        [applied] = self._applied([finding])[0]
        return bool(applied.decision and applied.decision.status == "cleared")

    def apply(self, audit: Audit) -> Audit:
        with self.store.lock:
            self._refresh()
            applied = self._applied_to(audit)
        return applied.model_copy(update={"findings": list(applied.findings)})

    def in_other_periods(self) -> list[EarlierDecision]:
        """Decisions on exports that share no row with this one, but deal with its parties."""
        self._refresh()
        apart = {
            key: each
            for key, each in self.store.file.decisions.items()
            if key not in self._own and self._placement.relation(each.book) == "another period"
        }
        rows = {key: self._placement.rows(each) for key, each in apart.items()}
        return [as_earlier(each) for each in Outcomes(apart, rows).of([])[1]]

    def save(self) -> list[str]:
        """Store what was typed in the workbook, and return notices for the user."""
        self.store.save()
        self._refresh()
        left_out = Counter(
            self._placement.relation(each.book)
            for key, each in self.store.file.decisions.items()
            if key not in self._own and (each.status or each.note)
        )
        kept = {
            "other": "about another book, kept for it and left out of this report. "
            "Give each book its own --out.",
            "another period": "about other periods, kept for them and left out of this report.",
        }
        return self.store.notices + [
            f"{self.store.folder} also holds {count(number, 'decision')} {kept[relation]}"
            for relation, number in left_out.items()
        ]

    def decide(self, finding: Finding, status: Status | None, note: str = "") -> None:
        """`None` reopens the finding, and an empty note keeps the earlier one."""
        changes = {"status": status, "held_open": status is None}
        self.amend(
            [finding], {finding.id: changes | ({"note": note.strip()} if note.strip() else {})}
        )

    def amend(
        self, findings: Sequence[Finding], changes: Mapping[str, Mapping[str, object]]
    ) -> dict[str, ReviewEvent]:
        """Change fields of `ReviewEvent`, by finding id. Returns how each finding stood before."""
        with self.store.changing() as file:
            self._catch_up()
            listed = self._applied_to(self._last.audit).findings if self._last else []
            standing = {finding.id: finding.standing for finding in listed}
            unlisted, _ = self._applied([f for f in findings if f.id not in standing])
            standing |= {finding.id: finding.standing for finding in unlisted}
            before = {finding.id: standing[finding.id] for finding in findings}
            self._add(file, [(f, self._signed(before[f.id], changes[f.id])) for f in findings])
        return before

    def standing(self, findings: Sequence[Finding]) -> list[ReviewEvent]:
        """The last word on each of these findings, where it is about just those rows."""
        self._refresh()
        applied, _ = self._applied(findings)
        return [ReviewEvent() if each.since_decision else each.standing for each in applied]

    def adopt(self, decided: Sequence[tuple[Finding, ReviewEvent]]) -> None:
        """Take over what was decided in another folder, with its reviewer and its time."""
        if decided:
            with self.store.changing() as file:
                self._catch_up()
                self._add(file, decided)

    def amend_earlier(self, finding_id: str, changes: Mapping[str, object]) -> ReviewEvent:
        """As `amend`, for a decision whose finding this run does not raise."""
        with self.store.changing() as file:
            self._catch_up()
            held = [
                each
                for key, each in file.decisions.items()
                if each.id == finding_id
                and (key in self._own or self._placement.relation(each.book) != "other")
            ]
            latest = max(held, key=lambda each: each is file.decisions.get(finding_id))
            file.add(latest, self._signed(latest.latest, changes))
        return latest.latest

    def add_exception(
        self, finding: Finding, reason: str, up_to: Decimal, until: date
    ) -> StandingException:
        subject = subjects(self.book, [finding])[finding.id] or ""
        with self.store.changing() as file:
            terms = StandingException(
                id=f"E-{len(file.exceptions) + 1}",
                subject=subject,
                checks=finding.checks,
                reason=reason,
                up_to=up_to,
                currency=finding.currency,
                until=until,
                by=self.reviewer,
                at=_now(),
            )
            key, names = self._trace(file, [finding]), spellings(self.book, subject)
            file.exceptions.append(StoredException(terms=terms, book=key, names=names))
        if finding.standing.held_open:
            self.amend([finding], {finding.id: {"held_open": False}})
        return terms

    def withdraw_exception(self, exception_id: str, withdrawn: bool = True) -> None:
        by, at = (self.reviewer, _now()) if withdrawn else ("", None)
        with self.store.changing() as file:
            for each in file.exceptions:
                if each.terms.id == exception_id:
                    each.terms = each.terms.model_copy(
                        update={"withdrawn_by": by, "withdrawn_at": at}
                    )

    def sign_off(self, words: SignOff) -> None:
        with self.store.changing() as file:
            file.sign_offs[self._trace(file, [])] = StoredSignOff(words=words, at=_now())

    def name_reviewer(self, name: str) -> None:
        with self.store.changing() as file:
            file.names[_login()] = name or _login()

    def _refresh(self) -> None:
        self.store.refresh()
        self._catch_up()

    def _catch_up(self) -> None:
        if self._revision != self.store.revision:
            self._placement.update(self.store.file, map(book_of, self.store.workbooks))
            self._own = self._placement.own(self.store.file)
            rows = {key: self._placement.rows(each) for key, each in self._own.items()}
            self._outcomes, self._revision = Outcomes(self._own, rows), self.store.revision

    def _add(self, file: DecisionFile, decided: Sequence[tuple[Finding, ReviewEvent]]) -> None:
        findings = [finding for finding, _ in decided]
        key, parties = self._trace(file, findings), sole_parties(self.book, findings)
        for finding, event in decided:
            matter = Matter(
                **{name: getattr(finding, name) for name in _OF_FINDING},
                book=key,
                subject=parties[finding.id],
                fingerprints=[row.fingerprint for row in finding.rows if row.fingerprint],
            )
            file.add(matter, event)

    def _trace(self, file: DecisionFile, findings: Sequence[Finding]) -> str:
        """Record this book and these findings' rows, and return the book's key."""
        record = file.remember(record_of(self.book))
        rows = {row.fingerprint: row.row_id for finding in findings for row in finding.rows}
        self._placement.learn(rows)
        if untraced := {mark: row for mark, row in rows.items() if mark not in record.rows}:
            cells = cells_of(self.book, list(untraced.values()))
            record.rows |= {mark: cells[row].trace for mark, row in untraced.items()}
        return record.key

    def _signed(self, entry: ReviewEvent, changes: Mapping[str, object]) -> ReviewEvent:
        return entry.model_copy(update={**changes, "by": self.reviewer, "at": _now()})

    def _applied_to(self, audit: Audit) -> Audit:
        last = self._last if self._last and self._last.audit is audit else None
        if last and last.revision == self.store.revision:
            return last.result
        run = max(self.store.workbooks, key=_written_at, default=WorkbookState())
        new = last.new if last and last.edition == run.edition else self._new(audit.findings, run)
        findings, gone = self._applied(audit.findings, new)
        changes = {
            "findings": findings,
            "earlier_decisions": [as_earlier(each) for each in gone if self._is_listed(each)],
            "exceptions": [each.terms for each in self._exceptions()],
            "sign_off": self._sign_off(),
        }
        result = audit.model_copy(update=changes)
        self._last = _Applied(audit, self.store.revision, run.edition, new, result)
        return result

    def _applied(
        self, findings: Sequence[Finding], new: frozenset[str] = frozenset()
    ) -> tuple[list[Finding], list[StoredDecision]]:
        self._catch_up()
        outcomes, gone = self._outcomes.of(findings)
        covered = excepted(self.book, findings, self._exceptions())
        touched = new.union(outcomes, covered)
        return [
            with_outcome(f, outcomes.get(f.id, Outcome()), covered.get(f.id), f.id in new)
            if f.id in touched
            else f
            for f in findings
        ], gone

    def _is_listed(self, gone: StoredDecision) -> bool:
        known = bool(gone.fingerprints) or self._placement.relation(gone.book) == "same"
        return known and bool(gone.status or gone.note)

    def _exceptions(self) -> list[StoredException]:
        stored = self.store.file.exceptions
        return [each for each in stored if self._placement.relation(each.book) != "other"]

    def _new(self, findings: Sequence[Finding], last: WorkbookState) -> frozenset[str]:
        record = book_of(last)
        if not last.edition or self._placement.relation(record.key) == "other":
            return frozenset()
        return frozenset(new_findings(findings, last, same_export(record, record_of(self.book))))

    def _sign_off(self) -> SignOff:
        stored = self.store.file.sign_offs
        own = [key for key in stored if self._placement.relation(key) == "same"]
        if not own:
            return SignOff()
        key = max(own, key=lambda key: stored[key].at)
        changed = not same_export(self.store.file.books[key], record_of(self.book))
        return stored[key].words.model_copy(update={"files_changed": changed})


def _written_at(workbook: WorkbookState) -> str:
    return workbook.about.get("at", "")


def _now() -> datetime:
    return datetime.now().astimezone()


def _login() -> str:
    with suppress(OSError, KeyError):  # a container's user may have no name
        return getpass.getuser()
    return "a reviewer"
