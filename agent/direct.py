"""A model outside an audit, for evals: one structured call, or the investigation of any rows."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Generic

from ..findings import Criteria, Step, Verdict
from ..ledger import Book
from .case.investigation import Case, Investigator
from .llm.budget import Limits
from .llm.conversation import Conversation, Conversations, Shape
from .llm.messages import ModelFault, system, user
from .llm.model import Model
from .toolbox.calls import Toolbox

__all__ = ["Case", "DirectAnswer", "Judgement", "ask", "investigate"]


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


def ask(
    model: Model, instructions: str, question: str, shape: type[Shape], max_tokens: int = 300
) -> DirectAnswer[Shape]:
    conversation = Conversations(model, Limits()).start("question")
    messages = [system(instructions), user(question)]
    try:
        value = conversation.structured("question", messages, shape, max_tokens=max_tokens)
    except ModelFault as fault:
        return DirectAnswer(fault=fault, **_spent(conversation))
    return DirectAnswer(value=value, **_spent(conversation))


def investigate(
    model: Model,
    book: Book,
    case: Case,
    tools: Collection[str] | None = None,
    criteria: Criteria | None = None,
) -> Judgement:
    """As an audit does it. `tools` names those on offer: None for all, and empty for none."""
    conversation = Conversations(model, Limits()).start("case")
    try:
        inquiry = Investigator(case, Toolbox(book, criteria, tools), conversation).run()
    except ModelFault as fault:
        return Judgement(fault=fault, **_spent(conversation))
    assert inquiry.conclusion
    return Judgement(
        verdict=inquiry.conclusion.verdict,
        probability=inquiry.conclusion.probability,
        reasons=inquiry.conclusion.reasons,
        rows=inquiry.conclusion.cited,
        steps=inquiry.steps,
        **_spent(conversation),
    )


def _spent(conversation: Conversation) -> dict[str, Any]:
    budget = conversation.budget
    tokens = budget.input_tokens + budget.output_tokens
    return {"requests": budget.requests, "tokens": tokens, "rejected": conversation.rejected}
