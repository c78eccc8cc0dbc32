"""`crossfoot train`."""

from pathlib import Path
from typing import Any

import click

from . import options

USUAL_SECONDS = 1800
USUAL_FOLDER = Path("crossfoot-adapter")


@click.command()
@options.base_model
@click.option("--time-budget", metavar="S", help=f"Seconds to train.  [default: {USUAL_SECONDS}]")
@click.option("--out", metavar="DIR", help=f"Where to write.  [default: {USUAL_FOLDER}]")
def train(out: str | None, **flags: Any) -> None:
    """Fine-tune a language model to pick the anomalies out of a batch, on generated data alone.

    After Ctrl-C, the same command carries on.
    """
    from ..evals.training.run import train as run
    from ..findings.wording import count
    from ..report.outputs import check_folder
    from ..tools.language.training import duration
    from .screen import working

    settings, folder = options.settings_from(flags), Path(out or USUAL_FOLDER)
    seconds = settings.time_budget if flags["time_budget"] else USUAL_SECONDS
    check_folder(folder)
    click.echo(f"Training {settings.base_model} for about {duration(seconds)}.", err=True)
    with working():
        done, tested = run(settings.base_model, folder, seconds)
    results = ", ".join(f"{kind} {auroc:.2f}" for kind, auroc in tested.items())
    click.echo(f"Trained for {count(done.steps, 'step')}. AUROC on a few fresh batches: {results}.")
    click.echo(f"Use it with: crossfoot audit FILE --only trained --adapter {folder}")
