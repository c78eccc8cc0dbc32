"""`crossfoot benchmark`."""

from pathlib import Path

import click

PARTS = (
    "notebook",
    "rerun",
    "chat",
    "servers",
    "tables",
    "group",
    "awkward",
    "readers",
    "tools",
    "scale",
)


@click.command()
@click.argument("parts", type=click.Choice(PARTS), nargs=-1)
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH",
    help="A payments book of your own to time too. `rerun` needs a folder of monthly files.",
)
@click.option(
    "--tile",
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH",
    multiple=True,
    help="A payments book to time as it is, and repeated up to --rows. Repeatable.",
)
@click.option(
    "--rows",
    type=click.IntRange(min=1000),
    metavar="N",
    default=1_000_000,
    show_default=True,
    help="The size of a large book.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    default="crossfoot-eval/benchmark",
    show_default=True,
    help="Where to write.",
)
def benchmark(
    parts: tuple[str, ...], data: Path | None, tile: tuple[Path, ...], rows: int, out: Path
) -> None:
    """Time every path, and the whole audit beside a pandas and PyOD notebook."""
    from ..evals.benchmark.run import run_benchmark
    from ..report import terminal
    from .screen import console, working

    screen = console()
    with working(screen) as progress:
        for table in run_benchmark(parts, rows, data, tile, out, progress):
            screen.print(terminal.data_table(table, whole=True), "")
    click.echo(f"Wrote {out / 'benchmark.md'}.")
