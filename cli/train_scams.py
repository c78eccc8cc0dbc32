"""`crossfoot train-scams`."""

from pathlib import Path
from typing import Any

import click

from . import options


@click.command("train-scams")
@options.files
@click.option(
    "--out",
    metavar="FILE",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to save the weights.",
)
@options.reading
def train_scams(files: tuple[Path, ...], out: Path, **flags: Any) -> None:
    """Train the `scams` check on your own labelled messages, for `--scam-weights`."""
    from ..tools.checks.text.scam_messages.training import train_scams as train
    from .screen import working

    with working() as progress:
        progress("Training")
        summary = train(files, out, options.settings_from(flags).read_options)
    click.echo(summary)
