"""In a large book, PyOD's ECOD, KNN and IsolationForest are factors of every check's hits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...findings import Criteria, Hit
from ...findings.ranking.weights import read_weights, weights_of
from ...ledger import Book
from ..profiles.columns import Floats, spread_sample
from .blend import PYOD_ROWS, Detector, pyod_detector
from .scoring import CLOSELY_SCORED, Strangeness

LARGE_BOOK = 50_000  # rows, from which importing and compiling PyOD is a small part of an audit
TAIL = 0.01  # a row counts from being among this share of the strangest
FACTORS: dict[Detector, tuple[float, str]] = {
    "ecod": (0, "Among the strangest 1% of rows by PyOD's ECOD"),
    "knn": (0, "Among the strangest 1% of rows by PyOD's KNN"),
    "iforest": (0.25, "Among the strangest 1% of rows by PyOD's IsolationForest"),
}


def score_rows(book: Book, strangeness: Strangeness) -> list[str]:
    """Score the strangest rows of a large book for `with_pyod_factors`. Returns notes."""
    if book.size < LARGE_BOOK:
        return []
    most = min(int(5 * TAIL * book.size), CLOSELY_SCORED)
    rows = np.argsort(-strangeness.scores, kind="stable")[:most]
    typical = strangeness.matrix(strangeness.features.sample)
    rarities = np.log10(TAIL / _stranger_shares(strangeness.matrix(rows), typical)).clip(min=0)
    _scored(book).update(zip(strangeness.row_ids[rows].tolist(), rarities.tolist(), strict=True))
    return [
        f"PyOD's ECOD, KNN and IsolationForest scored the {most:,} strangest rows, "
        "as factors of any finding that starts with one."
    ]


def with_pyod_factors(book: Book, hits: Sequence[Hit], criteria: Criteria) -> list[Hit]:
    """The hits, each with the scores of its first row if `outliers` has scored it."""
    scored, weights = _scored(book), read_weights(criteria.weights)

    def extended(hit: Hit) -> Hit:
        if not (hit.scorecard and hit.rows and hit.rows[0] in scored):
            return hit
        card = replace(hit.scorecard, factors={**hit.scorecard.factors, **FACTORS})
        factors = {**hit.factors, **dict(zip(FACTORS, scored[hit.rows[0]], strict=True))}
        return replace(hit, scorecard=card, factors=factors, weights=weights_of(card, weights))

    return [extended(hit) for hit in hits]


def load_pyod() -> None:
    """Import and compile the detectors ahead of their use, which takes seconds."""
    rows = np.random.default_rng(0).normal(size=(20, 2))
    _stranger_shares(rows, rows)


def _scored(book: Book) -> dict[int, list[float]]:
    return book.once("pyod factors", dict[int, list[float]])


def _stranger_shares(rows: Floats, typical: Floats) -> Floats:
    """Rows by detectors: the share of typical rows that are at least as strange.

    Each is fitted on one half of the typical rows, and the other half sets its scale.
    """
    typical = typical[spread_sample(len(typical), 2 * PYOD_ROWS)]
    fitted, scale = typical[::2], typical[1::2]
    stranger: list[Floats] = []
    for name in FACTORS:
        scores = pyod_detector(name).fit(fitted).decision_function(np.vstack([scale, rows]))
        usual, own = np.split(scores.round(9), [len(scale)])
        stranger.append(len(scale) - np.searchsorted(np.sort(usual), own).astype(float))
    return (np.column_stack(stranger) + 1) / (len(scale) + 1)
