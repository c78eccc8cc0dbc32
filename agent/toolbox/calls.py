"""The tools as a model sees them, derived from their declarations."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

from pydantic import BaseModel, ValidationError

from ...findings import Criteria, Passage, Table
from ...findings.ranking.score import score
from ...findings.wording import count
from ...ledger import Book
from ...tools import Result, Slice, Tool, ToolError, all_tools
from ...tools.lookups.row_table import row_table
from ...tools.profiles.filled import PLACE
from ...tools.screening import without_history
from ..llm.messages import Call
from ..llm.schemas import Schema, argument_schema, describe_invalid, tool_spec
from ..text import clip, one_line, quoted
from ..verify.evidence import Evidence
from ..verify.figures import rows_in
from .rendering import cell, fitting, render_hits, render_table

CHECK = "check"  # one tool stands for all the checks, to keep requests small
ANALYTIC = ("outliers", "items", "scams", "risk")  # checks that are also offered by name
DETECTORS = ("ecod", "iforest", "knn", "vendor_pca")  # lookups that are listed with the checks
FIRST = ("history", "rows", "sql", "months", "neighbourhood")  # a small model takes the first
FILTER_NEEDS = {"since": "date", "until": "date"}  # the other filters are named for their role
ROOM = 1_800  # characters in one result


@dataclass(frozen=True)
class CallResult:
    text: str  # for the model
    result: Result | None = None  # None when the call failed, and `text` says why
    tool: Tool | None = None
    is_valid: bool = True  # it named a tool, with arguments that fit


@dataclass(frozen=True)
class SessionTool:
    """A tool about the audit rather than the book, such as its list of findings."""

    name: str
    purpose: str
    options: type[BaseModel]
    run: Callable[[Any], Result]


class Toolbox:
    def __init__(
        self,
        book: Book,
        criteria: Criteria | None = None,
        offered: Collection[str] | None = None,
        further: Sequence[SessionTool] = (),
        slow: bool = True,
    ):
        """`offered` narrows the tools by name. The `slow` checks are those run only on request."""
        self.further = {tool.name: tool for tool in further}
        self.book, self.criteria = book, criteria or Criteria()
        tools = sorted(all_tools(), key=lambda tool: (*FIRST, tool.name).index(tool.name))
        tools = [tool for tool in tools if slow or not tool.on_request]
        usable = {tool.name: tool for tool in tools if not tool.unmet(book)}
        named = {n: tool for n, tool in usable.items() if not tool.is_check or n in ANALYTIC}
        named = {n: tool for n, tool in named.items() if n not in DETECTORS}
        self._tools = {n: tool for n, tool in named.items() if offered is None or n in offered}
        self._checks = {n: tool for n, tool in usable.items() if n not in named}
        if offered is not None and CHECK not in offered:
            self._checks = {}
        self._one_check_at_a_time = Lock()  # each can take every core, and much memory

    @property
    def names(self) -> list[str]:
        return [*self._tools, *([CHECK] if self._checks else []), *self.further]

    @property
    def traits(self) -> set[str]:
        """What a prompt's lines may depend on: the tools on offer, and what the book holds."""
        references = ["references"] if self.book.references else []
        return {*self.names, self.book.kind, *self.book.roles, *references}

    @property
    def declared(self) -> list[tuple[str, str, Schema]]:
        """Each tool's name, purpose and arguments, with every check under its own name."""
        declared: list[tuple[str, str, Schema]] = []
        for tool in [*self.further.values(), *self._tools.values(), *self._checks.values()]:
            schema = argument_schema(tool.options)
            if isinstance(tool, Tool):
                filters = argument_schema(Slice)["properties"] if tool.is_check else {}
                schema = self._parameters(schema | {"properties": filters | schema["properties"]})
            declared.append((tool.name, tool.purpose, schema))
        return declared

    @property
    def specs(self) -> list[dict[str, Any]]:
        specs = [
            tool_spec(name, tool.purpose, self._parameters(argument_schema(tool.options)))
            for name, tool in self._tools.items()
        ]
        if self._checks:
            schema = self._parameters(argument_schema(Slice))
            name = {"name": {"type": "string", "enum": list(self._checks)}}
            schema |= {"properties": name | schema["properties"], "required": ["name"]}
            specs.append(
                tool_spec(
                    CHECK, "Run one audit check or outlier detector on a slice of the book.", schema
                )
            )
        return specs + [
            tool_spec(name, tool.purpose, argument_schema(tool.options))
            for name, tool in self.further.items()
        ]

    def run(self, call: Call, evidence: Evidence, room: int = ROOM) -> CallResult:
        """Never raises. What the model is about to be shown is added to `evidence`."""
        tool, is_valid = None, False
        try:
            if own := self.further.get(call.name):
                options, is_valid = own.options.model_validate(_given(call)), True
                result = own.run(options)
                return CallResult(self.show(result, evidence, room), result)
            (tool, arguments), is_valid = self._resolve(call), True
            result = self._run(tool, arguments)
            return CallResult(self.show(result, evidence, room, tool, call), result, tool)
        except ValidationError as invalid:
            is_valid, cause = False, describe_invalid(invalid)
        except Exception as error:  # a model's arguments can reach any corner of any tool
            cause = str(error) if isinstance(error, ToolError) else f"it failed: {error}"
        return CallResult("Error: " + clip(one_line(cause), 400), tool=tool, is_valid=is_valid)

    def show(
        self,
        result: Result,
        evidence: Evidence,
        room: int,
        tool: Tool | None = None,
        call: Call | None = None,
    ) -> str:
        """Give `tool` and `call` where the model asked for this result itself."""
        echo = json.dumps(call.arguments, ensure_ascii=False) if call else ""
        parts = [self.show_notes(result.notes, evidence, room, echo)]
        judged_a_message = call and (call.arguments or {}).get("message")  # and not the book
        if result.hits or (tool and tool.is_check and not result.table and not judged_a_message):
            text, ids = render_hits(result.hits, result.left_out, room)
            evidence.add_ledger_text(t for hit in result.hits for t in (hit.title, *hit.reasons))
            self._admit(text, ids, evidence, "")
            parts.append(text)
        parts.append(self.show_passages(result.passages, evidence, room))
        if result.table:
            left = max(room - sum(map(len, parts)), room // 3)
            own_query = echo if tool and tool.name == "sql" else ""
            parts.append(self.show_table(result.table, evidence, left, own_query))
        return "\n".join(filter(None, parts)) or "Nothing found."

    def show_notes(self, notes: list[str], evidence: Evidence, room: int, echo: str = "") -> str:
        text = "\n".join(one_line(line) for note in notes for line in note.splitlines())
        text = clip(text, room).replace("<|", "< |")
        evidence.add_ledger_text(text.splitlines())
        self._admit(text, rows_in(text), evidence, echo)
        return text

    def show_passages(self, passages: Sequence[Passage], evidence: Evidence, room: int) -> str:
        """Each whole or not at all, since half a clause can say the opposite."""
        lines = [
            f"Passage of {quoted(passage.place)}: {quoted(passage.text, len(passage.text))}"
            for passage in passages
        ]
        shown = fitting(lines, room)
        evidence.add_ledger_text(passage.text for passage in passages[:shown])
        if shown < len(lines):
            lines[shown:] = [f"({count(len(lines) - shown, 'more passage')} not shown.)"]
        if lines:
            evidence.add("\n".join(lines))
        return "\n".join(lines)

    def show_table(
        self, table: Table, evidence: Evidence, room: int, echo: str = "", total: int | None = None
    ) -> str:
        hidden = () if echo else PLACE
        text, ids = render_table(table, room, hidden, total)
        evidence.add_ledger_text(value for row in table.rows for value in row)
        self._admit(text, ids, evidence, echo)
        if "line" in table.columns and "line" not in hidden:
            lines = (row[table.columns.index("line")] for row in table.rows)
            evidence.add(" ".join(f"line {line}" for line in lines), echo=echo)
        return text

    def _resolve(self, call: Call) -> tuple[Tool, dict[str, Any]]:
        given = _given(call)
        if call.name == CHECK and self._checks:
            tool = (self._checks | self._tools).get(str(given.pop("name", "")))
            if tool is None or not (tool.is_check or tool.name in DETECTORS):
                raise ToolError(f"name must be one of {', '.join(self._checks)}")
        elif not (tool := (self._tools | self._checks).get(call.name)):
            raise ToolError(f"there is no such tool; choose from {', '.join(self.names)}")
        return tool, given

    def _run(self, tool: Tool, arguments: dict[str, Any]) -> Result:
        if not tool.is_check:
            return tool.run(self.book, self.criteria, arguments)
        with self._one_check_at_a_time:
            return run_on_slice(tool, self.book, self.criteria, arguments)

    def _admit(self, text: str, ids: list[int], evidence: Evidence, echo: str) -> None:
        ids = [row for row in ids if 0 <= row < 2**62]
        rows = self.book.rows(ids, "row_id, line") if ids else []
        evidence.add(text, [row.row_id for row in rows], [row.line for row in rows], echo)
        if rows and (doubted := evidence.unsupported(text)):
            # A figure that the model searched for is evidence after all if the rows hold it.
            real = Evidence()
            real.add(" ".join(cell(v) for v in _facts(row_table(self.book, ids))))
            evidence.add(" | ".join(f.text for f in doubted if not real.unsupported(f.text)))

    def _parameters(self, schema: Schema) -> Schema:
        """Leave out the filters that this book has no column for. Their names explain them."""
        for name in set(Slice.model_fields) & set(schema["properties"]):
            role = FILTER_NEEDS.get(name, name)
            schema["properties"][name].pop("description", None)
            if not (self.book.has(role) or (role == "vendor" and self.book.has("party"))):
                del schema["properties"][name]
        return schema


def run_on_slice(check: Tool, book: Book, criteria: Criteria, arguments: dict[str, Any]) -> Result:
    """Filters that are not among the check's own options narrow the book before it runs."""
    filters = set(Slice.model_fields) - set(check.options.model_fields)
    where = Slice.model_validate({k: v for k, v in arguments.items() if k in filters})
    with where.of(book) as part:
        result = check.run(part, criteria, {k: v for k, v in arguments.items() if k not in filters})
    result = without_history(book, result)
    return replace(result, hits=sorted(result.hits, key=lambda hit: (-score(hit), hit.rows)))


def _given(call: Call) -> dict[str, Any]:
    if call.arguments is None:
        raise ToolError("the arguments must be a JSON object")
    return {name: value for name, value in call.arguments.items() if value not in (None, "")}


def _facts(table: Table) -> list[object]:
    columns = [at for at, name in enumerate(table.columns) if name not in PLACE]
    return [row[at] for row in table.rows for at in columns]
