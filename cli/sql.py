"""`crossfoot sql`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .errors import Status


@click.command()
@options.files
@click.option(
    "--query", metavar="SQL", required=True, help="One SELECT on `lines`, or any other table."
)
@options.reading
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of rows.")
def sql(files: tuple[Path, ...], query: str, as_json: bool, **flags: Any) -> None:
    """Run a read-only query on the rows."""
    from ..api.opening import open_book
    from ..report import terminal
    from ..report.json_output import table_json
    from ..tools.sandbox.query import run_select
    from .screen import console, print_json

    with open_book(files, options.settings_from(flags)) as book:
        table = run_select(book, query)
    if as_json:
        print_json(table_json(table))
    else:
        console().print(terminal.data_table(table, whole=True))
    doubts = [f"{source.file}: {doubt}" for source in book.sources for doubt in source.warnings]
    doubts += [f"Not read: {reason}" for reason in book.failures.values()]
    if table.truncated:
        doubts.append(f"Only the first {len(table.rows):,} rows are shown.")
    for doubt in doubts:
        click.echo(terminal.inert(doubt), err=True)
    sys.exit(Status.INCOMPLETE if book.failures else Status.COMPLETE)
