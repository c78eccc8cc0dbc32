"""How unlikely each purchase is in honest business, from what its description means."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from .....findings import Criteria
from .....ledger import Book
from ....embeddings.embedding import embed
from ....embeddings.nearness import Numbers
from ..tables import store
from .example_phrases import example_phrases
from .purchases import bought, count_texts, screen, wordings
from .signs import THRESHOLD, PurchaseSigns


@dataclass(frozen=True)
class Survey:
    """The purchases that were embedded, and what was made of them."""

    signs: PurchaseSigns
    kinds: list[str | None]  # the kind of private purchase, where that is what stands out
    table: str  # `party`, `text`, `position` and `chance`, to join with the book
    note: str


def item_scores(book: Book, criteria: Criteria) -> Numbers:
    """Minus log10 of the chance, for every row in order of `row_id`. Zero where nothing is odd."""
    return book.arrays(
        f"""SELECT coalesce(-log10(chance), 0) AS score FROM (SELECT row_id FROM lines)
            LEFT JOIN ({_surveyed_rows(book, survey(book, criteria))}) USING (row_id)
            ORDER BY row_id"""
    )["score"]


def reported_rows(book: Book, found: Survey) -> str:
    return f"FROM ({_surveyed_rows(book, found)}) WHERE chance <= {THRESHOLD}"


def _surveyed_rows(book: Book, found: Survey) -> str:
    return f"""SELECT row_id, position, chance, amount, currency
        FROM {bought(book)} AS bought JOIN {wordings(book)} AS wordings USING (description)
        JOIN {found.table} AS surveyed
          ON surveyed.text = wordings.text AND surveyed.party IS NOT DISTINCT FROM bought.party"""


def survey(book: Book, criteria: Criteria) -> Survey:
    model, everything = criteria.embedding_model, criteria.embed_all
    # Called outside `once`, whose lock would hold up the other checks while this one embeds.
    return book.once(
        ("items", model, everything), lambda: cache(lambda: _survey(book, model, everything))
    )()


def _survey(book: Book, model: str, everything: bool) -> Survey:
    total = count_texts(book)
    purchases = screen(book, everything)
    texts = {text: at for at, text in enumerate(dict.fromkeys(each.text for each in purchases))}
    private, incidental = example_phrases("private"), example_phrases("incidental")
    everyone = embed([*texts, *private, *incidental], model)
    vectors, *marks = np.split(everyone, [len(texts), len(texts) + len(private)])
    wording = np.array([texts[each.text] for each in purchases])
    signs = PurchaseSigns(purchases, wording, vectors, *marks)
    chance, kinds = signs.judge(book.size, total)
    table = store(
        book,
        party=[each.party for each in purchases],
        text=[each.text for each in purchases],
        position=np.arange(len(purchases)),
        chance=chance,
    )
    note = f"Compared all {total:,} distinct descriptions by meaning, with {model}."
    if len(texts) < total:
        note = (
            f"Screened {total:,} distinct descriptions by their words, and compared the "
            f"{len(texts):,} strangest and most typical by meaning, with {model}. "
            "--embed-all compares every one."
        )
    return Survey(signs, kinds, table, note)
