"""Read what the user named: the book, and the documents that go with it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..ledger import Book, read, read_frame
from .settings import Settings

if TYPE_CHECKING:
    from pandas import DataFrame

Location = str | os.PathLike[str]
Books: TypeAlias = "Location | Sequence[Location] | DataFrame | Sequence[DataFrame]"


def open_book(source: "Books", settings: Settings) -> Book:
    given = (
        list(source) if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    )
    paths = [Path(each) for each in given if isinstance(each, str | os.PathLike)]
    frames = [each for each in given if not isinstance(each, str | os.PathLike)]
    if paths and frames:
        raise TypeError("give either files or DataFrames, not both")
    options = settings.read_options
    book = (
        read_frame(frames if frames[1:] else frames[0], options) if frames else read(paths, options)
    )
    if settings.documents:
        _add_documents(book, settings.documents)
    return book


def _add_documents(book: Book, paths: Sequence[Path]) -> None:
    from ..ledger.documents.reading import read_documents
    from ..tools.documents.vendors import described

    books = {Path(source.file).resolve() for source in book.sources if source.rows}
    shelf = read_documents(paths, books, book.masked)
    book.documents = shelf.documents
    book.failures |= shelf.unread
    book.notes += described(book) + shelf.notes
