"""Read files into a `Book`."""

from .book import Book, Kind, Row, quote_name
from .reading import read
from .source import ReadError, ReadOptions, SetAside, Source

__all__ = [
    "Book",
    "Kind",
    "ReadError",
    "ReadOptions",
    "Row",
    "SetAside",
    "Source",
    "quote_name",
    "read",
]
