"""What the chat shows: tool calls, tables, and answers as they stream."""

import re
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from rich.cells import cell_len
from rich.console import RenderableType
from rich.padding import Padding

from ..api.dialogue import Dialogue
from ..findings import Table
from ..findings.wording import count
from ..ledger.file_names import narrow_names
from ..report import terminal
from ..report.terminal import plain
from ..tools import Result
from .screen import console, notices_on

ROWS_SHOWN = 40


class ChatScreen:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue, self.console = dialogue, console()
        self.last_table: Table | None = None
        self._status = self.console.status("")
        self._column = 0  # of the answer that is streaming
        dialogue.session.progress = self.wait

    def welcome(self) -> None:
        session = self.dialogue.session
        self.show(terminal.brief_reading(session.book))
        self.show(plain(session.disclosure))
        if self.dialogue.resume and session.model:
            turns = self.dialogue.chat.turns
            self.remark(f"Resumed after {count(len(turns), 'question')}.")
            for turn in turns[-3:]:
                self.remark(f"> {turn['question']}")
        self.remark("\nTry these, or /help:")
        for suggestion in self.dialogue.suggestions():
            self.console.print(plain(f"  {suggestion}"), soft_wrap=True)

    @contextmanager
    def busy(self) -> Generator[None]:
        try:
            with notices_on(self.console):
                self.wait("Working")
                yield
        finally:
            self.settle()

    def wait(self, step: str) -> None:
        self._end_line()
        if self.console.is_terminal:
            self._status.update(plain(f"{step} (Ctrl-C stops)", "dim"))
            self._status.start()

    def show(self, renderable: RenderableType) -> None:
        self.settle()
        self.console.print(renderable)

    def remark(self, text: str) -> None:
        self.show(plain(text, "dim"))

    def result(self, result: Result) -> None:
        result = self.dialogue.for_reader(result)
        for note in result.notes:
            self.show(plain(note))
        for passage in result.passages:
            self.show(plain(passage.place, "bold"))
            self.show(Padding.indent(plain(passage.text), 2))
        if table := result.table:
            self.last_table = table
            self.show(terminal.data_table(self._for_screen(table)))
            if len(table.rows) > ROWS_SHOWN:
                self.remark(f"{ROWS_SHOWN} of {len(table.rows):,} rows; /export saves them all.")
        elif not (result.notes or result.passages):
            self.show(plain("Nothing found."))

    def _for_screen(self, table: Table) -> Table:
        rows = table.rows[:ROWS_SHOWN]
        if table.columns[0] == "file":
            names = narrow_names(source.file for source in self.dialogue.session.book.sources)
            rows = [[names.get(str(file), file), *rest] for file, *rest in rows]
        return table.model_copy(update={"rows": rows})

    # The rest is what the chat graph tells its listener.

    def called(self, tool: str, arguments: dict[str, Any]) -> None:
        given = [str(v) if name == "query" else f"{name}={v}" for name, v in arguments.items()]
        self.show(plain(" ".join(["→", tool, *given]), "cyan"))
        self.wait(f"Running {tool}")

    def got(self, result: Result) -> None:
        self.result(result)
        self.wait("Thinking")

    def refused(self, cause: str) -> None:
        self.show(Padding.indent(plain(cause, "yellow"), 2))
        self.wait("Thinking")

    def say(self, text: str, verified: bool, /) -> None:
        self._status.stop()
        style = "" if verified else "bold yellow"
        for word in re.findall(r"\n|[^\S\n]+|\S+", terminal.inert(text)):
            overflows = self._column + cell_len(word) >= self.console.width
            if word == "\n" or (overflows and self.console.is_terminal):
                self.console.print()
                self._column = 0
                if word.isspace():
                    continue
            self.console.print(plain(word, style), end="", soft_wrap=True)
            self._column += cell_len(word)

    def settle(self) -> None:
        self._status.stop()
        self._end_line()

    def _end_line(self) -> None:
        if self._column:
            self.console.print()
            self._column = 0
