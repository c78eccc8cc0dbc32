"""Which decisions apply to a finding.

A decision is about rows, so it follows them even where the finding's id or its checks change.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..models.audit import EarlierDecision
from ..models.finding import Decision, Finding
from ..models.review import ReviewEvent, StandingException
from ..wording import count
from .decision_file import StoredDecision, when
from .placement import Rows


class Outcome(NamedTuple):
    standing: ReviewEvent = ReviewEvent()
    history: Sequence[ReviewEvent] = ()
    change: str = ""  # since the reviewer decided


class Outcomes:
    def __init__(self, decisions: Mapping[str, StoredDecision], rows: Mapping[str, Rows]) -> None:
        self._decisions, self._rows = decisions, rows
        self._keys: dict[int | str, list[str]] = defaultdict(list)  # by row, and by finding id
        for key, decision in decisions.items():
            for holder in (decision.id, *rows[key]):
                self._keys[holder].append(key)

    def of(self, findings: Sequence[Finding]) -> tuple[dict[str, Outcome], list[StoredDecision]]:
        """By finding id; and the latest decision on each matter that no finding raises."""
        related = {finding.id: self._related(finding) for finding in findings if self._keys}
        ids = {finding.id for finding in findings}
        exact = {f.id: [k for k in related.get(f.id, ()) if self._is(k, f, ids)] for f in findings}
        # A decision whose own finding is still here is about that finding alone.
        spoken_for = {key for keys in exact.values() for key in keys}
        # So is one whose finding has only gained or lost rows.
        asked = {k for f in findings for k in related.get(f.id, ()) if self._same_question(k, f)}
        outcomes: dict[str, Outcome] = {}
        used: set[str] = set()
        for finding in findings:
            own = exact[finding.id]
            keys = own + [
                key
                for key in related.get(finding.id, ())
                if key not in spoken_for and (key not in asked or self._same_question(key, finding))
            ]
            if keys:
                outcome = self._outcome(finding, keys, own, used)
                outcomes[finding.id] = self._unless_unseen(finding, keys, outcome)
                used.update(keys)
        gone = self._latest([key for key in self._decisions if key not in used], supersede=False)
        return outcomes, [self._decisions[key] for key in gone]

    def _is(self, key: str, finding: Finding, ids: set[str]) -> bool:
        own_id = self._decisions[key].id
        same_rows = self._rows[key] == frozenset[int | str](finding.row_ids)
        if own_id == finding.id:  # a twin's number, and so the id, may have passed to another row
            return same_rows or not self._rows[key]
        return same_rows and (own_id not in ids or self._same_question(key, finding))

    def _same_question(self, key: str, finding: Finding) -> bool:
        return not set(finding.checks).isdisjoint(self._decisions[key].checks)

    def _related(self, finding: Finding) -> list[str]:
        """Decisions on much the same rows, or on some of them for the same reason."""
        rows = set(finding.row_ids)
        sharing = {key for row in rows for key in self._keys.get(row, ())}
        related = {
            key
            for key in sharing
            if self._same_question(key, finding)
            or 2 * len(rows & self._rows[key]) > len(rows | self._rows[key])
        }
        rowless = (key for key in self._keys.get(finding.id, ()) if not self._rows[key])
        return sorted(related.union(rowless))

    def _outcome(
        self, finding: Finding, keys: list[str], own: list[str], used: set[str]
    ) -> Outcome:
        history = sorted((e for key in keys for e in self._decisions[key].history), key=when)
        if own:
            return Outcome(max((self._decisions[k].latest for k in own), key=when), history)
        entries = {key: self._decisions[key].latest for key in self._latest(keys, supersede=True)}
        decided = [key for key, entry in entries.items() if entry.status]
        joined = len(set(finding.row_ids).difference(*(self._rows[key] for key in decided)))
        status, change = ("cleared" if decided else None), ""
        if any(entry.status == "confirmed" for entry in entries.values()):
            status = "confirmed"
        if decided and joined:
            change = f"{count(joined, 'new row')} joined this finding after it was {status}."
            if status == "cleared":
                status, change = None, f"Reopened: {change}"
        # Where one finding has become several, its money goes to the first.
        unspent = [entry for key, entry in entries.items() if key not in used]
        combined = {
            "status": status,
            "note": " | ".join(dict.fromkeys(e.note for e in entries.values() if e.note)),
            "overpaid": _sum([entry.overpaid for entry in unspent]),
            "recovered": _sum([entry.recovered for entry in unspent]),
            "held_open": any(entry.held_open for entry in entries.values()),
        }
        return Outcome(max(entries.values(), key=when).model_copy(update=combined), history, change)

    def _unless_unseen(self, finding: Finding, keys: list[str], outcome: Outcome) -> Outcome:
        """Clearing a row for its size says nothing of a vendor list that arrives later.

        The first release kept no factors, and its checks have since been redrawn.
        """
        decisions = [self._decisions[key] for key in keys]
        lead = finding.checks[0] if finding.checks else ""
        is_unseen = all(d.factors and d.checks and lead not in d.checks for d in decisions)
        if outcome.standing.status != "cleared" or finding.priority == "low" or not is_unseen:
            return outcome
        change = f"Reopened: {lead} raised these rows after they were cleared for another reason."
        return Outcome(
            outcome.standing.model_copy(update={"status": None}), outcome.history, change
        )

    def _latest(self, keys: list[str], supersede: bool) -> list[str]:
        """Leave out a decision that was made again, on the same rows or after more had joined."""
        ordered = sorted(keys, key=lambda key: when(self._decisions[key].latest))
        last = {self._rows[key] or self._decisions[key].id: key for key in ordered}
        keys = sorted(last.values())
        if not supersede:
            return keys
        return [key for key in keys if not any(self._rows[key] < self._rows[k] for k in keys)]


def with_outcome(
    finding: Finding, outcome: Outcome, exception: StandingException | None, new: bool
) -> Finding:
    standing = outcome.standing
    status, change = standing.status, outcome.change
    applies = exception if not status and not standing.held_open else None
    decision = Decision(status=status, note=standing.note) if status else None
    if applies:
        decision, change = Decision(status="cleared", note=standing.note or applies.reason), ""
    update = {
        "decision": decision,
        "note": standing.note,
        "since_decision": change,
        "history": list(outcome.history),
        "standing": standing,
        "exception": applies.id if applies else "",
        "new": new,
    }
    return finding.model_copy(update=update)


def as_earlier(decision: StoredDecision) -> EarlierDecision:
    names = EarlierDecision.model_fields
    return EarlierDecision(**{name: getattr(decision, name) for name in names})


def _sum(amounts: list[Decimal | None]) -> Decimal | None:
    stated = [amount for amount in amounts if amount is not None]
    return sum(stated, Decimal(0)) if stated else None
