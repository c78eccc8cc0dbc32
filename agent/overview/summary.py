"""What matters most in the audit, in the model's words."""

from collections import Counter
from typing import TYPE_CHECKING

from pydantic import BaseModel

from ...findings import Finding
from ...findings.wording import count, money
from ...ledger import Book
from ...prompts import prompt
from ..case.verdicts import LABEL
from ..llm.conversation import Conversation
from ..loop.task import Task
from ..text import Prose, quoted
from ..toolbox.calls import Toolbox
from ..toolbox.profile import survey_lines
from ..verify.claims import OWN_CHECK
from ..verify.evidence import Evidence

if TYPE_CHECKING:
    from ..loop.checkpoints import Checkpoints

IN_FULL = 12
ROOM = 12_000  # characters


class Summary(BaseModel):
    summary: Prose


def summarise(
    book: Book,
    findings: list[Finding],
    notes: list[str],
    conversation: Conversation,
    saved: "Checkpoints | None",
) -> str:
    """`findings` are the open ones, best first. Raises `ModelFault`."""
    results = "\n".join(survey_lines(notes) + _lines(findings))
    evidence = Evidence()
    evidence.add(results)
    task = Task(
        Toolbox(book, offered=()),
        conversation,
        evidence,
        opening=results,
        purpose="summary",
        instructions=prompt("summary"),
        shape=Summary,
        objections=lambda said: evidence.objections([said.summary]) if said.summary else ["Empty."],
        max_tokens=400,
    )
    return task.outcome(saved).answer.summary


def _lines(findings: list[Finding]) -> list[str]:
    """The first in full, then all that are high or that the model judged, then counts."""
    lines, rest, used = list[str](), Counter[str](), 0
    for at, finding in enumerate(findings):
        matters = finding.priority == "high" or finding.probability is not None
        if used < ROOM and (at < IN_FULL or matters):
            lines.append(_describe(finding, in_full=at < IN_FULL))
            used += len(lines[-1])
        else:
            rest[finding.priority] += 1
    return lines + [f"Not listed: {count(n, f'{word} finding')}." for word, n in rest.items()]


def _describe(finding: Finding, in_full: bool) -> str:
    facts = [finding.priority, finding.verdict.replace("_", " ")]
    if OWN_CHECK in finding.checks:
        facts.append("raised by you")
    if finding.exposure:
        facts.append(money(finding.exposure, finding.currency))
    line = f"- {', '.join(facts)}: {quoted(finding.title)}"
    if not in_full:
        return line
    said = " ".join(text.removeprefix(LABEL) for text in finding.reasons if text.startswith(LABEL))
    reason = said or " ".join(finding.reasons[:1])
    return f"{line} {quoted(reason, 260)} Next: {quoted(finding.next_step, 120)}"
