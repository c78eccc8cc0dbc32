"""`crossfoot demo`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .audit import exit_status, run_and_show

FOLDER = Path("crossfoot-demo")


@click.command()
@click.option("--out", metavar="DIR", help=f"Where to write.  [default: {FOLDER}]")
@options.connecting
@options.reviewing
def demo(**flags: Any) -> None:
    """Generate a company's year of payments, with a few schemes planted, and audit it."""
    from ..evals.demo import planted_note, prepare_demo

    book, settings, schemes = prepare_demo(options.settings_from(flags, FOLDER))
    click.echo(f"Generated {book}.", err=True)
    result = run_and_show((book,), settings, "table")
    click.echo(planted_note(schemes, result))
    sys.exit(exit_status(result, None))
