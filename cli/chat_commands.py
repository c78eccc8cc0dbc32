"""What the chat does with a line: a slash command, or a question for the model."""

import difflib
import re
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from rich.table import Table as Grid

from ..api.dialogue import Dialogue
from ..api.typed_arguments import FINDING_ID, named_values, option_names
from ..findings.models.review import Status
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
    "/findings [N]": "The top findings. Narrow them with check=NAME and vendor=NAME.",
    "/show ID": "One finding, with its rows. The start of an id is enough.",
    "/confirm ID... [note]": "Record that findings are real problems.",
    "/clear ID... [note]": "Record that they are not.",
    "/reopen ID...": "Take decisions back.",
    "/sql SELECT ...": "Query `lines`, or any other table.",
    "/add [TITLE]": "Add the last hits or query rows as findings. save=FILE keeps a rule.",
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
            "add": self.add,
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
        filters, rest = named_values(typed, ("check", "vendor"))
        most, words = _first_word(rest)
        most, words = (most, words) if most.isdecimal() else ("10", rest)
        if "=" in words:
            raise ToolError("write /findings [N] [check=NAME] [vendor=NAME]")
        if words:
            is_check = words in self.actions or any(
                words in f.checks for f in self.session.findings
            )
            name = "check" if is_check and "check" not in filters else "vendor"
            filters[name] = f"{filters.get(name, '')} {words}".strip()
        findings, self.screen.last_table = self.dialogue.findings(**filters)
        self.screen.settle()
        if filters and not findings and self.style == "table":
            self.screen.show(plain("No finding matches."))
        else:
            audit = self.session.audit.model_copy(update={"findings": findings})
            show_findings(audit, self.style, int(most), with_summary=False)

    def add(self, typed: str) -> None:
        given, title = named_values(typed, ("save",))
        rules_file = Path(given["save"]).expanduser() if given else None
        self.screen.result(self.dialogue.add_to_report(title, rules_file))

    def show(self, typed: str) -> None:
        finding, book = self.dialogue.show(_needed_id(typed)), self.session.book
        self.screen.last_table = SourceRows(book, [finding], len(finding.rows)).table(finding, 99)
        self.screen.show(terminal.finding_detail(finding, book))

    def decide(self, status: Status | None, typed: str) -> None:
        ids, note = self._ids_and_note(typed)
        for each in ids:
            finding = self.session.decide(each, status, note)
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
        more = " More rows matched than the table holds." if table.truncated else ""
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
        self.screen.remark("Such as /history Acme, /history 88, or /outliers since=2025-03-01.")

    def _ids_and_note(self, typed: str) -> tuple[list[str], str]:
        """Every id is looked up before any is decided, so that a slip changes nothing."""
        first, note = _first_word(re.sub(r"(?i)(?<=[0-9a-f]),(?=F-)", " ", typed))
        ids = [self.session.finding(_needed_id(first.rstrip(","))).id]
        known = [finding.id.lower() for finding in self.session.findings]
        # A note may start with "2025" or "added", which could be the start of an id.
        shortest = 6 if FINDING_ID.match(first) else min(len(first.rstrip(",")), 6)
        while note:
            word, rest = _first_word(note)
            word = word.rstrip(",").lower()
            is_bare_id = len(word) >= shortest and any(k.startswith(f"f-{word}") for k in known)
            if not (is_bare_id or word.startswith("f-")):
                break
            ids.append(self.session.finding(_needed_id(word)).id)
            note = rest
        return list(dict.fromkeys(ids)), note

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
