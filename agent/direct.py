"""A model outside an audit, for evals: one structured call, a case on any rows, or a sweep."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Generic

from ..findings import Criteria, Step, Verdict
from ..ledger import Book
from .case import investigation
from .case.investigation import Briefing, Case
from .case.leads import Lead
from .llm.budget import Limits
from .llm.conversation import Conversations, Shape
from .llm.messages import ModelFault, system, user
from .llm.model import Model
from .overview import sweep as sweeping
from .toolbox.calls import Toolbox

__all__ = ["Case", "DirectAnswer", "Judgement", "ask", "investigate", "sweep"]


@dataclass(frozen=True, kw_only=True)
class Spent:
    requests: int
    tokens: int
    rejected: int  # replies that failed verification
    fault: ModelFault | None = None  # why there is no answer


@dataclass(frozen=True, kw_only=True)
class DirectAnswer(Spent, Generic[Shape]):
    value: Shape | None = None


@dataclass(frozen=True, kw_only=True)
class Judgement(Spent):
    verdict: Verdict = "not_reviewed"
    probability: float | None = None  # that something is wrong with the rows
    reasons: list[str] = field(default_factory=list[str])
    rows: list[int] = field(default_factory=list[int])  # those that the model cited
    steps: list[Step] = field(default_factory=list[Step])


@dataclass(frozen=True, kw_only=True)
class Swept(Spent):
    leads: list[Lead]  # the likeliest first


def ask(
    model: Model, instructions: str, question: str, shape: type[Shape], max_tokens: int = 300
) -> DirectAnswer[Shape]:
    talks = Conversations(model, Limits())
    messages = [system(instructions), user(question)]
    try:
        value = talks.start("question").structured(
            "question", messages, shape, max_tokens=max_tokens
        )
    except ModelFault as fault:
        return DirectAnswer(fault=fault, **_spent(talks))
    return DirectAnswer(value=value, **_spent(talks))


def investigate(
    model: Model,
    book: Book,
    case: Case,
    tools: Collection[str] | None = None,
    criteria: Criteria | None = None,
) -> Judgement:
    """As an audit does it. `tools` names those on offer: None for all, and empty for none."""
    talks = Conversations(model, Limits())
    try:
        toolbox = Toolbox(book, criteria, tools)
        review = investigation.investigate(case, toolbox, talks.start("case"), Briefing())
    except ModelFault as fault:
        return Judgement(fault=fault, **_spent(talks))
    assert review.conclusion
    return Judgement(
        verdict=review.conclusion.verdict,
        probability=review.conclusion.probability,
        reasons=review.conclusion.reasons,
        rows=review.conclusion.cited,
        steps=review.steps,
        **_spent(talks),
    )


def sweep(model: Model, book: Book) -> Swept:
    """As an audit does it, but with no survey before it and no cases after."""
    talks, leads, fault = Conversations(model, Limits()), list[Lead](), None
    for batch in sweeping.batches(book):
        try:
            leads += sweeping.sweep(book, batch, Briefing(), talks.start("sweep"))
        except ModelFault as error:
            fault = error
    leads.sort(key=lambda lead: -lead.probability)
    return Swept(leads=leads, fault=fault, **_spent(talks))


def _spent(talks: Conversations) -> dict[str, Any]:
    return {
        "requests": talks.budget.requests,
        "tokens": talks.budget.input_tokens + talks.budget.output_tokens,
        "rejected": sum(talk.rejected for talk in talks.started),
    }
