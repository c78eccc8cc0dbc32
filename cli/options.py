"""The groups of options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ..api import Settings

Decorator = Callable[[Any], Any]
PRIORITIES = ("high", "medium", "low")
REPORT_FOLDER = Path("crossfoot-report")


def _together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(decorators), command)


def _option(flag: str, metavar: str, text: str, *, multiple: bool = False) -> Decorator:
    """Left as text: `Settings` checks every value, wherever it came from."""
    return click.option(flag, metavar=metavar, help=text, multiple=multiple)


files = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True,
    type=click.Path(path_type=Path, readable=False),
)  # fmt: skip

reading = _together(
    _option("--map", "ROLE=COLUMN", "Say which column plays a role. Repeatable.", multiple=True),
    _option("--encoding", "NAME", "For text that is neither Unicode nor Windows-1252."),
    _option("--date-order", "dmy|mdy", "For dates that could be read either way."),
    click.option(
        "--as",
        "tables",
        metavar="TABLE=FILE",
        multiple=True,
        help="Say what a file is, such as vendors=suppliers.csv. Repeatable.",
    ),
    _option("--period", "START..END", "The dates under audit. Other rows are history."),
)

documents = _option(
    "--documents", "PATH", "A policy, contract or invoice, or a folder. Repeatable.", multiple=True
)

base_model = _option("--base-model", "NAME", "The causal language model or folder to fine-tune.")
adapter = _option("--adapter", "DIR", "The adapter for `trained`, from `train`.")

checking = _together(
    _option("--approval-limit", "N", "An amount that needs approval. Repeatable.", multiple=True),
    _option("--period-end", "DATE", "The last day of the period under audit, as YYYY-MM-DD."),
    _option("--trivial", "N", "Rank findings about smaller sums low."),
    _option("--materiality", "N", "The sum that rules know as $materiality."),
    _option("--rules", "FILE", "Your own tests, as SQL in a TOML file. Repeatable.", multiple=True),
    documents,
    _option(
        "--only", "CHECK", "Run just this check, and list every hit. Repeatable.", multiple=True
    ),
    _option("--max-findings", "N", "How many findings to keep.  [default: 2000]"),
    _option("--watchlist", "FILE", "Your own list of merchant categories and phrases."),
    _option("--embedding-model", "NAME", "The sentence-transformers model or folder for `items`."),
    click.option("--embed-all", is_flag=True, help="Have `items` embed every description."),
    _option("--scam-weights", "FILE", "Weights for `scams`, from `train-scams`."),
    _option("--weights", "FILE", "Weights for the ranking, from `fit`."),
    base_model,
    adapter,
    _option("--time-budget", "S", "Seconds for `likelihood` or `trained`.  [default: 240]"),
)

connecting = _together(
    _option("--model", "NAME", "The chat model. None is used unless it is named."),
    _option("--base-url", "URL", "An OpenAI-compatible endpoint.  [default: OPENAI_BASE_URL]"),
    _option("--timeout", "S", "Seconds to wait for each reply from the model."),
)

no_model = click.option("--no-model", is_flag=True, help="Use no model, even if one is named.")
reviewing = _together(
    no_model,
    _option("--focus", "TEXT", "What the model should pay most attention to."),
    _option("--review", "N", "How many findings the model investigates.  [default: 25]"),
    click.option("--sweep", is_flag=True, help="Have the model read the book's long tail too."),
)

grouping = _together(
    _option("--each", "COLUMN", "Audit each entity that this column names as its own book."),
    _option("--cluster", "ADDRESS", "A Dask scheduler, to whose workers the entities' rows go."),
)

out = _option("--out", "DIR", f"Where reports and decisions are kept.  [default: {REPORT_FOLDER}]")

writing = _together(
    out,
    click.option(
        "--format",
        "style",
        type=click.Choice(["table", "json", "lint"]),
        default="table",
        envvar="CROSSFOOT_FORMAT",
        show_default=True,
        help="How findings are printed.",
    ),
    click.option(
        "--fail-on",
        type=click.Choice(PRIORITIES),
        envvar="CROSSFOOT_FAIL_ON",
        help="Exit with 4 if a finding of at least this priority is not cleared.",
    ),
)

auditing = _together(files, reading, checking, grouping, connecting, reviewing, writing)


def settings_from(flags: dict[str, Any], out: Path | None = None) -> "Settings":
    from ..api import load_settings

    settings = load_settings(**{name: value for name, value in flags.items() if value})
    return settings.model_copy(update={"out": settings.out or out})
