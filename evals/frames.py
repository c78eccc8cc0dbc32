"""A book is sorted by content, and a suite's labels by position."""

import numpy as np

from ..ledger import Book
from ..tools.profiles.columns import Floats


def in_frame_order(book: Book, scores: Floats) -> Floats:
    """Scores by row id, put back in the order of the DataFrame that the book was read from."""
    return scores[np.argsort(book.arrays("SELECT line FROM lines ORDER BY row_id")["line"])]
