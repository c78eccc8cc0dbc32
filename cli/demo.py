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
    """Generate a client's folder, with schemes planted across its tables, and audit it."""
    from ..evals.demo import planted_note, prepare_demo

    files, settings, schemes = prepare_demo(options.settings_from(flags, FOLDER))
    click.echo(f"Generated {len(files)} files in {files[0].parent}.", err=True)
    result = run_and_show(tuple(files), settings, "table")
    click.echo(planted_note(schemes, result))
    sys.exit(exit_status(result, None))
