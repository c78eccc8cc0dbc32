"""Embed a book's purchases, and pick those that stand out by what their descriptions mean."""

from dataclasses import dataclass

import numpy as np

from .....findings import Criteria, Scorecard
from .....ledger import Book
from ....embeddings.embedding import embed
from ....embeddings.nearness import Numbers
from ..tables import store
from .example_phrases import example_phrases
from .purchases import bought, count_texts, screen, wordings
from .scorecards import MISFIT, PRIVATE, REPORTED
from .signs import Factors, PurchaseSigns


@dataclass(frozen=True)
class Survey:
    """The purchases that were embedded, and what was made of them."""

    signs: PurchaseSigns
    rows: str  # a query of each surveyed row's `row_id`, `amount`, `currency` and `position`
    odd: list[tuple[Scorecard, str]]  # each with a table of `position` and its factors
    note: str


def survey(book: Book, criteria: Criteria) -> Survey:
    model, everything = criteria.embedding_model, criteria.embed_all
    return book.once(("items", model, everything), lambda: _survey(book, model, everything))


def _survey(book: Book, model: str, everything: bool) -> Survey:
    total = count_texts(book)
    purchases = screen(book, everything)
    texts = {text: at for at, text in enumerate(dict.fromkeys(each.text for each in purchases))}
    private, incidental = example_phrases("private"), example_phrases("incidental")
    everyone = embed([*texts, *private, *incidental], model)
    vectors, *marks = np.split(everyone, [len(texts), len(texts) + len(private)])
    wording = np.array([texts[each.text] for each in purchases])
    signs = PurchaseSigns(purchases, wording, vectors, *marks)
    table = store(
        book,
        party=[each.party for each in purchases],
        text=[each.text for each in purchases],
        position=np.arange(len(purchases)),
    )
    rows = f"""SELECT row_id, position, amount, currency
        FROM {bought(book)} AS bought JOIN {wordings(book)} AS wordings USING (description)
        JOIN {table} AS surveyed
          ON surveyed.text = wordings.text AND surveyed.party IS NOT DISTINCT FROM bought.party"""
    note = f"Compared all {total:,} distinct descriptions by meaning, with {model}."
    if len(texts) < total:
        note = (
            f"Screened {total:,} distinct descriptions by their words, and compared the "
            f"{len(texts):,} strangest and most typical by meaning, with {model}. "
            "--embed-all compares every one."
        )
    return Survey(signs, rows, _odd(book, signs, total), note)


def _odd(book: Book, signs: PurchaseSigns, texts: int) -> list[tuple[Scorecard, str]]:
    """Each purchase that stands out, under the scorecard by which it does so most."""
    ways = [(PRIVATE, signs.as_private(texts)), (MISFIT, signs.as_misfit(book.size))]
    points = np.array([_by_priors(card, factors) for card, factors in ways])
    reported = signs.judged & (points.max(axis=0) >= REPORTED)
    odd: list[tuple[Scorecard, str]] = []
    for way, (card, factors) in enumerate(ways):
        chosen = np.flatnonzero(reported & (points.argmax(axis=0) == way))
        columns = {name: values[chosen].round(4) for name, values in factors.items()}
        # PCA only orders them: alone, it flags too many honest purchases.
        columns["vendor_pca"] = np.log2(np.nan_to_num(signs.pca_errors(chosen)).clip(1, 2))
        odd.append((card, store(book, position=chosen, **columns)))
    return odd


def _by_priors(card: Scorecard, factors: Factors) -> Numbers:
    parts = [card.factors[name][0] * values for name, values in factors.items()]
    return card.base + np.sum(parts, axis=0)
