"""A model as an outlier detector, given nothing but the numbers."""

import numpy as np
from pydantic import BaseModel, Field

from ....agent import direct
from ....agent.llm.model import Model
from ....prompts import prompt
from ....tools.profiles.columns import Floats
from ...harness import Answer


class Named(BaseModel):
    abnormal: list[int] = Field(max_length=30)


def by_column(model: Model, values: Floats) -> Answer:
    """The published batch method: a row scores the number of columns in which it is named."""
    scores, tokens = np.zeros(len(values)), 0
    for column in _scaled(values).T:
        listing = " ".join(f"Data {i} is {x:.2f}." for i, x in enumerate(column, 1))
        said = direct.ask(model, prompt("eval_outlier_column"), listing, Named)
        tokens += said.tokens
        if said.value is None:
            return Answer(None, tokens, said.fault)
        scores[_places(said.value, len(values))] += 1
    return Answer(scores.tolist(), tokens)


def by_row(model: Model, values: Floats) -> Answer:
    listing = "\n".join(
        f"Data {i} is {' '.join(f'{x:.1f}' for x in row)}."
        for i, row in enumerate(_scaled(values), 1)
    )
    said = direct.ask(model, prompt("eval_outlier_rows"), listing, Named)
    if said.value is None:
        return Answer(None, said.tokens, said.fault)
    scores, named = np.zeros(len(values)), _places(said.value, len(values))
    scores[named] = np.arange(len(named), 0, -1)
    return Answer(scores.tolist(), said.tokens)


def _scaled(values: Floats) -> Floats:
    varied = values[:, np.ptp(values, axis=0) > 0]
    return varied / varied.std(axis=0)


def _places(named: Named, rows: int) -> list[int]:
    return [number - 1 for number in dict.fromkeys(named.abnormal) if 1 <= number <= rows]
