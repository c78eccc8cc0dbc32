"""Where an audit keeps its tasks, so that a rerun pays for none of them twice."""

import hashlib
import sqlite3
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from langgraph.checkpoint.sqlite import SqliteSaver

from ...findings import Criteria
from ...ledger import Book
from ..llm.model import Model
from ..llm.trace import FOLDER

FILE = "checkpoints.sqlite"


class Checkpoints(SqliteSaver):
    """A saver whose failure, as on a full disk, costs no verdict."""

    def __init__(self, folder: Path, book: Book, criteria: Criteria, model: Model) -> None:
        self.failure: str | None = None
        super().__init__(self._connect(folder / FOLDER / FILE))
        # A tool can show any row, so a change anywhere in the book may change any answer.
        self._basis = [version("crossfoot"), model.name, model.address or model.host]
        self._basis += [_contents(book), criteria.model_dump_json()]

    def thread_for(self, *asked: object) -> str:
        return hashlib.sha256(repr([self._basis, asked]).encode()).hexdigest()

    def state_of(self, thread: str) -> dict[str, Any]:
        with suppress(sqlite3.Error):
            if saved := self.get({"configurable": {"thread_id": thread}}):
                return saved["channel_values"]
        return {}

    def forget(self, thread: str) -> None:
        with suppress(sqlite3.Error):
            self.delete_thread(thread)

    def put(self, config: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().put(config, *args, **kwargs)
        except sqlite3.Error as error:
            self._failed(error)
            return config

    def put_writes(self, *args: Any, **kwargs: Any) -> None:
        try:
            super().put_writes(*args, **kwargs)
        except sqlite3.Error as error:
            self._failed(error)

    def _connect(self, path: Path) -> sqlite3.Connection:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(path, check_same_thread=False)
            SqliteSaver(connection).setup()
        except (OSError, sqlite3.Error) as error:
            self._failed(error)
            return sqlite3.connect(":memory:", check_same_thread=False)
        return connection

    def _failed(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        self.failure = f"{FOLDER}/{FILE} could not be used, so a rerun will ask again: {cause}."


def _contents(book: Book) -> str:
    rows = "SELECT sum(hash(*COLUMNS(* EXCLUDE (file)))) FROM main.{}"
    tables = [book.value(rows.format(name)) for name in ("lines", *book.references)]
    passages = [(p.place, p.text) for document in book.documents for p in document.passages]
    return hashlib.sha256(repr([tables, book.history_size, passages]).encode()).hexdigest()
