"""The one way to declare a tool.

The audit plan, the model's tool list, the chat's commands and the reference all derive from it.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import get_type_hints

from pydantic import BaseModel

from ..findings import Criteria, Exhibit, Hit, Passage, Table
from ..findings.ranking.score import weighed
from ..findings.ranking.weights import read_weights
from ..ledger import Book

KINDS = {
    "payments": "payments",
    "journal": "journals",
    "transactions": "linked transactions",
    "messages": "messages",
    "table": "plain tables",
}
TABLES = {
    "vendors": "a table of vendors",
    "staff": "a table of staff",
    "orders": "a table of orders",
    "receipts": "a table of receipts",
    "prices": "a table of prices",
    "trial_balance": "a trial balance",
    "bank": "a bank statement",
    "history": "earlier periods",
    "voided": "voided rows",
    "documents": "--documents",
    "entities": "--each",
}
ROLE_WORDS = {
    "party": "vendor",
    "invoice_key": "invoice number",
    "moment": "time of day",
    "posted_at": "entry time",
    "entry": "entry number",
    "label": "known outcome",
    "unit": "department or card",
}


class Options(BaseModel, extra="forbid"):
    """A tool's arguments. A model may set them, so they never hold a path or a model's name."""


class ToolError(Exception):
    """The tool could not answer. The message is one line for the user or the model."""


class NotApplicable(ToolError):
    """The check does not suit this book, so it is skipped rather than failed."""


@dataclass(frozen=True, kw_only=True)
class Result:
    hits: list[Hit] = field(default_factory=list[Hit])
    left_out: int = 0  # hits that were counted, but cut before being built
    notes: list[str] = field(default_factory=list[str])  # answers, and remarks about the book
    table: Table | None = None
    exhibits: list[Exhibit] = field(default_factory=list[Exhibit])  # about the whole book
    passages: list[Passage] = field(default_factory=list[Passage])  # of the user's documents


Function = Callable[..., Result]
Picture = Callable[[Book, Sequence[int], Criteria], Exhibit | None]


@dataclass(frozen=True)
class Tool:
    """A function that takes `book` and, if it wants them, `options` and `criteria`.

    The docstring's first paragraph is its purpose. A check's has two more, which start
    "Innocent explanation:" and "Next step:".
    """

    function: Function
    needs: tuple[str, ...]  # roles, tables, or kinds of book; "a|b" is met by either
    is_check: bool  # every audit runs it
    picture: Picture | None  # for a finding's rows, in place of the usual timeline
    heavy: bool  # it loads large libraries or may run long, so it never runs beside another such
    aliases: tuple[str, ...] = ()  # other names that it answers to
    on_request: bool = False  # too slow for every audit, so it runs only when named

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def options(self) -> type[Options]:
        return get_type_hints(self.function).get("options", Options)

    @property
    def parameters(self) -> dict[str, object]:
        return self.options().model_dump(mode="json", exclude_none=True)

    @property
    def purpose(self) -> str:
        return self._paragraph("")

    @property
    def innocent_explanation(self) -> str:
        return self._paragraph("Innocent explanation: ")

    @property
    def next_step(self) -> str:
        return self._paragraph("Next step: ")

    @property
    def columns_needed(self) -> list[str]:
        return [_in_words(need) for need in self.needs if not _is_kind(need)]

    def unmet(self, book: Book) -> str | None:
        """Why this book does not allow the tool, or None when it does."""
        offered = book.roles | {book.kind, *book.tables}
        offered |= {name for name in ("documents", "entities") if getattr(book, name)}
        missing = [need for need in self.needs if offered.isdisjoint(need.split("|"))]
        if kinds := [need for need in missing if _is_kind(need)]:
            return "suits only " + " or ".join(KINDS[kind] for kind in kinds[0].split("|"))
        if tables := [need for need in missing if need.split("|")[0] in TABLES]:
            return "needs " + " and ".join(map(_in_words, tables))
        return "needs a column for " + ", ".join(map(_in_words, missing)) if missing else None

    def run(
        self,
        book: Book,
        criteria: Criteria | None = None,
        arguments: Mapping[str, object] | None = None,
    ) -> Result:
        """Raises `ToolError`, or pydantic's `ValidationError` for wrong arguments."""
        if reason := self.unmet(book):
            raise NotApplicable(reason)
        criteria = criteria or Criteria()
        weights = read_weights(criteria.weights)
        offered = {
            "book": book,
            "options": self.options.model_validate(arguments or {}),
            "criteria": criteria,
        }
        wanted = inspect.signature(self.function).parameters
        result = self.function(**{name: offered[name] for name in wanted})
        innocent, next_step = self.innocent_explanation, self.next_step
        hits = [
            replace(
                hit,
                check=self.name,
                innocent_explanation=hit.innocent_explanation or innocent,
                next_step=hit.next_step or next_step,
            )
            for hit in result.hits
        ]
        return replace(result, hits=weighed(book, hits, weights))

    def _paragraph(self, label: str) -> str:
        for paragraph in (inspect.getdoc(self.function) or "").split("\n\n"):
            if paragraph.startswith(label):
                text = " ".join(paragraph.removeprefix(label).split())
                return text[:1].upper() + text[1:]
        return ""


def _is_kind(need: str) -> bool:
    return set(need.split("|")) <= set(KINDS)


def _in_words(need: str) -> str:
    words = ((TABLES | ROLE_WORDS).get(role, role.replace("_", " ")) for role in need.split("|"))
    return " or ".join(dict.fromkeys(words))


DECLARED: dict[str, Tool] = {}


def tool(
    needs: tuple[str, ...] = (),
    picture: Picture | None = None,
    *,
    is_check: bool = False,
    heavy: bool = False,
    aliases: tuple[str, ...] = (),
    on_request: bool = False,
) -> Callable[[Function], Tool]:
    """Declare a tool that runs when the model or the user asks for it."""

    def declare(function: Function) -> Tool:
        declared = Tool(function, needs, is_check, picture, heavy, aliases, on_request)
        DECLARED[declared.name] = declared
        return declared

    return declare


# Declares a tool that every audit runs, if the book allows.
check = partial(tool, is_check=True)
