"""How well each passage answers a question, by meaning and by exact words."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...findings import Passage
from ...ledger import Book
from ...ledger.documents.document import Document
from ...ledger.documents.passages import SENTENCE_END
from ..contract import ToolError
from ..embeddings.embedding import SPELLING, embed
from ..profiles.columns import Floats
from .words import terms

SENTENCE_WORDS = 22  # the encoder reads only the start of a text


class Index:
    """The passages of some documents."""

    def __init__(self, documents: Sequence[Document], model: str) -> None:
        self.passages = [passage for document in documents for passage in document.passages]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, passage in enumerate(self.passages):
            for term in terms(f"{passage.heading} {passage.text}"):
                self._places[term].append(place)
        pieces = [_pieces(passage) for passage in self.passages]
        self._starts = np.cumsum([0, *map(len, pieces)])[:-1]
        texts = [piece for each in pieces for piece in each]
        try:
            self._model, self._vectors = model, embed(texts, model)
        except ToolError as error:
            logging.getLogger("crossfoot").warning("Documents are matched by spelling: %s", error)
            self._model, self._vectors = SPELLING, embed(texts, SPELLING)

    def scores(self, questions: Sequence[str]) -> Floats:
        """From 0 to 1, questions by passages. Either kind of match is enough, and both is best."""
        meanings = embed(questions, self._model).clip(-1, 1)
        scores = np.zeros((len(questions), len(self.passages)))
        for row, question, vector in zip(scores, questions, meanings, strict=True):
            meaning = np.maximum.reduceat(self._vectors @ vector, self._starts).clip(0, 1)
            row[:] = 1 - (1 - meaning) * (1 - self._shared_words(question) / 2)
        return scores

    def _shared_words(self, question: str) -> Floats:
        """The share of the question's words that a passage has, rare ones counting most."""
        shared, total = np.zeros(len(self.passages)), 0.0
        for term in sorted(terms(question)):
            places = self._places.get(term, [])
            rarity = math.log(1 + len(self.passages) / max(len(places), 1))
            shared[places] += rarity
            total += rarity
        return shared / (total or 1)


def index_of(book: Book, documents: Sequence[Document], model: str) -> Index:
    key = ("index", model, *(document.file for document in documents))
    return book.whole.once(key, lambda: Index(documents, model))


def _pieces(passage: Passage) -> list[str]:
    pieces: list[str] = []
    for sentence in SENTENCE_END.split(passage.text):
        parts = sentence.split()
        steps = range(0, max(len(parts) - 4, 1), SENTENCE_WORDS - 4)
        pieces += [" ".join(parts[at : at + SENTENCE_WORDS]) for at in steps if parts]
    return pieces or [passage.text]
