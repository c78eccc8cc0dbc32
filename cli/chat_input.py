"""The lines that the user types or pipes in, with history and completion on a terminal."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from ..report.terminal import inert, plain
from .chat_commands import Commands
from .chat_screen import ChatScreen

PROMPT = "crossfoot> "
MOST_OFFERED = 30


def typed_lines(commands: Commands, screen: ChatScreen) -> Iterator[str]:
    if not sys.stdin.isatty():
        for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"):
            if line.strip():
                screen.console.print(plain(f"\n{PROMPT}{line.strip()}", "bold"), soft_wrap=True)
                yield line
        return
    folder = commands.session.settings.out
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    reader = PromptSession[str](
        history=FileHistory(folder / ".chat-history") if folder else None,
        completer=ChatCompleter(commands),
        complete_while_typing=False,
        reserve_space_for_menu=4,
    )
    with suppress(EOFError):
        while True:
            print()
            with suppress(KeyboardInterrupt):
                yield from commands.split(reader.prompt(PROMPT))


class ChatCompleter(Completer):
    """Commands at the start of a line, and after that finding ids and vendor names."""

    def __init__(self, commands: Commands) -> None:
        self.commands, self.session = commands, commands.session

    @cached_property
    def vendors(self) -> list[str]:
        rows = self.session.book.query(
            "SELECT party FROM lines WHERE party NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1"
        )
        return [" ".join(inert(row.party).split()) for row in rows]

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.text_before_cursor
        if re.fullmatch(r"/\S*", text):
            yield from _starting(text, sorted(f"/{n}" for n in [*self.commands.actions, "quit"]))
        elif match := re.search(r"(?i)(?:^/(?:show|confirm|clear|reopen) +|\b(?=F-))(\S*)$", text):
            findings = self.session.findings if self.session.is_audited else []
            yield from _starting(match[1], [finding.id for finding in findings])
        else:
            starts = [word.start() for word in re.finditer(r"(?<=[\s=\"'])\w", f" {text}")]
            for start in starts[-4:]:  # a name can run to several words; the longest match wins
                if found := _starting(text[start - 1 :], self.vendors):
                    yield from found
                    return


def _starting(typed: str, words: list[str]) -> list[Completion]:
    matches = [word for word in words if word.lower().startswith(typed.lower())]
    return [Completion(word, -len(typed)) for word in matches[:MOST_OFFERED]]
