"""`crossfoot chat`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from . import options
from .audit import exit_status


@click.command()
@options.auditing
@click.option("--resume", is_flag=True, help="Go on with the last conversation about these files.")
def chat(
    files: tuple[Path, ...], style: str, fail_on: str | None, resume: bool, **flags: Any
) -> None:
    """Ask questions about a book, and decide its findings. Reads lines from a pipe too."""
    from ..api import Session
    from ..api.dialogue import Dialogue, chat_settings
    from .chat_commands import Commands
    from .chat_input import typed_lines
    from .chat_screen import ChatScreen
    from .screen import working

    settings = chat_settings(options.settings_from(flags, options.REPORT_FOLDER))
    with working() as progress:
        session = Session(files, settings, progress=progress)
    with session, closing(Dialogue(session, resume)) as dialogue:
        screen = ChatScreen(dialogue)
        commands = Commands(dialogue, screen, style)
        screen.welcome()
        for line in typed_lines(commands, screen):
            if not commands.obey(line):
                break
        if fail_on:
            sys.exit(exit_status(session.audit, fail_on))
