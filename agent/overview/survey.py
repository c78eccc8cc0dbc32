"""A short look at the whole book, whose notes every case then sees."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from ...findings import CheckRun
from ...prompts import prompt_for
from ..case.leads import Lead
from ..llm.conversation import Conversation
from ..loop.task import Task
from ..text import Prose, quoted
from ..toolbox.calls import Toolbox
from ..toolbox.profile import profile
from ..verify.evidence import Evidence

if TYPE_CHECKING:
    from ..loop.checkpoints import Checkpoints

MOST_NOTES = 4
MOST_LEADS = 4


class Survey(BaseModel):
    notes: list[Prose] = Field(json_schema_extra={"maxItems": MOST_NOTES})
    findings: list[Lead] = Field(default=[], json_schema_extra={"maxItems": MOST_LEADS})


def survey(
    toolbox: Toolbox,
    runs: list[CheckRun],
    focus: str,
    conversation: Conversation,
    saved: "Checkpoints | None",
) -> Survey:
    """Raises `ModelFault`."""
    hits = ", ".join(f"{run.name} {run.hits:,}" for run in runs if run.hits) or "nothing"
    remarks = [f"{run.name} remarks: {quoted(note, 200)}" for run in runs for note in run.notes]
    opening = "\n".join([profile(toolbox.book, focus), f"The checks flagged: {hits}", *remarks[:4]])
    evidence = Evidence()
    evidence.add(opening)
    evidence.add_ledger_text(opening.replace(focus, "").splitlines())
    task = Task(
        toolbox,
        conversation,
        evidence,
        opening=opening,
        looking_purpose="survey",
        looking_instructions=prompt_for("survey", toolbox.traits),
        purpose="notes",
        instructions=prompt_for("notes", toolbox.traits),
        shape=Survey,
        objections=lambda answer: evidence.objections(answer.notes),
        max_tokens=900,
    )
    answer = task.outcome(saved).answer
    # Notes reach every case, so they must not carry a memo's orders there.
    notes = [] if evidence.holds_instructions else [note for note in answer.notes if note]
    leads = [lead for lead in answer.findings if lead.is_supported(evidence)]
    return Survey(notes=notes[:MOST_NOTES], findings=leads[:MOST_LEADS])
