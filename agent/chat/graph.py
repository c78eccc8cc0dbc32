"""One question at a time: answer, look, answer again, and remember."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph

from ...findings import Criteria, Hit
from ...prompts import prompt
from ...tools import Result, ToolError
from ..llm.budget import Budget, Limits
from ..llm.messages import Call, Message, ModelFault, Request, system, user
from ..llm.model import Model
from ..llm.privacy import forbid_tracing
from ..overview.profile import outline
from ..toolbox.calls import ROOM, Toolbox
from ..toolbox.rendering import clip
from . import finding_tools as findings_desk
from .memory import TURNS_KEPT, Turn, TurnEvidence, open_saver, thread_for, within_context
from .streaming import Speech

MOST_ROUNDS = 6
CALLS_IN_A_ROUND = 4
RESULTS_ROOM = 6_000  # characters, for one question
LONGEST_QUESTION = 4_000


class Listener(Protocol):
    def called(self, tool: str, arguments: dict[str, Any]) -> None: ...

    def got(self, result: Result) -> None: ...

    def refused(self, cause: str) -> None: ...

    def say(self, text: str, verified: bool, /) -> None: ...


class ChatState(TypedDict, total=False):
    turns: list[Turn]  # finished ones alone, so that an interrupted answer leaves no trace
    messages: list[Message]  # of the turn under way


@dataclass
class Exchange:
    """What one question needs, and the checkpointer does not."""

    question: str
    listener: Listener
    evidence: TurnEvidence
    budget: Budget
    waiting: list[Call] = field(default_factory=list[Call])
    asked: set[str] = field(default_factory=set[str])
    room: int = RESULTS_ROOM
    rounds_left: int = MOST_ROUNDS


class Chat:
    def __init__(
        self,
        desk: findings_desk.Desk,
        model: Model,
        criteria: Criteria,
        *,
        limits: Limits,
        focus: str = "",
        folder: Path | None = None,
        resume: bool = False,
    ) -> None:
        forbid_tracing()
        self.desk, self.model, self.limits = desk, model, limits
        self.toolbox = Toolbox(desk.book, criteria)
        self.outline = outline(desk.book, focus)
        months = desk.book.query("SELECT DISTINCT strftime(date, '%Y-%m') FROM lines ORDER BY 1")
        self.months = " ".join(month for (month,) in months if month)
        self.saver = open_saver(folder)
        thread = thread_for(desk.book, self.saver, resume)
        self.config: RunnableConfig = {"configurable": {"thread_id": thread}}
        self.last_hits: list[Hit] = []
        graph = StateGraph(ChatState)
        for node in (self.answer, self.look, self.remember):
            graph.add_node(node)
        graph.add_edge(START, "answer").add_edge("look", "answer")
        graph.add_conditional_edges("answer", self.after_answer)
        self.graph = graph.compile(checkpointer=self.saver)

    @property
    def turns(self) -> list[Turn]:
        return self.graph.get_state(self.config).values.get("turns", [])

    def ask(
        self, question: str, listener: Listener, seen: tuple[str, Result] | None = None
    ) -> None:
        """`seen` is the user's last command and its result, which "this" may refer to."""
        if len(question) > LONGEST_QUESTION:
            raise ToolError(f"a question can have at most {LONGEST_QUESTION:,} characters")
        evidence = TurnEvidence(self.turns)
        evidence.add(self.outline)
        evidence.add(self.months)  # "March" in a question may be answered as "March 2025"
        evidence.add(question)
        self.now = Exchange(question, listener, evidence, self.limits.for_case())
        if seen:
            shown = self.toolbox.show(seen[1], evidence, ROOM)
            question = prompt(
                "chat_seen", command=clip(seen[0], 300), shown=shown, question=question
            )
        self.now.room -= len(question) // 2
        self.graph.invoke(ChatState(messages=[user(question)]), self.config, durability="exit")

    def close(self) -> None:
        self.saver.conn.close()

    def answer(self, state: ChatState) -> ChatState:
        now, messages = self.now, state.get("messages", [])
        may_look = now.rounds_left > 0 and now.room > 0 and now.budget.requests_left > 1
        request = Request(
            purpose="chat",
            messages=[
                system(prompt("chat", book=self.outline)),
                *within_context(state.get("turns", []), messages),
                *([] if may_look else [user(prompt("chat_close"))]),
            ],
            tools=[*self.toolbox.specs, *findings_desk.SPECS],
            max_tokens=700,
        )
        speech = Speech(self.desk.book, now.evidence, now.listener.say)
        reply = self.model.ask(request, now.budget, speech.hear)
        speech.finish()
        now.waiting = reply.calls[:CALLS_IN_A_ROUND] if may_look else []
        now.rounds_left -= 1
        if not now.waiting and not reply.text.strip():
            raise ModelFault("reply", "the model gave no answer")
        if reply.cut_off and not now.waiting:
            now.listener.refused("the answer was cut off at the model's token limit")
        return {"messages": [*messages, reply.model_copy(update={"calls": now.waiting}).message]}

    def after_answer(self, state: ChatState) -> str:
        return "look" if self.now.waiting else "remember"

    def look(self, state: ChatState) -> ChatState:
        answers = [call.answer(self._run(call)) for call in self.now.waiting]
        return {"messages": [*state.get("messages", []), *answers]}

    def remember(self, state: ChatState) -> ChatState:
        now = self.now
        turn = Turn(
            question=now.question, messages=state.get("messages", []), shown=now.evidence.shown
        )
        return {"turns": [*state.get("turns", []), turn][-TURNS_KEPT:], "messages": []}

    def _run(self, call: Call) -> str:
        now, asked = self.now, f"{call.name} {json.dumps(call.arguments, sort_keys=True)}"
        if asked in now.asked or now.room <= 0:
            now.rounds_left = 0
            return "You have had this result already." if now.room > 0 else "No room for more."
        now.asked.add(asked)
        now.listener.called(call.name, call.arguments or {})
        text, result = self._use(call, min(max(now.room, 600), ROOM))
        if result is None:
            now.listener.refused(text.removeprefix("Error: "))
        else:
            now.listener.got(result)
        now.room -= len(asked) + len(text)
        return text

    def _use(self, call: Call, room: int) -> tuple[str, Result | None]:
        if call.name not in findings_desk.TOOLS:
            outcome = self.toolbox.run(call, self.now.evidence, room)
            if outcome.result and outcome.tool and outcome.tool.is_check:
                self.last_hits = outcome.result.hits
            return outcome.text, outcome.result
        try:
            result = findings_desk.use_desk(self.desk, call, self.last_hits)
        except ToolError as error:
            return f"Error: {error}", None
        return self.toolbox.show(result, self.now.evidence, room), result
