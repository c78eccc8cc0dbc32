import atexit
import gc
import inspect
import os

import pytest
from hypothesis import settings

from crossfoot.ledger import ReadOptions, read, store
from crossfoot.tools.embeddings import embedding

# Tests run side by side, and OpenMP's idle threads spin while they wait for a core.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
store.MAX_THREADS = 1  # and on a few rows, a second thread only costs
# As the command does: searching a million imported objects for cycles takes longer than the tests.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

pytest_plugins = ["document_fixtures", "model_fixtures"]

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """Keep the developer's own model, keys and caches out of every test."""
    for name in list(os.environ):
        if name.startswith(("CROSSFOOT_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CROSSFOOT_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("CROSSFOOT_EMBEDDING_MODEL", "spelling")
    monkeypatch.setattr(embedding, "load_encoder", lambda name: embedding.by_spelling)


@pytest.fixture
def file_from(tmp_path):
    """Save indented text as a file."""

    def save(text, name="book.csv"):
        path = tmp_path / name
        path.write_text(inspect.cleandoc(text) + "\n", encoding="utf-8")
        return path

    return save


@pytest.fixture
def book_from(file_from):
    """Load indented text through the real reader."""
    books = []

    def load(text, name="book.csv", **options):
        books.append(read([file_from(text, name)], ReadOptions(**options)))
        return books[-1]

    yield load
    for book in books:
        book.close()


@pytest.fixture
def lines_of():
    """The source lines of a hit's rows, in its order."""
    return lambda book, hit: [row.line for row in book.rows(hit.rows, "line")]


@pytest.fixture
def paid_twice_file(file_from):
    """A small book in which lines 2 and 3 pay one invoice twice."""
    routine = [
        f"2025-{1 + n % 6:02}-{1 + n % 27:02},Supplier {'ABCD'[n % 4]},{7000 + n * 37},"
        f"{100 + n * 53 % 211}.{n:02},{'Parks' if n % 2 else 'Roads'}"
        for n in range(60)
    ]
    twice = [f"2025-03-{day},Alder Printing,INV-88417,8420.10,Parks" for day in ("03", "06")]
    return file_from("\n".join(["Date,Vendor,Invoice,Amount,Department", *twice, *routine]))
