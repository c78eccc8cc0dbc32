"""A model reads the documents and proposes rules. Code checks each quotation and runs each rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from pydantic import BaseModel

from ...findings import Criteria, Passage, Priority, Rule
from ...findings.models.rule_draft import RuleDraft, TriedRule, UntestedClause
from ...ledger import Book
from ...ledger.documents.document import Document
from ...prompts import prompt
from ...tools import ToolError
from ...tools.documents.quotations import quoted_in
from ...tools.documents.vendors import vendors_of
from ...tools.rules.matches import example_rows, matches
from ..llm.conversation import Conversation, Conversations
from ..llm.messages import ModelFault, system, user
from ..text import quoted
from .tables import described_tables, vendor_purchases

BATCH_CHARACTERS = 6000
REPLY_TOKENS = 4000


class Requirement(BaseModel):
    passage: int
    quotation: str


class ProposedRule(Requirement):
    name: str
    title: str
    priority: Priority
    sql: str


class Untestable(Requirement):
    missing: str


class Proposals(BaseModel):
    rules: list[ProposedRule]
    untestable: list[Untestable]


def batches(book: Book) -> Iterator[Document]:
    """Each is one request, and two if its answer needs mending."""
    for document in book.documents:
        passages: list[Passage] = []
        for passage in document.passages:
            if sum(len(each.text) for each in passages) + len(passage.text) > BATCH_CHARACTERS:
                yield replace(document, passages=tuple(passages))
                passages = []
            passages.append(passage)
        yield replace(document, passages=tuple(passages))


def draft_rules(book: Book, talks: Conversations, progress: Callable[[str], None]) -> RuleDraft:
    draft, tables = RuleDraft(), described_tables(book)
    for number, batch in enumerate(batches(book), 1):
        progress(f"Reading {batch.passages[0].place}")
        try:
            proposals = _ask(talks.start(f"rules-{number}"), book, tables, batch)
        except ModelFault as fault:
            span = f"from {batch.passages[0].source} to {batch.passages[-1].source}"
            draft.problems.append(f"No rules were drafted {span}: {fault}.")
        else:
            _take(draft, book, batch, proposals)
    return draft


def _ask(conversation: Conversation, book: Book, tables: str, batch: Document) -> Proposals:
    vendors = [vendor_purchases(book, name) for name in sorted(vendors_of(book)[batch.file] or ())]
    passages = [
        f"[{number}] {quoted(passage.text, len(passage.text))}"
        + (f" (under {quoted(passage.heading, 80)})" if passage.heading else "")
        for number, passage in enumerate(batch.passages, 1)
    ]
    title = f"Document {quoted(PurePath(batch.file).name, 100)}"
    question = "\n".join([tables, "", title, *vendors, *passages])

    def objections(proposals: Proposals) -> list[str]:
        """Once only: one rule that stays wrong must not cost the others."""
        if conversation.rejected:
            return []
        everything = [*proposals.rules, *proposals.untestable]
        return [
            f"Passage {p.passage}: {why}." for p in everything if (why := _fault(book, batch, p))
        ]

    messages = [system(prompt("policy_rules")), user(question)]
    return conversation.structured("rules", messages, Proposals, objections, REPLY_TOKENS)


def _cited(batch: Document, requirement: Requirement) -> Passage | None:
    named = replace(batch, passages=batch.passages[max(requirement.passage - 1, 0) :])
    return quoted_in([named, batch], requirement.quotation)


def _fault(book: Book, batch: Document, requirement: Requirement) -> str | None:
    if not _cited(batch, requirement):
        return "the quotation is not four or more of the document's own words"
    if isinstance(requirement, ProposedRule):
        try:
            matches(book, Rule(name="draft", title="Draft", sql=requirement.sql), Criteria())
        except ToolError as error:
            return f"the SQL failed: {error}"
    return None


def _take(draft: RuleDraft, book: Book, batch: Document, proposals: Proposals) -> None:
    addressed: set[str] = set()
    for proposed in [*proposals.rules, *proposals.untestable]:
        if not (passage := _cited(batch, proposed)):
            name = PurePath(batch.file).name
            draft.problems.append(f"A proposal was dropped, since {name} lacks its quotation.")
            continue
        addressed.add(passage.clause)
        if isinstance(proposed, Untestable):
            draft.untested.append(
                UntestedClause(passage.source, proposed.quotation, proposed.missing)
            )
        elif fault := _fault(book, batch, proposed):
            draft.problems.append(f"The rule for {passage.source} was dropped: {fault}.")
        else:
            draft.rules.append(_tried(book, proposed, passage, draft.rules))
    clauses = dict.fromkeys(each.clause for each in batch.passages if each.text != each.heading)
    if others := [clause for clause in clauses if clause and clause not in addressed]:
        draft.passed_over.setdefault(PurePath(batch.file).name, []).extend(others)


def _tried(
    book: Book, proposed: ProposedRule, passage: Passage, earlier: Sequence[TriedRule]
) -> TriedRule:
    name = re.sub(r"\W+", "_", proposed.name.lower()).strip("_")[:50] or "rule"
    while name in [each.rule.name for each in earlier]:
        name += f"_{len(earlier) + 1}"
    rule = Rule(
        name=name,
        title=" ".join(proposed.title.split()) or name,
        priority=proposed.priority,
        source=passage.source,
        sql=proposed.sql.strip(),
    )
    found = matches(book, rule, Criteria())
    rows = {row for match in found for row in match.rows}
    return TriedRule(rule, proposed.quotation, len(found), len(rows), example_rows(book, found))
