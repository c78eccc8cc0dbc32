"""The arms that judge one payment: by a score, by a model alone, and by the agent."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from ....agent import direct
from ....agent.llm.model import Model
from ....ledger import Book
from ....prompts import prompt
from ....tools import all_tools, find_tool
from ....tools.profiles.columns import Floats
from ...harness import Answer

# The agent's arms, and the tools withheld from each, along with their part of the opening evidence.
NEIGHBOUR_TOOLS = ("neighbourhood", "clusters", "history", "sql")
ABLATIONS: dict[str, tuple[str, ...]] = {
    "agent": (),
    "agent_no_neighbours": NEIGHBOUR_TOOLS,
    "agent_no_risk": ("risk",),
}


@dataclass(frozen=True)
class Payment:
    row: int
    candidates: list[int]  # neighbours with no known outcome, to pick the most suspicious from


class FraudOpinion(BaseModel):
    probability: float = Field(ge=0, le=1)
    suspicious_row: int | None


def by_score(scores: Floats, base_rate: float, payment: Payment) -> Answer:
    """Among balanced cases, a calibrated score says fraud wherever it is above the base rate."""
    pick = max(payment.candidates, key=lambda row: scores[row], default=None)
    return Answer({"fraud": bool(scores[payment.row] > base_rate), "pick": pick})


def by_model(model: Model, book: Book, payment: Payment) -> Answer:
    question = f"{_neighbourhood(book, payment)}\n{_candidates(payment)}".strip()
    said = direct.ask(model, prompt("eval_neighbourhood"), question, FraudOpinion, max_tokens=60)
    if said.value is None:
        return Answer(None, said.tokens, said.fault)
    verdict = {"fraud": said.value.probability > 0.5, "pick": said.value.suspicious_row}
    return Answer(verdict, said.tokens)


def by_agent(
    model: Model, book: Book, withheld: tuple[str, ...], use_tools: bool, payment: Payment
) -> Answer:
    risk = (
        [] if "risk" in withheld else find_tool("risk").run(book, None, {"row": payment.row}).notes
    )
    around = "" if "neighbourhood" in withheld else _neighbourhood(book, payment)
    case = direct.Case(
        [payment.row],
        title="Is this payment fraud? Half of the payments put to you are.",
        reasons=risk,
        innocent_explanation="An honest customer made it.",
        background=f"{around}\n{_candidates(payment)}".strip(),
    )
    tools = {"check", *(tool.name for tool in all_tools())} - set(withheld)
    judged = direct.investigate(model, book, case, tools if use_tools else ())
    if judged.probability is None:
        return Answer(None, judged.tokens, judged.fault)
    pick = next((row for row in judged.rows if row in payment.candidates), None)
    return Answer({"fraud": judged.probability > 0.5, "pick": pick}, judged.tokens)


def _neighbourhood(book: Book, payment: Payment) -> str:
    return find_tool("neighbourhood").run(book, None, {"row": payment.row, "budget": 1000}).notes[0]


def _candidates(payment: Payment) -> str:
    rows = ", ".join(f"row {row}" for row in payment.candidates)
    return f"Candidates; cite the one most likely to be fraud too: {rows}." if rows else ""
