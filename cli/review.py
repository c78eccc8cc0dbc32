"""`crossfoot review`."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import click

from . import options
from .audit import announce, exit_status, show_findings, written_note


@click.command()
@options.auditing
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on, on this machine only.  [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and open no browser.")
def review(
    files: tuple[Path, ...],
    style: str,
    fail_on: str | None,
    port: int,
    no_browser: bool,
    **flags: Any,
) -> None:
    """Audit a book, and decide its findings in a browser.

    Each decision is saved at once. Ctrl-C stops, and brings the report up to date.
    """
    import webbrowser

    from ..api import Session
    from ..api.review.server import ReviewServer
    from ..report import terminal
    from .screen import console, notices_on, working

    settings = options.settings_from(flags, options.REPORT_FOLDER)
    aside = console(stderr=True)
    with ReviewServer(port) as server:
        with working(aside) as progress:
            session = Session(files, settings, progress=progress, eager=True)
        with session:
            announce(session, aside)
            with working(aside) as session.progress:
                written = session.finish()
            gc.freeze()  # or a click now and then waits for the whole audit to be searched
            with notices_on(aside):
                with suppress(KeyboardInterrupt):
                    click.echo(f"Review at {server.address}")
                    aside.print("Decisions are saved as you make them. Press Ctrl-C to finish.")
                    if not no_browser:  # a browser in the terminal would wait for the page
                        Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
                    server.serve(session, written)
                result = session.finish()
    if style == "table":
        console().print("", terminal.summary(result))
    else:
        show_findings(result, style, 0, with_summary=False)
    aside.print(terminal.plain(written_note(settings)), soft_wrap=True)
    sys.exit(exit_status(result, fail_on))
