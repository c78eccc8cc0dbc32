"""Requests that belong together: one budget, one trace, and one chance to repair an answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ...prompts import prompt
from ..text import clip
from .budget import Budget, Limits
from .messages import Message, ModelFault, OnText, Reply, Request, user
from .model import Model
from .schemas import describe_invalid, reply_schema
from .trace import Trace

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass
class Conversation:
    model: Model
    budget: Budget
    trace: Trace
    rejected: int = 0  # replies that failed verification

    def ask(self, request: Request, on_text: OnText | None = None) -> Reply:
        self.trace.note("request", **request.model_dump(exclude_defaults=True))
        try:
            reply = self.model.ask(request, self.budget, on_text)
        except ModelFault as fault:
            self.trace.note("fault", kind=fault.kind, fault=str(fault), detail=fault.detail)
            raise
        self.trace.note("reply", reply=reply.model_dump())
        return reply

    def structured(
        self,
        purpose: str,
        messages: list[Message],
        shape: type[Shape],
        objections: Callable[[Shape], list[str]] = lambda _answer: [],
        max_tokens: int = 600,
        salvage: Callable[[Shape], Shape | None] | None = None,
    ) -> Shape:
        """An answer that nothing objects to. The `ModelFault` never quotes a rejected one.

        `salvage` may keep the sound part of an answer that its repair did not mend.
        """
        schema, failure = reply_schema(shape), ""
        for is_repair in (False, True):
            reply = self.ask(
                Request(purpose=purpose, messages=messages, shape=schema, max_tokens=max_tokens)
            )
            try:
                # Servers that ignore the schema wrap the object in prose or a code fence.
                text = reply.text[max(reply.text.find("{"), 0) : reply.text.rfind("}") + 1]
                answer = shape.model_validate_json(text)
            except ValidationError as invalid:
                state = "cut off" if reply.cut_off else "empty" if reply.is_empty else "malformed"
                failure, found = f"was {state}", [f"It was {state}.", describe_invalid(invalid)]
            else:
                failure, found = "failed verification", objections(answer)
                if not found:
                    return answer
                self.rejected += 1
                if is_repair and salvage and (kept := salvage(answer)):
                    self.trace.note("rejected", objections=found)
                    return kept
            self.trace.note("rejected", objections=found)
            said = {"role": "assistant", "content": clip(reply.text, 2_000) or "(nothing)"}
            messages = [*messages, said, user(prompt("repair", objections=" ".join(found)))]
        raise ModelFault("reply", f"the model's answer {failure}")


@dataclass
class Conversations:
    """All that one run says to its model."""

    model: Model
    limits: Limits
    folder: Path | None = None
    started: list[Conversation] = field(default_factory=list[Conversation])
    budget: Budget = field(init=False)

    def __post_init__(self) -> None:
        self.budget = self.limits.for_run()

    def start(self, name: str) -> Conversation:
        trace = Trace(self.folder, name, self.model)
        conversation = Conversation(self.model, self.limits.for_case(self.budget), trace)
        self.started.append(conversation)
        return conversation
