"""What every output says of decisions, exceptions and the sign-off."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from ...findings import Audit
from ...findings.models.review import ReviewEvent, SignOff, StandingException
from .statements import KINDS
from .text import amount_in, display, label


def moment(at: datetime | None) -> str:
    return f"{at:%Y-%m-%d %H:%M}" if at else ""


def events(history: Sequence[ReviewEvent]) -> list[str]:
    """Such as `Cleared by the controller, 2025-04-02 09:30`, each with what else it changed."""
    lines: list[str] = []
    for before, step in pairwise([ReviewEvent(), *history]):
        what = "Updated" if before.status else "Noted"
        if step.status != before.status or step.held_open > before.held_open:
            what = label(step.status or "reopened")
        signed = ", ".join(filter(None, [step.by, moment(step.at)]))
        told = [f"{what} by {signed}" if signed else f"{what} in an earlier version"]
        for name in ("overpaid", "recovered", "note"):
            if (value := getattr(step, name)) != getattr(before, name):
                told.append(f"{name}: {display(value) or 'none'}")
        lines.append("; ".join(told))
    return lines


def exception_terms(terms: StandingException) -> str:
    kind = ", ".join(terms.checks).replace("_", " ")
    return f"{kind}, up to {amount_in(terms.up_to, terms.currency)} a finding, until {terms.until}"


def objective(audit: Audit) -> str:
    return audit.sign_off.objective or (
        f"To test every row of this book, read as {KINDS[audit.kind]}, for signs of error or "
        "fraud, and to follow up what stands out."
    )


def stale_sign_off(words: SignOff) -> str:
    if words.files_changed and (words.conclusion or words.prepared_by or words.reviewed_by):
        return "The files have changed since this was signed. Review it, and date it again."
    return ""
