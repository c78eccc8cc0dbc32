import pytest

from crossfoot.findings import Criteria
from crossfoot.ledger import read
from crossfoot.tools.registry import find_tool


@pytest.fixture
def client(file_from):
    """Read files as one book. Returns a function from a check's name to its hits and their rows."""
    books = []

    def load(**files):
        tidy = {n: "\n".join(map(str.strip, text.splitlines())) for n, text in files.items()}
        book = read([file_from(text, f"{name}.csv") for name, text in tidy.items()])
        books.append(book)

        def hits(check):
            found = find_tool(check).run(book, Criteria()).hits
            return {hit.title: places(book, hit) for hit in found}

        hits.book = book
        return hits

    yield load
    for book in books:
        book.close()


def places(book, hit):
    rows = book.rows(hit.rows, "row_id, line")
    return sorted(f"{book.table_of(row.row_id)} {row.line}" for row in rows)
