"""One case, in a small context of its own: ask, look, ask again, and then conclude."""

import json
from dataclasses import dataclass, field
from typing import Any

from ...findings import Step
from ...prompts import prompt
from ...tools.checks.text.steering import steering_rows
from ...tools.lookups.row_table import row_table
from ..llm.conversation import Conversation
from ..llm.messages import Call, Message, Request, system, user
from ..llm.privacy import forbid_tracing
from ..overview.profile import outline
from ..toolbox.calls import ROOM, Toolbox
from ..toolbox.rendering import clip, quoted
from ..verify.evidence import Evidence
from .conclusion import Conclusion, is_supported, objections
from .steps import reported

ROWS_IN_FULL = 3
ROWS_SHOWN = 12
MOST_ROUNDS = 5
CALLS_IN_A_ROUND = 4
KEPT_FOR_CONCLUDING = 3  # requests
EVIDENCE_ROOM = 6_000  # characters of tool results, so that a case fits a context of 8,192 tokens
SHORT_RESULT = 200  # such as "No rows", which two different questions may share
SILENT = "gave an empty reply"


@dataclass(frozen=True)
class Case:
    rows: list[int]
    title: str = "Is anything wrong with these rows?"
    reasons: list[str] = field(default_factory=list[str])
    innocent_explanation: str = "They are ordinary business."
    background: str = ""  # further evidence to open with


@dataclass
class Inquiry:
    """The state of a case's graph."""

    messages: list[Message]
    waiting: list[Call] = field(default_factory=list[Call])
    results: dict[str, str] = field(default_factory=dict[str, str])  # by the call, written out
    steps: list[Step] = field(default_factory=list[Step])
    rounds: int = 0
    idle_rounds: int = 0  # in a row, that brought nothing new
    has_used_a_tool: bool = False
    stumble: str | None = None  # why gathering ended badly; the verdict rests on what there was
    conclusion: Conclusion | None = None


class Investigator:
    def __init__(self, case: Case, toolbox: Toolbox, conversation: Conversation, focus: str = ""):
        self.toolbox, self.conversation, self.evidence = toolbox, conversation, Evidence()
        self.case, self.opening = case, self._open(case, focus)

    def run(self) -> Inquiry:
        """Raises `ModelFault` when the case gets no verified conclusion."""
        forbid_tracing()
        from langgraph.graph import START, StateGraph

        graph = StateGraph(Inquiry)
        for node in (self.ask, self.look, self.conclude):
            graph.add_node(node)
        graph.add_conditional_edges(START, self.route)
        graph.add_conditional_edges("ask", self.route_reply)
        graph.add_conditional_edges("look", self.route)
        start = Inquiry([system(prompt("investigate")), user(self.opening)])
        return Inquiry(**graph.compile(checkpointer=False).invoke(start))

    def route(self, state: Inquiry) -> str:
        can_go_on = (
            state.rounds < MOST_ROUNDS
            and self._room(state.results) > 0
            and self.conversation.budget.requests_left > KEPT_FOR_CONCLUDING
        )
        return "ask" if can_go_on and self.toolbox.specs and not state.stumble else "conclude"

    def route_reply(self, state: Inquiry) -> str:
        return "look" if state.waiting else "conclude"

    def ask(self, state: Inquiry) -> dict[str, Any]:
        tools = self.toolbox.specs
        reply = self.conversation.ask(
            Request(purpose="investigate", messages=state.messages, tools=tools, max_tokens=300)
        )
        calls = reply.calls[:CALLS_IN_A_ROUND]
        said = reply.model_copy(update={"calls": calls, "text": clip(reply.text, 600)})
        is_silent = reply.is_empty and (reply.cut_off or not state.results)
        return {
            "messages": [*state.messages, said.message],
            "waiting": calls,
            "rounds": state.rounds + 1,
            "stumble": SILENT if is_silent else None,
        }

    def look(self, state: Inquiry) -> dict[str, Any]:
        messages, results, steps = [*state.messages], {**state.results}, [*state.steps]
        has_learnt = False
        for call in state.waiting:
            asked = clip(f"{call.name} {json.dumps(call.arguments, ensure_ascii=False)}", 1_500)
            text = prompt("enough")
            if asked not in results and (room := self._room(results)) > 0:
                outcome = self.toolbox.run(call, self.evidence, min(max(room, 600), ROOM))
                if len(outcome.text) < SHORT_RESULT or outcome.text not in results.values():
                    text = results[asked] = outcome.text
                    has_learnt |= outcome.tool is not None
                    if outcome.result:
                        steps.append(reported(call, text, self.evidence, self.toolbox.book))
            self.conversation.trace.note("tool", **call.model_dump(), result=text)
            messages.append(call.answer(text))
        idle_rounds = 0 if has_learnt else state.idle_rounds + 1
        return {
            "messages": messages,
            "results": results,
            "steps": steps,
            "has_used_a_tool": state.has_used_a_tool or has_learnt,
            "idle_rounds": idle_rounds,
            "stumble": "kept repeating or misusing its tool calls" if idle_rounds > 1 else None,
        }

    def conclude(self, state: Inquiry) -> dict[str, Any]:
        """A fresh request, in which the model sees the evidence but not its own guesses."""
        gathered = [f"Result of {asked}\n{text}" for asked, text in state.results.items()]
        conclusion = self.conversation.structured(
            "conclude",
            [system(prompt("conclude")), user("\n\n".join([self.opening, *gathered]))],
            Conclusion,
            lambda answer: objections(answer, self.evidence, self.toolbox.book, self.case.rows),
        )
        raised = [new for new in conclusion.new_findings if is_supported(new, self.evidence)]
        is_lost = bool(state.results) and not state.has_used_a_tool
        return {
            "conclusion": conclusion.model_copy(update={"new_findings": raised[:2]}),
            "stumble": state.stumble or ("made no valid tool call" if is_lost else None),
        }

    def _open(self, case: Case, focus: str) -> str:
        book = self.toolbox.book
        is_brief = len(case.rows) > ROWS_IN_FULL and book.kind in ("payments", "journal")
        table = row_table(book, case.rows[:ROWS_SHOWN], most_columns=30, brief=is_brief)
        table.truncated = len(case.rows) > ROWS_SHOWN
        rows = self.toolbox.show_table(table, self.evidence, 1_300) if case.rows else ""
        heading = f"Its rows, {len(case.rows):,} in all:\n" if case.rows else ""
        background = self.toolbox.show_notes([case.background], self.evidence, 4_000)
        opening = prompt(
            "case",
            book=outline(book, focus),
            title=quoted(case.title, 200),
            reasons="\n".join(f"- {quoted(reason, 260)}" for reason in case.reasons[:4]),
            innocent=clip(case.innocent_explanation, 240),
            rows="\n\n".join(filter(None, [heading + rows, background])),
        )
        self.evidence.add(opening)
        self.evidence.holds_instructions |= not steering_rows(book).isdisjoint(case.rows)
        return opening

    def _room(self, results: dict[str, str]) -> int:
        return EVIDENCE_ROOM - sum(len(asked) + len(text) for asked, text in results.items())
