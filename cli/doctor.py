"""`crossfoot doctor`."""

import sys
from typing import Any

import click

from . import options
from .errors import Status


@click.command()
@options.connecting
def doctor(**flags: Any) -> None:
    """Test the configured model, and say what to change. Sends no ledger data."""
    from ..agent.llm.doctor import examine
    from ..api.session import named_model
    from ..report.terminal import plain
    from .screen import console, working

    model = named_model(options.settings_from(flags))
    if model is None:
        raise click.ClickException("no model is named; give --model NAME or set CROSSFOOT_MODEL")
    screen, passed = console(), True
    screen.print(plain(f"Testing {model.name} at {model.host}"))
    with working(screen) as progress:
        progress("Waiting for the model")
        for probe in examine(model):
            passed &= probe.ok
            mark = plain("ok    ", "green") if probe.ok else plain("FAILED", "bold red")
            advice = f": {probe.advice}" if probe.advice else ""
            screen.print(mark, plain(probe.name + advice), soft_wrap=True)
    sys.exit(Status.COMPLETE if passed else Status.COULD_NOT_RUN)
