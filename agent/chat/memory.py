"""What a chat remembers, how much of it the model is shown, and where it is kept."""

import hashlib
import json
import sqlite3
import time
from pathlib import Path
from typing import TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.sqlite import SqliteSaver

from ...ledger import Book
from ..llm.messages import Message, user
from ..llm.turns import answer_in
from ..text import clip
from ..verify.evidence import Shown
from .migration import is_about, migrated

FILE = "chat.sqlite"
FORMAT = 2
TURNS_KEPT = 40
# Characters. With the instructions, the tools and the reply, this fits 8,192 tokens.
CONTEXT_ROOM = 11_000


class Turn(TypedDict):
    question: str
    messages: list[Message]  # from the question to the answer
    shown: list[Shown]


def within_context(turns: list[Turn], current: list[Message]) -> list[Message]:
    """The latest turns whole, earlier ones as question and answer alone, the earliest not."""
    room = CONTEXT_ROOM - _size(current)
    kept: list[list[Message]] = []
    for turn in reversed(turns):
        answer = {"role": "assistant", "content": clip(answer_in(turn["messages"][-1]), 400)}
        brief = [user(clip(turn["question"], 400)), answer]
        if _size(brief) > room:
            break
        room -= _size(brief)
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
    digest = hashlib.sha256(repr(read_as).encode()).hexdigest()[:16]
    latest: dict[str, list[Turn]] = {}
    for saved in saver.list(None) if resume else ():  # the newest first
        thread = saved.config.get("configurable", {})["thread_id"]
        latest.setdefault(thread, saved.checkpoint["channel_values"].get("turns", []))
    own = [
        thread
        for thread, turns in latest.items()
        if f"-{digest}-" in thread or (thread.startswith("1-") and is_about(book, turns))
    ]
    new = f"{FORMAT}-{digest}-{time.time_ns()}"
    last = max(own, key=lambda thread: int(thread.rpartition("-")[2]), default=new)
    if not last.startswith("1-"):
        return last
    checkpoint = empty_checkpoint()
    checkpoint["channel_values"] = {"turns": migrated(book, latest[last])}
    checkpoint["channel_versions"] = {"turns": saver.get_next_version(None, None)}
    config: RunnableConfig = {"configurable": {"thread_id": new, "checkpoint_ns": ""}}
    saver.put(config, checkpoint, {"source": "update", "step": -1}, {})
    return new


def _size(messages: list[Message]) -> int:
    """In bytes, which track tokens in any script. Reasoning and signatures take no context."""
    calls = [call["function"] for each in messages for call in each.get("tool_calls", [])]
    said = [{"role": each["role"], "content": answer_in(each)} for each in messages]
    return len(json.dumps([said, calls], ensure_ascii=False).encode())
