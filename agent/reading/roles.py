"""Ask a model which columns play the roles that are unsettled. The reader then tests its answer."""

from typing import Literal, get_args

from pydantic import BaseModel

from ...findings import Criteria
from ...ledger import Book, Source
from ...prompts import prompt
from ..llm.conversation import Conversation, Conversations
from ..llm.messages import ModelFault
from ..loop.checkpoints import Checkpoints
from ..loop.task import Task
from ..text import quoted
from ..toolbox.calls import Toolbox
from ..verify.evidence import Evidence

MOST_LAYOUTS = 5
Role = Literal[
    "date",
    "amount",
    "debit",
    "credit",
    "currency",
    "vendor",
    "account",
    "entry",
    "invoice",
    "description",
]
Proposed = dict[str, dict[str, str]]  # file -> role -> header


class Assignment(BaseModel):
    role: Role
    column: int


class Roles(BaseModel):
    columns: list[Assignment]


def propose_roles(book: Book, talks: Conversations) -> tuple[Proposed, list[str]]:
    """Proposals for `ReadOptions.proposed`, and a note for each layout that got no answer."""
    layouts: dict[tuple[str, ...], list[Source]] = {}
    for source in book.sources:
        if source.unsettled and source.table == "lines" and not source.excluded:
            layouts.setdefault(tuple(source.unsettled.headers), []).append(source)
    proposed: Proposed = {}
    notes: list[str] = []
    folder = talks.folder if layouts else None
    saved = Checkpoints(folder, book, Criteria(), talks.model) if folder else None
    for number, sources in enumerate(list(layouts.values())[:MOST_LAYOUTS], 1):
        try:
            answer = _task(book, talks.start(f"roles-{number}"), sources[0]).outcome(saved).answer
        except ModelFault as fault:
            notes.append(f"The model proposed no columns for {sources[0].file}: {fault}.")
        else:
            roles = _open_only(answer, sources[0])
            proposed |= {source.file: roles for source in sources if roles}
    if saved:
        saved.conn.close()
    return proposed, notes


def _open_roles(source: Source) -> list[str]:
    settled = {role for role, basis in source.basis.items() if basis != "values"}
    if settled & {"amount", "debit", "credit"}:
        settled |= {"amount", "debit", "credit"}
    return [role for role in get_args(Role) if role not in settled]


def _taken(source: Source) -> dict[str, str]:
    return {h: role for role, h in source.columns.items() if source.basis.get(role) != "values"}


def _task(book: Book, conversation: Conversation, source: Source) -> Task[Roles]:
    assert source.unsettled
    headers, open_roles = source.unsettled.headers, _open_roles(source)
    taken = _taken(source)
    listed = [
        f"{number}. {quoted(header, 80)}"
        + (f" (already the {taken[header]})" if header in taken else "")
        + f": {', '.join(quoted(cell, 60) for cell in cells)}"
        for number, (header, *cells) in enumerate(
            zip(headers, *source.unsettled.rows, strict=True), 1
        )
    ]
    question = "\n".join([f"Open roles: {', '.join(open_roles)}", "Columns:", *listed])

    def objections(answer: Roles) -> list[str]:
        if all(1 <= each.column <= len(headers) for each in answer.columns):
            return []
        return [f"Each column must be a number from 1 to {len(headers)}."]

    return Task(
        Toolbox(book, offered=()),
        conversation,
        Evidence(),
        opening=question,
        purpose="roles",
        instructions=prompt("roles"),
        shape=Roles,
        objections=objections,
        max_tokens=300,
    )


def _open_only(answer: Roles, source: Source) -> dict[str, str]:
    assert source.unsettled
    named = {each.role: source.unsettled.headers[each.column - 1] for each in answer.columns}
    open_roles, taken = _open_roles(source), _taken(source)
    return {role: h for role, h in named.items() if role in open_roles and h not in taken}
