"""Hand what was computed in Python back to the book, to be joined in SQL."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from numpy.typing import NDArray

from ....ledger import Book


def store(book: Book, **columns: Sequence[str | None] | NDArray[Any]) -> str:
    """Lists hold text and arrays hold numbers. Returns the new table's name."""
    import pyarrow as pa

    table = f"computed_{uuid4().hex}"
    arrays = {
        name: pa.array(values, pa.string() if isinstance(values, Sequence) else None)
        for name, values in columns.items()
    }
    with book.cursor() as cursor:
        cursor.from_arrow(pa.table(arrays)).create(table)
    return table
