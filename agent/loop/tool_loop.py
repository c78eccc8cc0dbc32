"""Ask, run the tools that the model calls, and ask again, until it has seen enough."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextvars import Context
from dataclasses import dataclass
from typing import Any, ClassVar, TypedDict

from ...prompts import prompt
from ..llm.conversation import Conversation
from ..llm.messages import Call, Message, Reply
from ..llm.privacy import forbid_tracing
from ..text import clip
from ..toolbox.calls import ROOM, CallResult, Toolbox
from ..verify.evidence import Evidence, Shown

CALLS_IN_A_ROUND = 4
RESULTS_ROOM = 6_000  # characters, so that a whole exchange fits a context of 8,192 tokens
SHORT_RESULT = 200  # such as "No rows", which two different questions may share
SILENT = "gave an empty reply"
LOOPING = "kept repeating or misusing its tool calls"

Update = dict[str, Any]


class Look(TypedDict):
    call: dict[str, Any]
    asked: str  # the call, written out
    text: str
    is_valid: bool  # it named a tool, with arguments that fit
    worked: bool


class LoopState(TypedDict):
    """Plain data, since a checkpointer stores it."""

    messages: list[Message]
    waiting: list[dict[str, Any]]  # calls
    looks: list[Look]
    shown: list[Shown]
    saw_orders: bool
    rounds: int
    idle_rounds: int  # in a row, that brought nothing new
    is_closing: bool  # the model has been told to call no more tools
    stumble: str | None  # why the looking ended badly


@dataclass
class ToolLoop(ABC):
    """A subclass says how the model is asked, and what follows the looking."""

    toolbox: Toolbox
    conversation: Conversation
    evidence: Evidence

    state_type: ClassVar[type] = LoopState
    most_rounds: ClassVar[int] = 5
    requests_kept: ClassVar[int] = 0  # for what follows

    @abstractmethod
    def reply_to(self, state: Any) -> Reply: ...

    @abstractmethod
    def finish(self, state: Any) -> Update: ...

    def use(self, call: Call, room: int) -> CallResult:
        return self.toolbox.run(call, self.evidence, room)

    def room(self, looks: list[Look]) -> int:
        return RESULTS_ROOM - sum(len(look["asked"]) + len(look["text"]) for look in looks)

    def run(self, messages: list[Message] | None, saver: Any = None, thread: str = "") -> Any:
        """The final state. With no messages, goes on from where the thread stopped."""
        forbid_tracing()
        from langgraph.graph import START, StateGraph

        graph: Any = StateGraph(self.state_type)
        for node in (self.ask, self.look, self.finish):
            graph.add_node(node, input_schema=self.state_type)
        graph.add_conditional_edges(START, self.ask_or_finish)
        graph.add_conditional_edges("ask", self.look_or_finish)
        graph.add_conditional_edges("look", self.ask_or_finish)
        start = None if messages is None else self._start(messages)
        config = {"configurable": {"thread_id": thread}}
        options = {"durability": "exit"} if saver else {}
        # In a context of its own, or LangGraph would file it under the audit that called it.
        return Context().run(graph.compile(saver).invoke, start, config, **options)

    def ask_or_finish(self, state: LoopState) -> str:
        can_ask = self.conversation.budget.requests_left > self.requests_kept
        return "ask" if can_ask and self.toolbox.names and not state["stumble"] else "finish"

    def look_or_finish(self, state: LoopState) -> str:
        return "look" if state["waiting"] else "finish"

    def ask(self, state: LoopState) -> Update:
        reply = self.reply_to(state)
        if state["is_closing"]:
            reply = reply.model_copy(update={"calls": []})
        is_silent = reply.is_empty and (reply.cut_off or not state["looks"])
        return {
            "messages": [*state["messages"], reply.message],
            "waiting": [call.model_dump() for call in reply.calls],
            "rounds": state["rounds"] + 1,
            "stumble": SILENT if is_silent else None,
        }

    def look(self, state: LoopState) -> Update:
        calls, looks = [Call(**call) for call in state["waiting"]], [*state["looks"]]
        texts = [self._answer(call, looks) for call in calls[:CALLS_IN_A_ROUND]]
        texts += [prompt("too_many", most=CALLS_IN_A_ROUND)] * len(calls[CALLS_IN_A_ROUND:])
        has_learnt = any(look["is_valid"] for look in looks[len(state["looks"]) :])
        idle_rounds = 0 if has_learnt else state["idle_rounds"] + 1
        is_closing = (
            state["rounds"] >= self.most_rounds
            or self.room(looks) <= 0
            or self.conversation.budget.requests_left <= self.requests_kept + 1
        )
        if is_closing:  # within the result, since Mistral refuses a user's turn after a tool's
            texts[-1] += "\n\n" + prompt("close")
        return {
            "messages": [*state["messages"], *map(Call.answer, calls, texts)],
            "looks": looks,
            "idle_rounds": idle_rounds,
            "is_closing": is_closing,
            "stumble": LOOPING if idle_rounds > 1 else None,
            **self._evidence(),
        }

    def _answer(self, call: Call, looks: list[Look]) -> str:
        """Adds to `looks` unless the call brings nothing new."""
        arguments = json.dumps(call.arguments, ensure_ascii=False, sort_keys=True)
        asked, text = clip(f"{call.name} {arguments}", 1_500), prompt("enough")
        if all(look["asked"] != asked for look in looks) and (room := self.room(looks)) > 0:
            outcome = self.use(call, min(max(room, 600), ROOM))
            if len(outcome.text) < SHORT_RESULT or all(k["text"] != outcome.text for k in looks):
                text = outcome.text
                looks.append(
                    Look(
                        call=call.model_dump(exclude={"extras"}),
                        asked=asked,
                        text=text,
                        is_valid=outcome.is_valid,
                        worked=outcome.result is not None,
                    )
                )
        self.conversation.trace.note("tool", **call.model_dump(exclude={"extras"}), result=text)
        return text

    def _start(self, messages: list[Message]) -> Mapping[str, object]:
        counts = {"rounds": 0, "idle_rounds": 0, "is_closing": False, "stumble": None}
        return {"messages": messages, "waiting": [], "looks": [], **counts, **self._evidence()}

    def _evidence(self) -> Update:
        return {"shown": [*self.evidence.shown], "saw_orders": self.evidence.holds_instructions}
