"""Vectors kept between runs, under a digest of their text and never the text itself."""

import hashlib
import logging
import sqlite3
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..cache import cache_folder

VERSION = 2  # in the file's name, so that releases with different formats can share a folder
Stored = NDArray[np.float16]

log = logging.getLogger("crossfoot")


def has_vectors(model: str) -> bool:
    return _file(model).exists()


def read_vectors(model: str, texts: Iterable[str]) -> dict[str, Stored]:
    found: dict[str, Stored] = {}
    try:
        with _database(model) as database:
            for text in texts:
                query = "SELECT vector FROM vectors WHERE digest = ?"
                if row := database.execute(query, (_digest(text),)).fetchone():
                    found[text] = np.frombuffer(row[0], dtype="<f2")
    except (OSError, sqlite3.Error):
        pass  # the missing vectors are computed, and writing them reports the fault
    return found


def write_vectors(model: str, vectors: Mapping[str, Stored]) -> None:
    rows = [(_digest(text), vector.astype("<f2").tobytes()) for text, vector in vectors.items()]
    try:
        with _database(model) as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
    except (OSError, sqlite3.Error) as error:
        log.warning("Embeddings could not be cached in %s: %s", _file(model), error)


@contextmanager
def _database(model: str) -> Generator[sqlite3.Connection]:
    file = _file(model)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=30)) as database, database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)"
        )
        yield database


def _file(model: str) -> Path:
    """One per model. A model in a folder is another model once its files change."""
    files = sorted(Path(model).resolve().glob("*")) if Path(model).is_dir() else []
    identity = repr([model, *((str(file), file.stat().st_mtime_ns) for file in files)])
    return cache_folder() / "embeddings" / f"v{VERSION}-{_digest(identity).hex()}.sqlite"


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
