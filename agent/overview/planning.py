"""The model's plan: which slices of the book deserve a closer look, and why."""

import calendar
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from ...findings import Criteria, Finding
from ...findings.ranking.rank import rank
from ...ledger import Book
from ...prompts import prompt
from ...tools import Tool, ToolError, find_tool
from ..case.conclusion import Prose
from ..llm.conversation import Conversation
from ..llm.messages import system, user
from ..toolbox.calls import run_on_slice
from ..toolbox.rendering import clip
from ..verify.evidence import Evidence

MOST_STEPS = 3
FINDINGS_IN_A_STEP = 5


class Look(BaseModel):
    check: str
    by: Literal["vendor", "account", "unit", "user", "month"]
    value: Prose
    why: Prose

    @property
    def filters(self) -> dict[str, Any]:
        if self.by != "month" and self.value:
            return {self.by: self.value}
        try:
            first = datetime.strptime(self.value, "%Y-%m").date()
        except ValueError:
            raise ToolError("the step names no slice") from None
        days = calendar.monthrange(first.year, first.month)[1]
        return {"since": first, "until": first.replace(day=days)}


class Plan(BaseModel):
    steps: list[Look] = Field(json_schema_extra={"maxItems": MOST_STEPS})


@dataclass(frozen=True)
class Followed:
    line: str  # for the report's plan
    findings: list[Finding] = field(default_factory=list[Finding])
    failed: bool = False


def draw_up(conversation: Conversation, profile: str, checks: list[Tool]) -> list[Look]:
    names = [check.name for check in checks]
    listed = "\n".join(
        f"- {check.name}: {clip(check.purpose.removeprefix('Find '), 64)}" for check in checks
    )
    evidence = Evidence()
    evidence.add(f"{profile}\n{listed}")

    def objections(plan: Plan) -> list[str]:
        found = evidence.objections(text for step in plan.steps for text in (step.value, step.why))
        if any(step.check not in names for step in plan.steps):
            found.append(f"Each check must be one of {', '.join(names)}.")
        return found

    messages = [system(prompt("plan")), user(f"Checks:\n{listed}\n\n{profile}")]
    plan = conversation.structured("plan", messages, Plan, objections, max_tokens=400)
    conversation.trace.finish()
    return plan.steps[:MOST_STEPS]


def follow(look: Look, book: Book, criteria: Criteria) -> Followed:
    """A slice has less history to judge by than the book, so what it adds is never high."""
    planned = f"A further run of {look.check} was planned"
    try:
        result = run_on_slice(find_tool(look.check), book, criteria, look.filters)
    except ToolError:  # the model's words for a slice that is not there stay in the trace
        return Followed(f"{planned}, but its slice did not allow it.")
    except Exception as error:  # as in the standard run, one check must not cost the others
        return Followed(f"{planned}, but it failed with {type(error).__name__}.", failed=True)
    where = f"{look.by} {look.value}"
    remark = f"Found by running {look.check} on {where} alone, as planned."
    hits = [
        replace(
            hit,
            reasons=(*hit.reasons, remark),
            at_least="low",
            at_most="low" if hit.at_most == "low" else "medium",
        )
        for hit in result.hits[:FINDINGS_IN_A_STEP]
    ]
    return Followed(f"Run {look.check} on {where}. {look.why}", rank(book, hits, criteria)[0])
