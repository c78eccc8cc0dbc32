"""Rows that a language model finds unlikely, once it has read the book."""

import numpy as np

from ....findings import Criteria, Hit, Scorecard, Table
from ....findings.wording import count
from ....ledger import Book
from ...contract import Result, check
from ...language.likelihood import Recipe, Surprises, surprises
from ...profiles.columns import Floats, row_ids
from ..strange_rows import row_hit, rows_in_brief
from .outstanding import LISTED, outstanding

UNLIKELY = Scorecard("likelihood", 1, {"deviations": (0.5, "Less likely than the book's rows")})


@check(on_request=True, heavy=True)
def likelihood(book: Book, criteria: Criteria) -> Result:
    """Find the rows that a small language model finds least likely after learning the book, and
    the field that surprised it. It takes minutes.

    Innocent explanation: a real one-off, or a pattern too rare for the model to have learnt.

    Next step: compare the named field with the source document.
    """
    whole, recipe = book.whole, Recipe(criteria.base_model, criteria.time_budget)
    assert whole.store, "only a book that was read has a folder"
    folder = (criteria.folder or whole.store.folder) / "likelihood"
    found = whole.once(recipe, lambda: surprises(whole, recipe, folder))
    usual = np.nanmedian(found.by_field, axis=0)
    ranked, deviations, raised = outstanding(found.scores, row_ids(book), criteria)
    hits: list[Hit] = []
    for row, facts in zip(raised, rows_in_brief(book, raised), strict=True):
        name, reason = _surprise(found, row, usual)
        factors = {"deviations": min(deviations[row], 8)}
        hits.append(row_hit(facts, f"Unlikely {name}", [reason], UNLIKELY, factors))
    scored = int(np.isfinite(found.scores).sum())
    note = f"{criteria.base_model} learnt from {count(found.rows_trained_on, 'row')}, and scored "
    if scored < whole.size:
        note += f"the {scored:,} with the rarest values. A larger --time-budget reads more."
    else:
        note += f"all {scored:,}."
    rows: list[list[object]] = [
        [row, round(float(found.scores[row]), 2), _surprise(found, row, usual)[1]]
        for row in ranked[:LISTED]
    ]
    table = Table(title="The least likely rows", columns=["row_id", "surprise", "why"], rows=rows)
    return Result(hits=hits, notes=[note], table=table)


def _surprise(found: Surprises, row: int, usual: Floats) -> tuple[str, str]:
    place = int(np.argmax(found.by_field[row] - usual))
    field, expected = found.fields[place], int(found.expected[row, place])
    reason = f"The surprise is {field.name}, which is {field.written(row)}."
    if expected >= 0:
        reason += f" The model expected {field.meaning(expected)} there."
    return field.name, reason
