"""What a chat remembers, how much of it the model is shown, and where it is kept."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver

from ...ledger import Book
from ..llm.messages import Message, user
from ..toolbox.rendering import clip
from ..verify.evidence import Evidence

FILE = "chat.sqlite"
FORMAT = 1
TURNS_KEPT = 40
# Characters. With the instructions, the tools and the reply, this fits 8,192 tokens.
CONTEXT_ROOM = 11_000


class Shown(TypedDict):
    text: str
    rows: list[int]
    lines: list[int]
    echo: str


class Turn(TypedDict):
    question: str
    messages: list[Message]  # from the question to the answer
    shown: list[Shown]


class TurnEvidence(Evidence):
    """The evidence of earlier turns, and a record of what this turn adds to it."""

    def __init__(self, turns: list[Turn]) -> None:
        super().__init__()
        self.shown: list[Shown] = []
        for turn in turns:
            for shown in turn["shown"]:
                super().add(**shown)

    def add(
        self, text: str, rows: Iterable[int] = (), lines: Iterable[int] = (), echo: str = ""
    ) -> None:
        self.shown.append(Shown(text=text, rows=list(rows), lines=list(lines), echo=echo))
        super().add(**self.shown[-1])


def within_context(turns: list[Turn], current: list[Message]) -> list[Message]:
    """The latest turns whole, earlier ones as question and answer alone, the earliest not."""
    room = CONTEXT_ROOM - _size(current)
    kept: list[list[Message]] = []
    for turn in reversed(turns):
        answer = {"role": "assistant", "content": clip(turn["messages"][-1]["content"], 400)}
        brief = [user(clip(turn["question"], 400)), answer]
        if (room := room - _size(brief)) < 0:
            room += _size(brief)
            break
        kept.append(brief)
    for age, brief in enumerate(kept):
        whole = turns[-1 - age]["messages"]
        if (room := room - _size(whole) + _size(brief)) < 0:
            break
        kept[age] = whole
    return [message for turn in reversed(kept) for message in turn] + current


def open_saver(folder: Path | None) -> SqliteSaver:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    return SqliteSaver(sqlite3.connect(folder / FILE if folder else "", check_same_thread=False))


def thread_for(book: Book, saver: SqliteSaver, resume: bool) -> str:
    """A conversation cites rows by id, so it can only go on with the same files, read alike."""
    read_as = sorted((source.sha256, sorted(source.columns.items())) for source in book.sources)
    prefix = f"{FORMAT}-{hashlib.sha256(repr(read_as).encode()).hexdigest()[:16]}-"
    saved = saver.list(None) if resume else ()
    threads = (each.config.get("configurable", {})["thread_id"] for each in saved)
    return max((t for t in threads if t.startswith(prefix)), default=f"{prefix}{time.time_ns()}")


def _size(messages: list[Message]) -> int:
    return len(
        json.dumps(messages, ensure_ascii=False).encode()
    )  # bytes track tokens in any script
