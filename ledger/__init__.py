"""Read files into a `Book`."""

from .book import Book, Kind, Row
from .columns.roles import ROLES
from .documents.document import Document, Passage
from .reading import read, read_frame
from .references.told import TABLES
from .source import FailedAssertion, Glimpse, ReadError, ReadOptions, SetAside, Source
from .store import quote_name

__all__ = [
    "ROLES",
    "TABLES",
    "Book",
    "Document",
    "FailedAssertion",
    "Glimpse",
    "Kind",
    "Passage",
    "ReadError",
    "ReadOptions",
    "Row",
    "SetAside",
    "Source",
    "quote_name",
    "read",
    "read_frame",
]
