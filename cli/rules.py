"""`crossfoot draft-rules` and `crossfoot example-rules`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .errors import Status

if TYPE_CHECKING:
    from ..findings.models.rule_draft import RuleDraft

destination = click.option(
    "--to",
    type=click.Path(path_type=Path),
    metavar="FILE",
    default="rules.toml",
    show_default=True,
    help="The rules file to write. It must not exist.",
)


@click.command("example-rules")
@destination
def example_rules(to: Path) -> None:
    """Write a rules file of the usual policy tests and ISA 240 selections, to edit."""
    from ..api.rule_drafting import check_unused
    from ..tools.rules.files import EXAMPLE

    check_unused(to)
    to.parent.mkdir(parents=True, exist_ok=True)
    to.write_bytes(EXAMPLE.read_bytes())
    click.echo(f"Wrote {to}. Edit it, and pass it to an audit with --rules.")


@click.command("draft-rules")
@options.files
@options.documents
@destination
@options.reading
@options.connecting
def draft_rules(files: tuple[Path, ...], to: Path, **flags: Any) -> None:
    """Have a model draft a rules file from policies and contracts, and try it on the book.

    Nothing applies until you pass that file to an audit with --rules.
    """
    from ..agent.policy.drafting import batches
    from ..api.opening import open_book
    from ..api.rule_drafting import check_unused, draft_into
    from ..api.session import named_model
    from ..findings.wording import count
    from ..ledger import ReadError
    from ..report.terminal import inert
    from .screen import working

    settings = options.settings_from(flags)
    model = named_model(settings)
    if model is None or not settings.documents:
        raise click.UsageError("give both --documents PATH and --model NAME")
    check_unused(to)
    with open_book(files, settings) as book:
        unread = [f"Not read: {file}: {why}" for file, why in book.failures.items()]
        if not book.documents:
            raise ReadError("; ".join(unread))
        disclosure = (
            f"The documents' text and each column's commonest values will be sent to {model.host} "
            f"(model {model.name}), in about {count(len([*batches(book)]), 'request')}."
        )
        click.echo(inert("\n".join([*unread, disclosure])), err=True)
        with working() as progress:
            draft = draft_into(to, book, model, settings, progress)
    _show(draft)
    if to.exists():
        click.echo(f"\nWrote {to}. Read it, and then pass it to an audit with --rules.")
    sys.exit(Status.INCOMPLETE if draft.problems or unread else Status.COMPLETE)


def _show(draft: "RuleDraft") -> None:
    from ..api.rule_drafting import left_untested, outcome
    from ..report import terminal
    from .screen import console

    screen = console()
    for tried in draft.rules:
        screen.print(terminal.plain(f"\n{tried.rule.title}: {outcome(tried)}", "bold"))
        screen.print(terminal.plain(f"{tried.rule.source}: “{tried.quotation}”", "dim"))
        if tried.examples.rows:
            screen.print(terminal.data_table(tried.examples))
    screen.print()
    for line in left_untested(draft):
        screen.print(terminal.plain(line))
