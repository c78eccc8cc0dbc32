import pytest

from crossfoot.ledger import ReadOptions, read


@pytest.fixture
def folder_of(tmp_path):
    """Read files, given by name as text, as one folder."""
    books = []

    def read_folder(options=None, **files):
        folder = tmp_path / f"client{len(books)}"
        folder.mkdir()
        for name, text in files.items():
            lines = (line.strip() for line in text.strip().splitlines())
            (folder / f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        books.append(read([folder], ReadOptions(**options or {})))
        return books[-1]

    yield read_folder
    for book in books:
        book.close()
