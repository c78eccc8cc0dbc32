"""`crossfoot eval`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .errors import Status

SUITES = ("offline", "real", "schemes", "items", "scams", "odds", "network")
Count = click.IntRange(min=1)


@click.command("eval")
@click.argument("suite", type=click.Choice(SUITES), default="offline")
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH",
    help="The suite's labelled data, or your own book to plant schemes in.",
)
@click.option("--out", metavar="DIR", help="Where to write.  [default: crossfoot-eval/SUITE]")
@click.option("--cases", type=Count, metavar="N", help="How many cases a model is given.")
@click.option("--seeds", type=Count, metavar="N", help="How many times to repeat the draw.")
@click.option("--arm", "arms", metavar="NAME", multiple=True, help="Run just this arm. Repeatable.")
@click.option("--rescore", is_flag=True, help="Score the saved log again, and run nothing.")
@click.option("--judge", metavar="NAME", help="A model to grade the reasons in `schemes`.")
@click.option(
    "--fit",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="For `real`: also score each book with the weights that `fit` made without it.",
)
@options.base_model
@options.adapter
@options.connecting
@options.no_model
def evaluate(
    suite: str,
    data: Path | None,
    out: str | None,
    cases: int | None,
    seeds: int | None,
    arms: tuple[str, ...],
    rescore: bool,
    judge: str | None,
    fit: Path | None,
    **flags: Any,
) -> None:
    """Score crossfoot against labels and baselines.

    A run into the same folder resumes. It exits with 3 if an arm failed or the model could not be
    reached, and `offline` with 4 if quality has dropped.
    """
    from ..api.session import named_model
    from ..evals.harness import Setup
    from ..evals.results import headline_table
    from ..evals.runner import evaluate as run
    from ..findings.wording import count
    from ..report import terminal
    from .screen import console, working

    if judge and suite != "schemes":
        raise click.UsageError("--judge goes with the suite `schemes`")
    settings = options.settings_from(flags)
    model = None if rescore or suite == "offline" else named_model(settings)
    grader = None if rescore else named_model(settings.model_copy(update={"model": judge}))
    for each in filter(None, [model, grader]):
        click.echo(f"Rows will be sent to {each.host} (model {each.name}).", err=True)
    folder = Path(out) if out else Path("crossfoot-eval", suite)
    setup = Setup(
        folder,
        data,
        model=model,
        judge=grader,
        cases=cases,
        seeds=seeds,
        arms=arms,
        fit=fit,
        base_model=flags["base_model"],
        adapter=settings.adapter,
    )
    with working() as progress:
        outcome = run(suite, setup, progress, rescore=rescore)
    scores = outcome.scores
    for table in scores.tables if suite == "offline" else [headline_table(scores, suite)]:
        console().print(terminal.data_table(table, whole=True))
    click.echo(f"Wrote {folder}/report.md and summary.json.")
    for shortfall in outcome.shortfalls:
        click.echo(terminal.inert(shortfall), err=True)
    if outcome.shortfalls:
        sys.exit(Status.FAILED_ON)
    if lost := outcome.unanswered:
        cause = f"{count(len(lost), 'answer')} could not be had: {lost[-1].error}"
        click.echo(terminal.inert(f"{cause}\nRun the same command again to resume."), err=True)
        sys.exit(Status.INCOMPLETE)
