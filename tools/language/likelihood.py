"""How unlikely each row is to a language model that was fine-tuned on the book itself."""

import hashlib
import logging
import math
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...ledger import Book
from ..profiles.columns import Floats, Integers
from .base_model import LanguageModel, Text, load_base_model
from .dependence import dependence_order
from .fields import Field, fields_of
from .training import duration, fine_tune, progress

ROWS_IN_A_STEP = 8
ROWS_SCORED_AT_ONCE = 16
PASSES = 2  # with more, the model learns the odd rows by heart
TRAINING_SHARE = 0.65
RANDOM_ORDERS = 2
VALUE_TOKENS, NAME_TOKENS = 16, 6
GUESSES = 20


@dataclass(frozen=True)
class Recipe:
    base_model: str
    seconds: float
    passes: float = PASSES  # 0 leaves the model untuned
    ordered: bool = True  # by dependence, or else at random for each row


@dataclass(frozen=True)
class Surprises:
    fields: list[Field]
    by_field: Floats  # rows by fields, in nats; NaN for a row that there was no time to score
    expected: Integers  # rows by fields: the value that the model expected, or -1
    rows_trained_on: int

    @property
    def scores(self) -> Floats:
        return self.by_field.sum(axis=1)


def surprises(book: Book, recipe: Recipe, folder: Path) -> Surprises:
    """The adapter holds the book's data, and is kept in `folder`."""
    started = time.monotonic()
    fields = fields_of(book)
    logging.getLogger("crossfoot").warning(
        f"likelihood runs {recipe.base_model} on this machine"
        + (f", for {duration(recipe.seconds)} at most." if recipe.seconds < math.inf else ".")
    )
    writer = _RowWriter(load_base_model(recipe.base_model), fields, recipe.ordered)
    steps = 0
    if recipe.passes:
        left = max(recipe.seconds - (time.monotonic() - started), recipe.seconds / 2)
        steps = fine_tune(
            writer.model,
            writer.batch_at,
            folder,
            _digest(fields, recipe),
            steps=recipe.passes * book.size / ROWS_IN_A_STEP,
            seconds=TRAINING_SHARE * left,
        ).steps
    by_field, expected = _score(writer, started + recipe.seconds)
    return Surprises(fields, by_field, expected, min(steps * ROWS_IN_A_STEP, book.size))


def _digest(fields: list[Field], recipe: Recipe) -> str:
    digest = hashlib.sha256(repr(recipe).encode())
    for field in fields:
        digest.update(repr((field.name, field.labels)).encode() + field.codes.tobytes())
    return digest.hexdigest()


class _RowWriter:
    """Writes a row as `name: value;` for each field, and asks only about the values."""

    def __init__(self, model: LanguageModel, fields: list[Field], ordered: bool) -> None:
        self.model, self.fields, self.size = model, fields, len(fields[0].codes)
        self.order = dependence_order([field.codes for field in fields]) if ordered else None

    def value_tokens(self, field: Field, code: int) -> list[int]:
        return self.model.tokens(f" {field.labels[code]}")[:VALUE_TOKENS] + self.model.tokens(";")

    def text(self, row: int, draw: int) -> tuple[Text, list[int]]:
        """And the field to which each answer belongs."""
        order = self.order or np.random.default_rng([row, draw]).permutation(len(self.fields))
        text, owners = Text([], [], []), list[int]()
        for place in order:
            field = self.fields[place]
            text.tokens.extend(self.model.tokens(f" {field.name}")[:NAME_TOKENS])
            text.tokens.extend(self.model.tokens(":"))
            for token in self.value_tokens(field, field.codes[row]):
                text.asked.append(len(text.tokens) - 1)
                text.answers.append(token)
                text.tokens.append(token)
                owners.append(int(place))
        return text, owners

    def batch_at(self, step: int) -> list[Text]:
        """Every row once in each pass, in an order that a resumed run finds again."""
        turn, start = divmod(step, -(-self.size // ROWS_IN_A_STEP))
        rows = np.random.default_rng(turn).permutation(self.size)[start * ROWS_IN_A_STEP :]
        return [self.text(row, RANDOM_ORDERS + turn)[0] for row in rows[:ROWS_IN_A_STEP].tolist()]


def _score(writer: _RowWriter, deadline: float) -> tuple[Floats, Integers]:
    """Rows that read alike are scored once, and those with the rarest values first."""
    cells = np.column_stack([field.codes for field in writer.fields])
    _, first, twin = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    commonness = sum(np.log(field.counts[field.codes[first]]) for field in writer.fields)
    queue = np.argsort(commonness, kind="stable")
    by_field = np.full((len(first), len(writer.fields)), np.nan, dtype=np.float32)
    expected = np.full(by_field.shape, -1, dtype=np.int32)
    for start in range(0, len(queue), ROWS_SCORED_AT_ONCE):
        progress.info(f"Scoring: {start:,} of {len(queue):,} different rows")
        batch = queue[start : start + ROWS_SCORED_AT_ONCE]
        draws = range(1 if writer.order else RANDOM_ORDERS)
        readings = [_read(writer, first[batch].tolist(), draw) for draw in draws]
        by_field[batch] = np.mean([surprise for surprise, _ in readings], axis=0)
        expected[batch] = readings[0][1]
        if time.monotonic() > deadline:
            break
    return by_field[twin], expected[twin]


def _read(writer: _RowWriter, rows: list[int], draw: int) -> tuple[Floats, Integers]:
    import torch

    written = [writer.text(row, draw) for row in rows]
    with torch.inference_mode():
        logs = writer.model.logits([text for text, _ in written]).log_softmax(dim=1)
        answers = [token for text, _ in written for token in text.answers]
        losses = -logs[range(len(answers)), answers].cpu().numpy()
        guesses = logs.topk(min(GUESSES, logs.shape[1])).indices.cpu().numpy()
    owners = np.array(
        [n * len(writer.fields) + f for n, (_, own) in enumerate(written) for f in own]
    )
    surprise = np.zeros((len(rows), len(writer.fields)))
    expected = np.full(surprise.shape, -1)
    for n, place in np.ndindex(surprise.shape):
        own, field = owners == n * len(writer.fields) + place, writer.fields[place]
        # Free text counts by the token. A name counts whole, but no value in the book is rarer
        # than once, however long it takes to spell.
        whole = min(losses[own].sum(), 2 * math.log(writer.size))
        surprise[n, place] = losses[own].mean() if field.kind == "text" else whole
        if whole > 1:
            worst = int(losses[own].argmax())
            expected[n, place] = _expected(writer, field, rows[n], worst, guesses[own][worst])
    return surprise, expected


def _expected(writer: _RowWriter, field: Field, row: int, at: int, guesses: Integers) -> int:
    """The commonest value that goes on as the model guessed, where this row's parted from it."""
    start = writer.value_tokens(field, field.codes[row])[:at]
    following: dict[int, int] = {}
    for code in field.commonest:
        tokens = writer.value_tokens(field, code)
        if tokens[:at] == start and len(tokens) > at:
            following.setdefault(tokens[at], code)
    code = next((following[token] for token in guesses.tolist() if token in following), -1)
    return -1 if code == field.codes[row] else code
