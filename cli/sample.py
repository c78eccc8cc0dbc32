"""`crossfoot sample`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .errors import Status

SAMPLE_FLAGS = ("expected", "confidence", "seed", "method", "credits", "account", "currency")


@click.command()
@options.files
@click.option("--materiality", metavar="N", help="The tolerable misstatement.  [required]")
@click.option("--expected", metavar="N", help="The misstatement that you expect.  [default: 0]")
@click.option("--confidence", metavar="P", help="From 0.5 to 0.999.  [default: 0.95]")
@click.option("--seed", metavar="N", help="To repeat a selection. Else one is drawn and recorded.")
@click.option(
    "--method",
    type=click.Choice(["monetary", "random", "stratified"]),
    help="How items are selected.  [default: monetary]",
)
@click.option("--account", metavar="TEXT", help="Sample only accounts whose name holds this.")
@click.option("--credits", is_flag=True, help="Sample the credits, such as revenue in a journal.")
@click.option("--currency", metavar="CODE", help="Which to sample.  [default: the commonest]")
@options.reading
@options.out
@click.option("--json", "as_json", is_flag=True, help="Print the sample as JSON.")
def sample(files: tuple[Path, ...], as_json: bool, **flags: Any) -> None:
    """Draw an audit sample, to ISA 530, into sample.xlsx.

    Enter the audited values there, and run the same command again for the conclusion.
    """
    from ..api.opening import open_book
    from ..api.sampling import sample_into, sample_options
    from ..report import terminal
    from ..report.wording.sample_statements import plan_facts, result_facts
    from .screen import console, print_facts, print_json

    own = {name: flags.pop(name) for name in SAMPLE_FLAGS}
    settings = options.settings_from(flags, options.REPORT_FOLDER)
    if settings.materiality is None or settings.out is None:
        raise click.UsageError("give the tolerable misstatement, as --materiality N")
    chosen = sample_options(settings.materiality, **own)
    with open_book(files, settings) as book:
        aside = console(stderr=True)
        aside.print(terminal.brief_reading(book))
        done = sample_into(settings.out, book, settings.materiality, chosen)
    if as_json:
        print_json(done.sample.model_dump_json(indent=2, by_alias=True, ensure_ascii=True))
    else:
        print_facts(plan_facts(done.sample) + result_facts(done.sample))
    if done.sample.evaluation:
        closing = f"Wrote {done.workbook}. Your own workbook was not changed."
    else:
        closing = f"Enter the audited values in {done.workbook}, and run this again."
    (aside if as_json else console()).print(terminal.plain(closing), soft_wrap=True)
    sys.exit(Status.INCOMPLETE if book.failures else Status.COMPLETE)
