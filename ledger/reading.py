"""Files in, one `Book` out."""

from collections.abc import Sequence
from pathlib import Path

from .book import Book
from .source import ReadOptions


def read(paths: Sequence[Path], options: ReadOptions | None = None) -> Book:
    """Read files and folders as one book. Raises `ReadError` when no file yields rows."""
    raise NotImplementedError
