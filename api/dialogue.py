"""A chat about an open book: questions for the model, and tools that the user runs directly."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ..agent.chat import finding_tools
from ..agent.llm.schemas import describe_invalid
from ..agent.toolbox.calls import run_on_slice
from ..agent.verify.citations import cite_lines
from ..findings import Finding, Table
from ..ledger import Book
from ..tools import Result, Tool, ToolError, find_tool
from ..tools.sandbox.query import run_select
from .session import Session
from .settings import Settings
from .typed_arguments import arguments_from

if TYPE_CHECKING:
    from ..agent.chat.graph import Chat, Listener

SUGGESTIONS = {  # what the book needs -> a question, and the command that needs no model
    ("party", "date"): (
        "Who did we pay most in the last month?",
        "/sql SELECT row_id, party, amount FROM lines ORDER BY amount DESC LIMIT 5",
    ),
    ("payments", "party"): ("Was anything paid twice?", "/duplicates"),
    ("journal",): ("Which entries were booked at period end?", "/period_end_entries"),
    ("link",): ("Which cards or devices are most tightly linked?", "/clusters"),
    ("messages",): ("Which of these messages are scams?", "/scams"),
    (): ("Which rows are least like the others?", "/outliers"),
}


def chat_settings(settings: Settings) -> Settings:
    """A chat reviews findings only on request, or to keep the verdicts of the folder's report."""
    if "review" in settings.model_fields_set:
        return settings
    kept: dict[str, object] = {"review": 0}
    with suppress(OSError, ValueError, LookupError, TypeError):
        earlier = json.loads((settings.out / "findings.json").read_bytes()) if settings.out else {}
        if earlier["model"]["name"] == settings.model:
            review, focus = earlier["settings"]["review"], earlier["settings"]["focus"]
            kept = {"review": int(review), "focus": settings.focus or str(focus)}
            kept["sweep"] = settings.sweep or earlier["settings"].get("sweep") is True
    return settings.model_copy(update=kept)


class Dialogue:
    def __init__(self, session: Session, resume: bool = False) -> None:
        self.session, self.resume = session, resume
        self._seen: tuple[str, Result] | None = None
        self._findings = finding_tools.FindingTools(session, session.criteria)

    @cached_property
    def chat(self) -> "Chat":
        from ..agent.chat.graph import Chat

        session, settings = self.session, self.session.settings
        if session.model is None:
            raise ToolError("no model is connected")
        return Chat(
            self._findings,
            session.model,
            limits=settings.limits,
            focus=settings.focus,
            folder=settings.out,
            resume=self.resume,
        )

    def suggestions(self) -> list[str]:
        book = self.session.book
        offered = {*book.roles, book.kind, *(["link"] if book.links else [])}
        suited = [pair for needs, pair in SUGGESTIONS.items() if offered.issuperset(needs)]
        pairs = [("What should I look at first?", "/findings"), *suited[:3]]
        return [question if self.session.model else command for question, command in pairs]

    def ask(self, question: str, listener: "Listener", about: str | None = None) -> None:
        """`about` is the id of a finding that the user has open."""
        if about:
            self.show(about)
        self.chat.ask(question, listener, self._seen)
        self._seen = None

    def run_tool(self, name: str, typed: str) -> Result:
        book, criteria, tool = self.session.book, self.session.criteria, find_tool(name)
        try:
            if name == "sql":  # under the user's caps, which are far above a model's
                arguments, result = {"query": typed}, Result(table=run_select(book, typed))
            else:
                arguments = arguments_from(typed, tool, book, self.session.finding)
                run = run_on_slice if tool.is_check else Tool.run
                result = run(tool, book, criteria, arguments)
        except ValidationError as invalid:
            raise ToolError(describe_invalid(invalid)) from None
        self._findings.remember(tool, arguments, result)
        self._seen = (f"/{name} {typed}", result)
        return result

    def findings(self, check: str = "", vendor: str = "") -> tuple[list[Finding], Table | None]:
        """Those of a check or a vendor, or all; and the same as a table."""
        findings = self._findings.matching(check, vendor)
        self._seen = (f"/findings {check} {vendor}".strip(), finding_tools.listing(findings))
        return findings, finding_tools.listing(findings, len(findings)).table

    def show(self, id_prefix: str) -> Finding:
        finding = self.session.finding(id_prefix)
        self._seen = (f"/show {finding.id}", finding_tools.describe(self.session.book, finding))
        return finding

    def add_to_report(self, title: str = "", rules_file: Path | None = None) -> Result:
        if rules_file and not title:
            raise ToolError("a rule needs a title, as in /add Meal over 75 save=rules.toml")
        return self._findings.add(title, rules_file)

    def for_reader(self, result: Result) -> Result:
        """The result with the user's files and lines in place of row ids, and hits as a table."""
        book = self.session.book
        notes = [cite_lines(book, note) for note in result.notes]
        table = _hits_table(result) if result.hits and not result.table else result.table
        return replace(result, notes=notes, table=table and _with_places(book, table))

    def close(self) -> None:
        if "chat" in vars(self):
            self.chat.close()


def _hits_table(result: Result) -> Table:
    return Table(
        columns=["row_id", "hit", "rows", "at stake", "currency"],
        rows=[
            [
                hit.rows[0] if hit.rows else None,
                hit.title,
                len(hit.rows),
                hit.exposure,
                hit.currency,
            ]
            for hit in result.hits
        ],
        truncated=result.left_out > 0,
    )


def _with_places(book: Book, table: Table) -> Table:
    if "row_id" not in table.columns:
        return table
    at = table.columns.index("row_id")
    ids = {row[at] for row in table.rows}
    wanted = [row for row in ids if isinstance(row, int) and 0 <= row < 2**62]
    has_sheets = any(row.sheet for row in book.rows(wanted, "sheet"))
    place = ["file", "sheet", "line"] if has_sheets else ["file", "line"]
    places = {row[0]: row[1:] for row in book.rows(wanted, ", ".join(["row_id", *place]))}
    rest = [n for n, name in enumerate(table.columns) if name not in ("row_id", *place)]
    nowhere = [None] * len(place)
    return Table(
        title=table.title,
        columns=[*place, *(table.columns[n] for n in rest)],
        rows=[[*places.get(row[at], nowhere), *(row[n] for n in rest)] for row in table.rows],
        truncated=table.truncated,
    )
