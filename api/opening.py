"""Read what the user named: the book, and the documents that go with it."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..agent.llm.model import Model
from ..ledger import Book, ReadError, ReadOptions, read, read_frame
from ..ledger.reading import Onlooker
from .settings import Settings

if TYPE_CHECKING:
    from pandas import DataFrame

Location = str | os.PathLike[str]
Books: TypeAlias = "Location | Sequence[Location] | DataFrame | Sequence[DataFrame]"


log = logging.getLogger("crossfoot")


def open_book(
    source: "Books",
    settings: Settings,
    model: Model | None = None,
    onlooker: Onlooker | None = None,
) -> Book:
    """A model, if one is given, proposes the roles that the reader could not settle."""
    book = _read(source, settings.read_options, onlooker)
    try:
        if model and any(each.unsettled and not each.excluded for each in book.sources):
            book = _read_with_proposals(book, source, settings, model)
        if settings.documents:
            _add_documents(book, settings.documents)
    except BaseException:
        book.close()
        raise
    return book


def _read(source: "Books", options: ReadOptions, onlooker: Onlooker | None = None) -> Book:
    given = (
        list(source) if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    )
    paths = [Path(each) for each in given if isinstance(each, str | os.PathLike)]
    frames = [each for each in given if not isinstance(each, str | os.PathLike)]
    if paths and frames:
        raise TypeError("give either files or DataFrames, not both")
    return read_frame(frames, options) if frames else read(paths, options, onlooker)


def _read_with_proposals(book: Book, source: "Books", settings: Settings, model: Model) -> Book:
    from ..agent.llm.conversation import Conversations
    from ..agent.reading.roles import propose_roles
    from ..report.wording.reading import proposals

    log.warning(
        "Some columns are unsettled, so their headers and a few rows will be sent to "
        f"{model.host} (model {model.name})."
    )
    proposed, notes = propose_roles(book, Conversations(model, settings.limits, settings.out))
    if proposed:
        options = settings.read_options.model_copy(update={"proposed": proposed})
        try:
            reread = _read(source, options)
        except ReadError as error:
            notes.append(f"The model's columns were not used: {error}")
        else:
            book.close()
            book = reread
            notes += proposals(proposed, book.sources)
    if notes:
        log.warning("\n".join(notes))
    return book


def _add_documents(book: Book, paths: Sequence[Path]) -> None:
    from ..ledger.documents.reading import read_documents
    from ..tools.documents.vendors import described

    books = {Path(source.file).resolve() for source in book.sources if source.rows}
    shelf = read_documents(paths, books, book.masked)
    book.documents = shelf.documents
    book.failures |= shelf.unread
    book.notes += described(book) + shelf.notes
