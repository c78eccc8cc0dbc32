"""One case, in a small context of its own: look with the tools, and then conclude."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Self

from ...findings import Finding, Passage, Step
from ...findings.wording import money
from ...ledger import Book
from ...prompts import prompt, prompt_for
from ...tools.checks.text.steering import steering_rows
from ...tools.lookups.row_table import row_table
from ..llm.conversation import Conversation
from ..loop.task import Task
from ..text import clip, quoted
from ..toolbox.calls import Toolbox
from ..toolbox.profile import outline, survey_lines
from ..verify.claims import Flagged, Proof, kinds_for
from ..verify.evidence import Evidence
from .conclusion import Conclusion, objections, proofs, without_failed_claims

if TYPE_CHECKING:
    from ..loop.checkpoints import Checkpoints

ROWS_IN_FULL = 3
ROWS_SHOWN = 12
MOST_LEADS = 2


@dataclass(frozen=True)
class Case:
    rows: list[int]
    title: str = "Is anything wrong with these rows?"
    reasons: list[str] = field(default_factory=list[str])
    innocent_explanation: str = "They are ordinary business."
    background: str = ""  # further evidence to open with
    checks: tuple[str, ...] = ()
    exposure: Decimal | None = None
    passages: tuple[Passage, ...] = ()

    @classmethod
    def of(cls, finding: Finding) -> Self:
        return cls(
            finding.row_ids,
            finding.title,
            # The last reason is the model's own, where it picked these rows too.
            list(dict.fromkeys(finding.reasons[:4] + finding.reasons[-1:])),
            finding.innocent_explanation,
            checks=tuple(finding.checks),
            exposure=finding.exposure,
            passages=tuple(finding.passages),
        )


@dataclass(frozen=True)
class Review:
    conclusion: Conclusion | None = None
    proofs: list[Proof] = field(default_factory=list[Proof])
    steps: list[Step] = field(default_factory=list[Step])
    fault: str | None = None  # why there is no conclusion, or what went wrong on the way to it


@dataclass(frozen=True)
class Briefing:
    """What every case of an audit is told."""

    focus: str = ""
    notes: tuple[str, ...] = ()  # the survey's


def investigate(
    case: Case,
    toolbox: Toolbox,
    conversation: Conversation,
    briefing: Briefing,
    saved: "Checkpoints | None" = None,
) -> Review:
    """Raises `ModelFault` when the case gets no verified conclusion."""
    book, evidence = toolbox.book, Evidence()
    flagged = Flagged(case.rows, case.checks, case.exposure)
    claims = kinds_for(book, flagged)
    outcome = Task(
        toolbox,
        conversation,
        evidence,
        opening=_opening(case, toolbox, briefing, evidence),
        looking_purpose="investigate",
        looking_instructions=prompt_for("investigate", toolbox.traits),
        purpose="conclude",
        instructions=prompt_for("conclude", {book.kind, *claims, "claims" if claims else "none"}),
        shape=Conclusion,
        objections=lambda answer: objections(answer, evidence, book, flagged),
        salvage=lambda answer: without_failed_claims(answer, evidence, book, flagged),
    ).outcome(saved)
    conclusion = outcome.answer
    leads = [lead for lead in conclusion.new_findings if lead.is_supported(evidence)]
    leads = [lead for lead in leads if not set(case.rows).issuperset(lead.rows)]
    return Review(
        conclusion.model_copy(update={"new_findings": leads[:MOST_LEADS]}),
        proofs(conclusion, book, flagged)[0],
        outcome.steps,
        f"the model {outcome.stumble}" if outcome.stumble else None,
    )


def _spread(book: Book, ids: list[int]) -> str:
    """Of all the rows, where only the first are shown."""
    rows = book.rows(ids, "amount, currency") if len(ids) > ROWS_SHOWN else []
    amounts = [row.amount for row in rows if row.amount is not None]
    if not amounts or len({row.currency for row in rows}) > 1:
        return ""
    return f", for {money(min(amounts))} to {money(max(amounts))}"


def _opening(case: Case, toolbox: Toolbox, briefing: Briefing, evidence: Evidence) -> str:
    book, shown = toolbox.book, list[str]()
    if case.rows:
        is_brief = len(case.rows) > ROWS_IN_FULL and book.kind in ("payments", "journal")
        table = row_table(book, case.rows[:ROWS_SHOWN], most_columns=1_000, brief=is_brief)
        rows = toolbox.show_table(table, evidence, 1_200, total=len(case.rows))
        shown.append(f"Its rows, {len(case.rows):,} in all{_spread(book, case.rows)}:\n{rows}")
    shown.append(toolbox.show_passages(case.passages, evidence, 1_800))
    shown.append(toolbox.show_notes([case.background], evidence, 4_000))
    opening = prompt(
        "case",
        book="\n".join([outline(book, briefing.focus), *survey_lines(briefing.notes)]),
        title=quoted(case.title, 200),
        reasons="\n".join(f"- {quoted(reason, 300)}" for reason in case.reasons[:5]),
        innocent=clip(case.innocent_explanation, 240),
        rows="\n\n".join(filter(None, shown)),
    )
    evidence.add(opening)
    evidence.holds_instructions |= not steering_rows(book).isdisjoint(case.rows)
    return opening
