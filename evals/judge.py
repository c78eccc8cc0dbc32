"""A model's grades for written reasons. They are opinions, and always labelled as model-judged."""

from collections.abc import Sequence

from pydantic import BaseModel

from ..agent import direct
from ..agent.llm.model import Model
from ..agent.text import quoted
from ..agent.toolbox.rendering import render_table
from ..ledger import Book
from ..prompts import prompt
from ..tools.lookups.row_table import row_table
from .harness import Answer
from .stats import Estimate, proportion

Grades = dict[str, bool]


class Rubric(BaseModel):
    specific: bool
    faithful: bool
    compared: bool
    neutral: bool


def grade(judge: Model, book: Book, rows: Sequence[int], reasons: Sequence[str]) -> Answer:
    shown, _ = render_table(row_table(book, rows[:6], most_columns=12), room=1_200)
    question = "\n".join([shown, "Reasons:", *(quoted(reason, 300) for reason in reasons)])
    said = direct.ask(judge, prompt("eval_judge"), question, Rubric, max_tokens=80)
    return Answer(said.value and said.value.model_dump(), said.tokens, said.fault)


def judged_rates(grades: Sequence[Grades | None]) -> dict[str, Estimate]:
    """Reasons that got no grade meet no criterion."""
    return {
        f"model_judged_{criterion}": proportion(
            sum(bool(each and each[criterion]) for each in grades), len(grades)
        )
        for criterion in Rubric.model_fields
    } | {"ungraded": Estimate(grades.count(None))}
