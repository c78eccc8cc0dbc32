"""Questions to the model about the open finding."""

from typing import Any

from ...report.page.templating import render
from ...report.wording import statements
from ...tools import Result
from ..dialogue import Dialogue
from .forms import Ask

SHOWN_ROWS = 10


class Answer:
    """Hears one turn of a chat, as the parts that the page shows."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self.parts: list[tuple[str, Any]] = []

    def called(self, tool: str, arguments: dict[str, Any]) -> None:
        self.parts.append(("aside", f"{tool}({', '.join(statements.settings(arguments))})"))

    def got(self, result: Result) -> None:
        shown = self._dialogue.for_reader(result)
        self.parts += [("aside", note) for note in shown.notes]
        self.parts += [("aside", f"{statements.citation(p)}: {p.text}") for p in shown.passages]
        if shown.table and shown.table.rows:
            rows = shown.table.rows
            self.parts.append(("table", shown.table.model_copy(update={"rows": rows[:SHOWN_ROWS]})))
            if len(rows) > SHOWN_ROWS or shown.table.truncated:
                self.parts.append(("aside", "More rows matched."))

    def refused(self, cause: str) -> None:
        self.parts.append(("doubt", cause))

    def say(self, text: str, verified: bool, /) -> None:
        if not self.parts or self.parts[-1][0] != "said":
            self.parts.append(("said", []))
        self.parts[-1][1].append((text, verified))


def ask(dialogue: Dialogue, form: Ask) -> str:
    answer = Answer(dialogue)
    dialogue.ask(form.question, answer, about=form.id)
    return render("answer.html", question=form.question, parts=answer.parts)
