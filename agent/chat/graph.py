"""One question at a time: answer, look, answer again, and remember."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from ...prompts import prompt, prompt_for
from ...tools import Result, ToolError
from ..llm.budget import Limits
from ..llm.conversation import Conversation
from ..llm.messages import Call, ModelFault, Reply, Request, system, user
from ..llm.model import Model
from ..llm.trace import Trace
from ..llm.turns import answer_in
from ..loop.tool_loop import Look, LoopState, ToolLoop, Update
from ..text import clip
from ..toolbox.calls import ROOM, CallResult, Toolbox
from ..toolbox.profile import outline
from ..verify.evidence import Evidence
from .finding_tools import FindingTools
from .memory import TURNS_KEPT, Turn, open_saver, thread_for, within_context
from .streaming import Speech

LONGEST_QUESTION = 4_000


class Listener(Protocol):
    def called(self, tool: str, arguments: dict[str, Any]) -> None: ...

    def got(self, result: Result) -> None: ...

    def refused(self, cause: str) -> None: ...

    def say(self, text: str, verified: bool, /) -> None: ...


class ChatState(LoopState, total=False):
    turns: list[Turn]  # finished ones alone, so that an interrupted answer leaves no trace


@dataclass(kw_only=True)
class Answering(ToolLoop):
    question: str
    opening: str  # the question, after what the user last looked at
    instructions: str
    listener: Listener
    findings: FindingTools

    state_type: ClassVar[type] = ChatState
    most_rounds: ClassVar[int] = 6

    def reply_to(self, state: ChatState) -> Reply:
        earlier = within_context(state.get("turns", []), state["messages"])
        messages, tools = [system(self.instructions), *earlier], self.toolbox.specs
        request = Request(purpose="chat", messages=messages, tools=tools, max_tokens=700)
        speech = Speech(self.toolbox.book, self.evidence, self.listener.say)
        reply = self.conversation.ask(request, speech.hear)
        speech.finish()
        if reply.cut_off and reply.text.strip():
            self.listener.refused("the answer was cut off before its end")
        return reply

    def use(self, call: Call, room: int) -> CallResult:
        self.listener.called(call.name, call.arguments or {})
        outcome = super().use(call, room)
        if outcome.result is None:
            self.listener.refused(outcome.text.removeprefix("Error: "))
            return outcome
        if outcome.tool:
            self.findings.remember(outcome.tool, call.arguments or {}, outcome.result)
        self.listener.got(outcome.result)
        return outcome

    def room(self, looks: list[Look]) -> int:
        return super().room(looks) - len(self.opening) // 2

    def finish(self, state: ChatState) -> Update:
        last = state["messages"][-1]
        if last["role"] != "assistant" or not answer_in(last).strip():
            raise ModelFault("reply", "the model gave no answer")
        turn = Turn(question=self.question, messages=state["messages"], shown=self.evidence.shown)
        turns = [*state.get("turns", []), turn][-TURNS_KEPT:]
        return {"turns": turns, "messages": [], "looks": [], "shown": []}


class Chat:
    def __init__(
        self,
        findings: FindingTools,
        model: Model,
        *,
        limits: Limits,
        focus: str = "",
        folder: Path | None = None,
        resume: bool = False,
    ) -> None:
        book = findings.session.book
        self.findings, self.model, self.limits = findings, model, limits
        self.toolbox = Toolbox(book, findings.criteria, further=[findings.reader, findings.adder])
        self.outline = outline(book, focus)
        months = book.query("SELECT DISTINCT strftime(date, '%Y-%m') FROM lines ORDER BY 1")
        self.months = " ".join(month for (month,) in months if month)
        self.saver = open_saver(folder)
        self.thread = thread_for(book, self.saver, resume)

    @property
    def turns(self) -> list[Turn]:
        saved = self.saver.get({"configurable": {"thread_id": self.thread}})
        return saved["channel_values"].get("turns", []) if saved else []

    def ask(
        self, question: str, listener: Listener, seen: tuple[str, Result] | None = None
    ) -> None:
        """`seen` is the user's last command and its result, which "this" may refer to."""
        if len(question) > LONGEST_QUESTION:
            raise ToolError(f"a question can have at most {LONGEST_QUESTION:,} characters")
        evidence = Evidence()
        evidence.recall(shown for turn in self.turns for shown in turn["shown"])
        evidence.add(self.outline)
        evidence.add(self.months)  # "March" in a question may be answered as "March 2025"
        opening = question = self.toolbox.book.masked(question)
        evidence.add(question)
        if seen:
            command = clip(self.toolbox.book.masked(seen[0]), 300)
            shown = self.toolbox.show(seen[1], evidence, ROOM)
            opening = prompt("chat_seen", command=command, shown=shown, question=question)
        answering = Answering(
            self.toolbox,
            Conversation(self.model, self.limits.for_case(), Trace(None, "chat", self.model)),
            evidence,
            question=question,
            opening=opening,
            instructions=prompt_for("chat", self.toolbox.traits, book=self.outline),
            listener=listener,
            findings=self.findings,
        )
        answering.run([user(opening)], self.saver, self.thread)

    def close(self) -> None:
        self.saver.conn.close()
