"""The whole fit: measure the lessons, fit the weights, and validate them book by book."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...findings import Table
from ...findings.ranking.weights import Weights
from ..suites.real.labels import weights_without
from .candidates import Measured, measure, scorecards
from .examples import examples
from .lessons import lessons
from .regression import fitted
from .validation import found

_HEADER = "# Points for each unit of each factor. Written by `crossfoot fit`: see docs/ranking.md."


def fit(
    books: Sequence[Path],
    labelled: Path | None,
    out: Path,
    seeds: int,
    stale: Sequence[str] | None,
    progress: Callable[[str], None],
) -> Table:
    """Write `weights.toml` and, for each book, the weights that were fitted without it."""
    work = out / "candidates"
    work.mkdir(parents=True, exist_ok=True)
    measured: list[Measured] = []
    for lesson in lessons(labelled, books, seeds, work):
        progress(f"Measuring {lesson.name}")
        measured.append(measure(lesson, work, stale))
    cards = scorecards(measured)
    matrix = examples(measured, cards)
    weights = fitted(matrix, cards)
    write_weights(weights, out / "weights.toml")
    without: dict[str, Weights] = {}
    for book in dict.fromkeys(lesson.book for lesson in measured):
        progress(f"Fitting without {book}")
        without[book] = fitted(matrix, cards, book)
        write_weights(without[book], weights_without(out, book))
    ways = [
        found((lesson, {}) for lesson in measured),
        found((lesson, weights) for lesson in measured),
        found((lesson, without[lesson.book]) for lesson in measured),
    ]
    return Table(
        title="Known matters at the top of their list",
        columns=["Labels", "Of", "Priors", "Fitted", "Its book left out"],
        rows=[[kind, of, *(way[kind][0] for way in ways)] for kind, (_, of) in ways[0].items()],
    )


def write_weights(weights: Weights, path: Path) -> None:
    tables = [
        "\n".join([f"[{card}]", *(f"{name} = {weight:g}" for name, weight in own.items())])
        for card, own in sorted(weights.items())
    ]
    path.write_text("\n\n".join([_HEADER, *tables]) + "\n", encoding="utf-8")
