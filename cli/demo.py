"""`crossfoot demo`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .audit import exit_status, run_and_show


@click.command()
@click.option("--out", metavar="DIR", help="Where to write.  [default: crossfoot-demo]")
@options.connecting
@options.reviewing
def demo(**flags: Any) -> None:
    """Generate a company's year of payments, with a few schemes planted, and audit it."""
    raise NotImplementedError
