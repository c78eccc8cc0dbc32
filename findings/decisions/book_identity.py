"""Tell a later export of one book from another book altogether."""

from collections.abc import Collection

from ...ledger import Book

SAMPLED_ROWS = 16


def landmarks(book: Book) -> list[str]:
    """The book's files, and the fingerprints of a few rows from its first to its last."""
    spread = {(book.size - 1) * n // (SAMPLED_ROWS - 1) for n in range(SAMPLED_ROWS)}
    rows = book.once("landmarks", lambda: book.fingerprints(sorted(spread) if book.size else []))
    return [source.file for source in book.sources[:SAMPLED_ROWS]] + rows


def holds_any(book: Book, marks: Collection[str]) -> bool:
    return any(source.file in marks for source in book.sources) or bool(book.rows_with(marks))
