"""Hits in, a ranked list of findings out."""

from collections.abc import Sequence

from ..ledger import Book
from .criteria import Criteria
from .finding import Finding
from .hit import Hit


def rank(book: Book, hits: Sequence[Hit], criteria: Criteria) -> tuple[list[Finding], int]:
    """Merge hits into findings, best first. Also returns how many `max_findings` left out."""
    raise NotImplementedError
