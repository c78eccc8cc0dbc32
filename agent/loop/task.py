"""One piece of an audit's work: look with the tools, if there are any, and then answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from ...findings import Step
from ...prompts import prompt
from ..llm.conversation import Shape
from ..llm.messages import Call, ModelFault, Reply, Request, system, user
from ..llm.schemas import reply_schema
from ..llm.turns import answer_in
from ..text import quoted
from .steps import reported
from .tool_loop import SILENT, LoopState, ToolLoop, Update

if TYPE_CHECKING:
    from .checkpoints import Checkpoints


class TaskState(LoopState):
    answer: str  # JSON


@dataclass(frozen=True)
class Outcome(Generic[Shape]):
    answer: Shape
    steps: list[Step] = field(default_factory=list[Step])
    stumble: str | None = None  # the answer rests on what the model had by then


@dataclass(kw_only=True)
class Task(ToolLoop, Generic[Shape]):
    opening: str
    purpose: str  # of the request for the answer
    instructions: str
    shape: type[Shape]
    objections: Callable[[Shape], list[str]]
    salvage: Callable[[Shape], Shape | None] | None = None
    max_tokens: int = 700
    looking_purpose: str = ""
    looking_instructions: str = ""

    state_type: ClassVar[type] = TaskState
    requests_kept: ClassVar[int] = 3

    def outcome(self, saved: "Checkpoints | None" = None) -> Outcome[Shape]:
        """Raises `ModelFault` when there is no verified answer."""
        start = [system(self.looking_instructions), user(self.opening)]
        state = self._resumed(saved, start) if saved else self.run(start)
        self.conversation.trace.finish()
        steps = [
            reported(Call(**look["call"]), look["text"], self.evidence, self.toolbox.book)
            for look in state["looks"]
            if look["worked"]
        ]
        return Outcome(self.shape.model_validate_json(state["answer"]), steps, state["stumble"])

    def reply_to(self, state: LoopState) -> Reply:
        purpose, tools = self.looking_purpose, self.toolbox.specs
        request = Request(purpose=purpose, messages=state["messages"], tools=tools, max_tokens=500)
        return self.conversation.ask(request)

    def finish(self, state: LoopState) -> Update:
        """A fresh request, with the evidence and the model's last word but none of its guesses."""
        looks, last = state["looks"], state["messages"][-1]
        parts = [self.opening, *(f"Result of {look['asked']}\n{look['text']}" for look in looks)]
        if last["role"] == "assistant" and (thought := answer_in(last).strip()):
            parts.append(prompt("thought", thought=quoted(thought, 900)))
        messages = [system(self.instructions), user("\n\n".join(parts))]
        answer = self.conversation.structured(
            self.purpose, messages, self.shape, self.objections, self.max_tokens, self.salvage
        )
        is_lost = bool(looks) and not any(look["is_valid"] for look in looks)
        stumble = state["stumble"] or ("made no valid tool call" if is_lost else None)
        return {"answer": answer.model_dump_json(), "stumble": stumble}

    def _resumed(self, saved: "Checkpoints", start: list[Any]) -> Any:
        asked = (self.instructions, reply_schema(self.shape), self.toolbox.specs)
        thread = saved.thread_for(start, *asked)
        if state := saved.state_of(thread):
            self.evidence.restore(state["shown"])
            self.evidence.holds_instructions |= state["saw_orders"]
        try:
            if "answer" not in state:
                state = self.run(None if state else start, saved, thread)
        except ModelFault as fault:
            if fault.kind in ("reply", "refused"):  # going on from here would fail again
                saved.forget(thread)
            raise
        if state["stumble"] == SILENT:  # which may have been the server's doing
            saved.forget(thread)
        return state
