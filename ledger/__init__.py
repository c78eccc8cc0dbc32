"""Read files into a `Book`."""

from .book import Book, Kind, Row
from .columns.roles import ROLES
from .reading import read, read_frame
from .source import FailedAssertion, ReadError, ReadOptions, SetAside, Source
from .store import quote_name

__all__ = [
    "ROLES",
    "Book",
    "FailedAssertion",
    "Kind",
    "ReadError",
    "ReadOptions",
    "Row",
    "SetAside",
    "Source",
    "quote_name",
    "read",
    "read_frame",
]
