"""`crossfoot audit`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .errors import Status
from .options import PRIORITIES

if TYPE_CHECKING:
    from rich.console import Console

    from ..api import Audit, Session, Settings

SHOWN = 15


@click.command()
@options.auditing
def audit(files: tuple[Path, ...], style: str, fail_on: str | None, **flags: Any) -> None:
    """Audit files or folders as one book.

    Writes report.html, workpaper.xlsx and findings.json.
    """
    result = run_and_show(files, options.settings_from(flags, options.REPORT_FOLDER), style)
    sys.exit(exit_status(result, fail_on))


def run_and_show(files: tuple[Path, ...], settings: "Settings", style: str) -> "Audit":
    from ..api import Session
    from ..report import terminal
    from .screen import console, working

    aside = console(stderr=True)
    with (
        working(aside) as progress,
        Session(files, settings, progress=progress, eager=True) as session,
    ):
        announce(session, aside)
        result = session.finish()
    show_findings(result, style, SHOWN, with_summary=True)
    written = terminal.plain(written_note(settings))
    (console() if style == "table" else aside).print(written, soft_wrap=True)
    return result


def announce(session: "Session", aside: "Console") -> None:
    """Say what was read and, before any row is sent, where it will go."""
    from ..report import terminal

    aside.print(terminal.brief_reading(session.book))
    if session.sends_rows:
        aside.print(terminal.inert(session.disclosure), soft_wrap=True)


def written_note(settings: "Settings") -> str:
    written = f"Wrote report.html, workpaper.xlsx and findings.json in {settings.out}{os.sep}"
    return f"{written} and in a sub-folder for each entity" if settings.each else written


def show_findings(result: "Audit", style: str, most: int, *, with_summary: bool) -> None:
    from ..report import terminal
    from ..report.json_output import as_json
    from ..report.lint import lint_lines
    from .screen import console, print_json

    if style == "json":
        print_json(as_json(result))
    elif style == "lint":
        for line in lint_lines(result):
            click.echo(line)
    else:
        console().print(terminal.findings_table(result.findings, most))
    if with_summary and style == "table":
        console().print("", terminal.summary(result))
    else:
        for problem in result.problems:
            click.echo(terminal.inert(problem), err=True)


def exit_status(result: "Audit", fail_on: str | None) -> Status:
    failing = PRIORITIES[: PRIORITIES.index(fail_on) + 1] if fail_on else ()
    if number := sum(finding.priority in failing for finding in result.open_findings):
        cause = f"--fail-on {fail_on}: {number:,} of the findings must be corrected or cleared."
        click.echo(cause, err=True)
        return Status.FAILED_ON
    return Status.INCOMPLETE if result.problems or result.unread else Status.COMPLETE
