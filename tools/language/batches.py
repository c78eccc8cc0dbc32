"""Ask a language model which items of a batch are abnormal.

The batch is shown whole, and then each item again with a question. The odds of "yes" there are its
score, so one pass scores every item, and no reply has to be generated or parsed.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...ledger import Book
from ..profiles.columns import Floats, Integers, spread_sample
from .base_model import LanguageModel, Text
from .fields import Field, fields_of
from .training import progress

VALUES_IN_A_BATCH, ENTRIES_IN_A_BATCH = 24, 10
ITEM_TOKENS = 40
_OPENING = "Abnormal data are different from the majority. The data:\n"
_QUESTION = "Is each abnormal, yes or no?\n"
_LEDGER = ("payments", "journal")


@dataclass(frozen=True)
class Picks:
    scores: Floats  # NaN for a row that there was no time to read
    about: list[str]  # each row's most abnormal column; empty where whole entries were read


def batch_text(model: LanguageModel, items: Sequence[str], abnormal: Sequence[bool] = ()) -> Text:
    """`abnormal` gives the answers, for training."""
    longest = min(ITEM_TOKENS, (model.room - 40) // (2 * len(items)) - 3)
    written = [model.tokens(item)[:longest] for item in items]
    text = Text(list(model.tokens(_OPENING)), [], [_answer(model, each) for each in abnormal])
    for tokens in written:
        text.tokens.extend(tokens + model.tokens("\n"))
    text.tokens.extend(model.tokens(_QUESTION))
    for tokens in written:
        text.tokens.extend(tokens + model.tokens("?"))
        text.asked.append(len(text.tokens) - 1)
        text.tokens.extend(model.tokens("\n"))
    return text


def _answer(model: LanguageModel, abnormal: bool) -> int:
    return model.tokens(" yes" if abnormal else " no")[0]


def abnormality(model: LanguageModel, items: Sequence[str]) -> Floats:
    """Each item's probability of being abnormal."""
    import torch

    with torch.inference_mode():
        logits = model.logits([batch_text(model, items)])
        odds = logits[:, _answer(model, True)] - logits[:, _answer(model, False)]
        return odds.sigmoid().cpu().numpy()


def as_numbers(values: Floats, spread: float) -> list[str]:
    """In tenths of their spread, so that a value takes two or three tokens whatever its unit."""
    tenths = np.round(10 * (values - np.nanmedian(values)) / (spread or 1))
    return ["none" if np.isnan(each) else f"{each + 0.0:.0f}" for each in tenths]


def as_entry(day: object, party: object, account: object, amount: object) -> str:
    return " ".join(str(part) for part in (day, party, account, amount) if part is not None)


def picks(book: Book, model: LanguageModel, deadline: float) -> Picks:
    """A ledger is read in entries, each among its vendor's; any other table column by column."""
    as_entries = (
        book.kind in _LEDGER and book.has("amount") and bool({"party", "account"} & book.roles)
    )
    fields = [] if as_entries else [field for field in fields_of(book) if field.kind != "text"]
    scores = np.full((book.size, max(len(fields), 1)), np.nan, dtype=np.float32)
    read = 0
    for rows, batches in _by_column(book, fields) if fields else _by_entry(book):
        progress.info(f"Reading batches: {read:,} of {book.size:,} rows")
        scores[rows] = np.column_stack([abnormality(model, items) for items in batches])
        read += len(rows)
        if time.monotonic() > deadline:
            break
    about = [fields[at].name for at in np.nan_to_num(scores).argmax(axis=1)] if fields else []
    return Picks(scores.sum(axis=1), about)


def _by_column(book: Book, fields: list[Field]) -> Iterator[tuple[Integers, list[list[str]]]]:
    order = np.random.default_rng(0).permutation(book.size)
    sample = spread_sample(book.size, 20_000)
    spreads = [0 if f.values is None else float(np.nanstd(f.values[sample])) for f in fields]
    for rows in np.array_split(order, -(-book.size // VALUES_IN_A_BATCH)):
        yield (
            rows,
            [
                [field.labels[code] for code in field.codes[rows]]
                if field.values is None or np.isnan(field.values[rows]).all()
                else as_numbers(field.values[rows], spread)
                for field, spread in zip(fields, spreads, strict=True)
            ],
        )


def _by_entry(book: Book) -> Iterator[tuple[Integers, list[list[str]]]]:
    """Batches with the most money come first, in case time runs out."""
    entries = book.arrays(
        """SELECT row_id, coalesce(abs(amount), 0)::DOUBLE AS size FROM lines
           ORDER BY coalesce(party, left(description, 12), account), amount > 0, date, row_id"""
    )
    groups = np.array_split(np.arange(book.size), -(-book.size // ENTRIES_IN_A_BATCH))
    money = np.add.reduceat(entries["size"], [group[0] for group in groups])
    columns = """strftime(date, '%m-%d'), left(coalesce(party, description), 20), left(account, 32),
        amount"""
    for at in np.argsort(-money, kind="stable"):
        rows = entries["row_id"][groups[at]]
        yield rows, [[as_entry(*row) for row in book.rows(rows.tolist(), columns)]]
