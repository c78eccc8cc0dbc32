"""Import the heavy checks' libraries aside, while the reader is still waiting on its queries."""

from contextlib import suppress
from importlib import import_module
from threading import Thread

from ..ledger import Glimpse
from .detectors.pyod_factors import LARGE_BOOK, load_pyod
from .embeddings.embedding import SPELLING
from .embeddings.vector_cache import has_vectors

ONE_AT_A_TIME = 2_000_000  # rows, from which peaks of memory must not add up
MANY_DESCRIPTIONS = 200  # different ones; fewer may be a list of categories, which is not embedded

_loading: list[Thread] = []


def preload(glimpse: Glimpse, embedding_model: str) -> None:
    if glimpse.rows < ONE_AT_A_TIME:
        thread = Thread(target=_load, args=(glimpse, embedding_model), daemon=True)
        thread.start()
        _loading.append(thread)


def wait_for_libraries() -> None:
    """Two threads cannot safely import one library."""
    while _loading:
        _loading.pop().join()


def _load(glimpse: Glimpse, embedding_model: str) -> None:
    with suppress(Exception):  # the check meets it again, and reports it
        import_module("pandas")
        if glimpse.rows >= LARGE_BOOK:
            load_pyod()
        is_first_use = embedding_model != SPELLING and not has_vectors(embedding_model)
        if glimpse.descriptions >= MANY_DESCRIPTIONS and is_first_use:
            import_module("sentence_transformers")
