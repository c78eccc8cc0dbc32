"""The record of one conversation with a model, and the replies that a rerun need not pay for.

A reply is reused only for the very same request to the very same model. The tools run again, so
whatever changes in the evidence or a prompt changes the request.
"""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path

from .messages import Reply, Request
from .model import Model

FOLDER = "trace"
VERSION = 1


class Trace:
    """Appends JSON lines to `trace/NAME.jsonl`. With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None, name: str, model: Model):
        self.failure: str | None = None  # a full disk must not cost the verdict
        self._path = folder / FOLDER / f"{name}.jsonl" if folder else None
        self._model = {"model": model.name, "address": model.address or model.host}
        self._finished = self._read_finished()
        self._has_begun = False

    def note(self, event: str, **facts: object) -> None:
        if not self._path:
            return
        lines: list[object] = [{"event": event} | facts]
        if not self._has_begun:
            time = datetime.now(UTC).isoformat(timespec="seconds")
            lines.insert(0, {"event": "start", "version": VERSION, "time": time} | self._model)
        text = "".join(json.dumps(line, ensure_ascii=False, default=str) + "\n" for line in lines)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab+") as file:
                if file.tell():  # a crash can leave half a line
                    file.seek(-1, 2)
                    text = text if file.read(1) == b"\n" else "\n" + text
                file.write(text.encode(errors="replace"))
        except OSError as error:
            self.failure = f"The trace could not be saved: {error.strerror}."
        self._has_begun = True

    def earlier_reply(self, request: Request) -> Reply | None:
        return self._finished.get(self._key(request))

    def replied(self, request: Request, reply: Reply, reused: bool) -> None:
        self.note("reply", key=self._key(request), reused=reused, reply=reply.model_dump())

    def finish(self, **outcome: object) -> None:
        """Only a conversation that ended well is reused. A failed one gets a fresh try."""
        self.note("finished", **outcome)

    def _key(self, request: Request) -> str:
        whole = json.dumps([self._model, request.model_dump()], sort_keys=True)
        return hashlib.sha256(whole.encode()).hexdigest()

    def _read_finished(self) -> dict[str, Reply]:
        try:
            lines = self._path.read_bytes().splitlines() if self._path else []
        except OSError:
            return {}
        finished: dict[str, Reply] = {}
        replies: dict[str, Reply] = {}
        for line in lines:
            try:
                match json.loads(line):
                    case {"event": "start"}:
                        replies = {}
                    case {"event": "reply", "key": str(key), "reply": reply}:
                        replies[key] = Reply.model_validate(reply)
                    case {"event": "finished"}:
                        finished |= replies
                    case _:
                        pass
            except ValueError:
                continue
        return finished
