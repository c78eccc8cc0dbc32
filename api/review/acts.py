"""What a reviewer does in the browser. Each act is saved at once, and says what it did."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...findings import Finding
from ...findings.decisions.parties import subjects
from ...findings.decisions.workbook_lines import workbooks_in
from ...findings.models.review import ReviewEvent
from ...findings.wording import count
from ...report.wording.text import clip, label
from ...tools import ToolError
from ..session import Session
from . import forms


class Done(NamedTuple):
    told: str
    undone: str = ""  # the finding to go back to


class Undo(NamedTuple):
    act: Callable[[], object]
    done: Done


class Acts:
    def __init__(self, session: Session) -> None:
        self._session, self._decisions = session, session.decisions
        self._undos: list[Undo] = []

    def decide(self, form: forms.Decide) -> Done:
        changes = form.model_dump(exclude_unset=True, exclude={"ids", "add_note"})
        if "status" in changes:
            changes["held_open"] = form.status is None
        listed = {finding.id: finding for finding in self._session.findings}
        if len(form.ids) == 1 and form.ids[0] not in listed:
            return self._decide_earlier(form.ids[0], changes)
        findings = [_known(listed, each) for each in dict.fromkeys(form.ids)]
        before = self._decisions.amend(
            findings, {f.id: changes | _added_note(f, form.add_note) for f in findings}
        )
        what = (
            clip(findings[0].title, 80) if len(findings) == 1 else count(len(findings), "finding")
        )
        verb = label(form.status or "reopened") if "status" in changes else "Saved"
        restored = {key: _state(event) for key, event in before.items()}
        undo = partial(self._decisions.amend, findings, restored)
        return self._done(f"{verb}: {what}", undo, findings[0].id)

    def add_exception(self, form: forms.Except) -> Done:
        finding = self._session.finding(form.id)
        if not subjects(self._session.book, [finding])[finding.id]:
            raise ToolError("this finding is about no one vendor, account or user")
        terms = self._decisions.add_exception(finding, form.reason, form.up_to, form.until)
        cleared = sum(each.exception == terms.id for each in self._session.findings)
        told = f"Added exception {terms.id}, which clears {count(cleared, 'finding')} now"
        return self._done(told, partial(self._decisions.withdraw_exception, terms.id), finding.id)

    def withdraw(self, form: forms.Withdraw) -> Done:
        if form.id not in {terms.id for terms in self._session.audit.exceptions}:
            raise ToolError(f"there is no exception {form.id}")
        self._decisions.withdraw_exception(form.id)
        undo = partial(self._decisions.withdraw_exception, form.id, withdrawn=False)
        return self._done(f"Withdrew exception {form.id}", undo)

    def sign_off(self, form: forms.Sign) -> Done:
        self._decisions.sign_off(form)
        return Done("Saved the sign-off")

    def name(self, form: forms.Name) -> Done:
        self._decisions.name_reviewer(form.name)
        return Done(f"Decisions are now signed {self._decisions.reviewer}")

    def write(self, _: forms.Form) -> Done:
        """In place and not as a download, since edits to a copy would never be read."""
        self._session.finish()
        folder = self._session.settings.out
        return Done(f"Wrote {workbooks_in(folder)[-1].resolve()}" if folder else "Nothing written")

    def undo(self, _: forms.Form) -> Done:
        """The history keeps both the act and its undoing."""
        if not self._undos:
            return Done("Nothing to undo")
        self._undos[-1].act()
        done = self._undos.pop().done
        return Done(f"Undone. {done.told}", done.undone)

    def _decide_earlier(self, finding_id: str, changes: dict[str, object]) -> Done:
        earlier = self._session.audit.earlier_decisions + self._decisions.in_other_periods()
        if finding_id not in {old.id for old in earlier}:
            raise forms.UnknownFinding(finding_id)
        before = self._decisions.amend_earlier(finding_id, changes)
        return self._done(
            "Saved", partial(self._decisions.amend_earlier, finding_id, _state(before))
        )

    def _done(self, told: str, undo: Callable[[], object], finding_id: str = "") -> Done:
        self._undos.append(Undo(undo, Done(told, finding_id)))
        return Done(told)


def _known(listed: dict[str, Finding], finding_id: str) -> Finding:
    if finding_id not in listed:
        raise forms.UnknownFinding(finding_id)
    return listed[finding_id]


def _added_note(finding: Finding, words: str) -> dict[str, object]:
    if not words or words in finding.note:
        return {}
    return {"note": f"{finding.note} | {words}" if finding.note else words}


def _state(event: ReviewEvent) -> dict[str, object]:
    return event.model_dump(exclude={"by", "at"})
