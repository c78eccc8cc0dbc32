"""The record of one conversation with a model."""

import json
from datetime import UTC, datetime
from pathlib import Path

from .model import Model

FOLDER = "trace"
VERSION = 1


class Trace:
    """Appends JSON lines to `trace/NAME.jsonl`. With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None, name: str, model: Model):
        self.failure: str | None = None  # a full disk must not cost the verdict
        self._path = folder / FOLDER / f"{name}.jsonl" if folder else None
        self._model = {"model": model.name, "address": model.address or model.host}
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

    def finish(self) -> None:
        self.note("finished")
