"""Draft a rules file from the user's documents."""

import errno
from pathlib import Path
from textwrap import wrap

from ..agent.llm.conversation import Conversations
from ..agent.llm.model import Model
from ..agent.policy.drafting import draft_rules
from ..findings.atomic import replace_files
from ..findings.models.rule_draft import RuleDraft, TriedRule
from ..findings.wording import count
from ..ledger import Book
from ..report.outputs import check_folder
from ..report.wording.text import display, one_line
from ..tools.rules.files import as_toml
from .session import Progress
from .settings import Settings


def check_unused(path: Path) -> None:
    """Before a model is paid for a draft that would replace the user's edits."""
    if path.exists():
        raise FileExistsError(errno.EEXIST, "it is not overwritten; name another with --to", path)
    check_folder(path.parent)


def draft_into(
    path: Path, book: Book, model: Model, settings: Settings, progress: Progress
) -> RuleDraft:
    draft = draft_rules(book, Conversations(model, settings.limits), progress)
    if draft.rules or draft.untested:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_files({path: _as_file(draft, model.name).encode()})
    return draft


def outcome(tried: TriedRule) -> str:
    return f"{count(tried.findings, 'finding')} on {count(tried.rows, 'row')}"


def left_untested(draft: RuleDraft) -> list[str]:
    lines = [
        f"Cannot be tested: {clause.source}, “{clause.quotation}” ({clause.why})"
        for clause in draft.untested
    ]
    for document, clauses in draft.passed_over.items():
        lines.append(f"The model saw nothing to test in {document}: {', '.join(clauses)}.")
    return lines + draft.problems


def _as_file(draft: RuleDraft, model: str) -> str:
    opening = f"Drafted by {model}. Read each rule against its clause before you pass --rules."
    parts = [_comment(opening)]
    for tried in draft.rules:
        rows = ["  " + " | ".join(map(display, row)) for row in tried.examples.rows]
        facts = [f"“{tried.quotation}”", f"When drafted: {outcome(tried)}.", *rows]
        parts.append("".join(map(_comment, facts)) + as_toml(tried.rule))
    return "\n".join(parts + [_comment(line) for line in left_untested(draft)])


def _comment(text: str) -> str:
    """No line break in a ledger or document may end the comment."""
    return "".join(f"# {line}\n" for line in wrap(one_line(text), 98, subsequent_indent="  "))
