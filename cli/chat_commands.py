"""What the chat does with a line: a slash command, or a question for the model."""

import difflib
import re
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Literal

from rich.table import Table as Grid

from ..api.dialogue import Dialogue
from ..api.typed_arguments import option_names
from ..report import terminal
from ..report.export import write_csv
from ..report.source_rows import SourceRows
from ..report.terminal import plain
from ..tools import ToolError, all_tools, find_tool
from .audit import show_findings, written_note
from .chat_screen import ChatScreen
from .errors import one_line

NO_MODEL = (
    "Questions need a model, and none is connected. Start chat with --model NAME, and "
    "OPENAI_API_KEY for OpenAI or --base-url URL for a server such as Ollama. "
    "The commands under /help work without one."
)
HELP = {
    "/findings [N]": "The top findings. Runs the checks on first use.",
    "/show ID": "One finding, with its rows. The start of an id is enough.",
    "/confirm ID [note]": "Record that a finding is a real problem.",
    "/clear ID [note]": "Record that it is not.",
    "/reopen ID": "Take a decision back.",
    "/sql SELECT ...": "Query the table `lines`.",
    "/add": "Add the last check's hits to the report.",
    "/report": "Write report.html, workpaper.xlsx and findings.json.",
    "/export [FILE]": "Save the last table as CSV.",
    "/help [TOOL]": "This list, or one tool's purpose and options.",
    "/quit": "Leave. So does Ctrl-D; Ctrl-C only stops an answer.",
}


class Commands:
    def __init__(self, dialogue: Dialogue, screen: ChatScreen, style: str) -> None:
        self.dialogue, self.session, self.screen = dialogue, dialogue.session, screen
        self.style = style
        self.actions: dict[str, Callable[[str], None]] = {
            **{tool.name: partial(self.run_tool, tool.name) for tool in all_tools()},
            "findings": self.findings,
            "show": self.show,
            "confirm": partial(self.decide, "confirmed"),
            "clear": partial(self.decide, "cleared"),
            "reopen": partial(self.decide, None),
            "add": lambda _: screen.result(dialogue.add_to_report()),
            "report": self.report,
            "export": self.export,
            "help": self.help,
        }

    def split(self, pasted: str) -> list[str]:
        """A pasted block is one message, unless it is a list of commands."""
        next_command = rf"\n(?=\s*/(?:{'|'.join([*self.actions, 'quit'])})\b)"
        return re.split(next_command, pasted) if pasted.lstrip().startswith("/") else [pasted]

    def obey(self, line: str) -> bool:
        """Returns whether to go on. Nothing that a line sets off can end the chat."""
        line = line.strip()
        if line.lower() in ("/quit", "/exit", "quit", "exit"):
            return False
        try:
            with self.screen.busy():
                if line.startswith("/"):
                    self._run(*_first_word(line[1:]))
                elif line and self.session.model:
                    self.dialogue.ask(line, self.screen)
                elif line:
                    self.screen.show(plain(NO_MODEL))
        except KeyboardInterrupt:
            self.screen.remark("Stopped.")
        except BrokenPipeError:
            raise
        except Exception as error:
            self.screen.show(plain(f"Error: {one_line(error)}", "red"))
        return True

    def run_tool(self, name: str, typed: str) -> None:
        self.screen.result(self.dialogue.run_tool(name, typed))

    def findings(self, typed: str) -> None:
        if typed and not typed.isdecimal():
            raise ToolError("write /findings, or /findings N for the first N")
        self.screen.last_table = self.dialogue.findings_table()
        self.screen.settle()
        show_findings(self.session.audit, self.style, int(typed or 10), with_summary=False)

    def show(self, typed: str) -> None:
        finding, book = self.dialogue.show(_needed_id(typed)), self.session.book
        self.screen.last_table = SourceRows(book, [finding], len(finding.rows)).table(finding, 99)
        self.screen.show(terminal.finding_detail(finding, book))

    def decide(self, status: Literal["confirmed", "cleared"] | None, typed: str) -> None:
        id_prefix, note = _first_word(typed)
        finding = self.session.decide(_needed_id(id_prefix), status, note)
        self.screen.show(plain(f"{finding.id} is {status or 'open again'}: {finding.title}"))
        self.screen.remark("Saved. The report shows it after /report or the next audit.")

    def report(self, _: str) -> None:
        self.screen.show(terminal.summary(self.session.finish()))
        self.screen.show(plain(written_note(self.session.settings)))

    def export(self, typed: str) -> None:
        table, folder = self.screen.last_table, self.session.settings.out or Path()
        if table is None:
            raise ToolError("there is no table to export yet")
        numbered = (folder / f"crossfoot-export-{number}.csv" for number in count(1))
        named = Path(typed.strip("\"'")).expanduser()
        path = named if typed else next(path for path in numbered if not path.exists())
        if path.exists():
            raise ToolError(f"{path} exists already; choose another name")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_csv(table, path)
        more = " More rows matched than the table holds." * table.truncated
        self.screen.show(plain(f"Saved {len(table.rows):,} rows as {path}.{more}"))

    def help(self, typed: str) -> None:
        name = typed.removeprefix("/")
        if typed and f"/{name}" not in (command.split()[0] for command in HELP):
            tool = find_tool(name)
            self.screen.show(plain(tool.purpose))
            self.screen.remark("Options: " + " ".join(f"{n}=" for n in option_names(tool)))
            return
        grid = Grid.grid(padding=(0, 2))
        for command, meaning in HELP.items():
            grid.add_row(plain(command, "cyan"), plain(meaning))
        self.screen.show(grid)
        usable = [tool.name for tool in all_tools() if not tool.unmet(self.session.book)]
        self.screen.show(plain("\nTools for this book:"))
        self.screen.show(plain(" ".join(f"/{name}" for name in usable), "cyan"))
        self.screen.remark("Such as /history Acme, /rows 88, or /outliers since=2025-03-01.")

    def _run(self, name: str, typed: str) -> None:
        name = name.lower().replace("-", "_")
        if name not in self.actions:
            close = difflib.get_close_matches(name, self.actions, 1)
            raise ToolError(f"there is no command /{name}; try /{close[0] if close else 'help'}")
        self.actions[name](typed)


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return first, rest


def _needed_id(typed: str) -> str:
    if typed.lower() in ("", "f-"):
        raise ToolError("give a finding's id, as /findings lists them")
    return typed
