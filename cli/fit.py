"""`crossfoot fit`."""

from pathlib import Path

import click

Existing = click.Path(exists=True, path_type=Path)


@click.command("fit")
@click.argument("books", nargs=-1, type=Existing)
@click.option("--labelled", type=Existing, metavar="DIR", help="Real outcomes and reviews.")
@click.option(
    "--out",
    metavar="DIR",
    default="crossfoot-fit",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write.",
)
@click.option(
    "--seeds",
    type=click.IntRange(min=1),
    default=2,
    show_default=True,
    metavar="N",
    help="How many times to plant schemes in each book.",
)
@click.option("--reuse", is_flag=True, help="Keep the candidates of the last run into --out.")
@click.option(
    "--changed",
    metavar="CHECK",
    multiple=True,
    help="Like --reuse, but run this check again. Repeatable.",
)
def fit(
    books: tuple[Path, ...],
    labelled: Path | None,
    out: Path,
    seeds: int,
    reuse: bool,
    changed: tuple[str, ...],
) -> None:
    """Fit the ranking's weights, for `--weights`.

    Each of BOOKS is a file or a folder. It teaches by its own corrections, and by schemes planted
    in a copy of it.
    """
    from ..evals.fitting.run import fit as run
    from ..report import terminal
    from .screen import console, working

    with working() as progress:
        table = run(books, labelled, out, seeds, changed if reuse or changed else None, progress)
    console().print(terminal.data_table(table, whole=True))
    click.echo(f"Wrote {out / 'weights.toml'}.")
