"""Test that a quotation is really in a document."""

from collections.abc import Iterable

from ...findings import Passage
from ...ledger import Book
from ...ledger.documents.document import Document
from .vendors import applies_to
from .words import words

FEWEST_WORDS = 4


def find_quotation(book: Book, quotation: str, vendor: str | None) -> Passage | None:
    """Where these words start, in a general document or this vendor's own."""
    return quoted_in((each for each in book.documents if applies_to(book, each, vendor)), quotation)


def quoted_in(documents: Iterable[Document], quotation: str) -> Passage | None:
    """Case, spacing and punctuation may differ. It may run on into the next passage."""
    wanted = words(quotation)
    if len(wanted) < FEWEST_WORDS and len("".join(wanted)) < 20:
        return None
    phrase = f" {' '.join(wanted)} "
    for document in documents:
        texts = [" ".join(words(passage.text)) for passage in document.passages]
        for passage, text, following in zip(
            document.passages, texts, [*texts[1:], ""], strict=True
        ):
            if 0 <= f" {text} {following} ".find(phrase) < len(text):
                return passage
    return None
