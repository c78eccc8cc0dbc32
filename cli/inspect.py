"""`crossfoot inspect`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .errors import Status


@click.command()
@options.files
@options.reading
@options.connecting
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line per file.")
def inspect(files: tuple[Path, ...], as_json: bool, **flags: Any) -> None:
    """Show how each file was read, and which checks its columns allow."""
    from ..api.opening import open_book
    from ..api.session import named_model
    from ..ledger import ReadError
    from ..report import terminal
    from ..report.json_output import source_lines
    from ..tools import all_checks
    from .screen import console, notices_on, print_json

    try:
        settings = options.settings_from(flags)
        with notices_on(console(stderr=True)):
            book = open_book(files, settings, named_model(settings))
    except ReadError as error:
        if as_json:
            print_json("\n".join(source_lines([], error.failures)))
        raise
    with book:
        if as_json:
            print_json("\n".join(source_lines(book.sources, book.failures)))
        else:
            unmet = {check.name: check.unmet(book) for check in all_checks()}
            console().print(terminal.reading(book), terminal.allowed_checks(unmet))
    sys.exit(Status.INCOMPLETE if book.failures else Status.COMPLETE)
