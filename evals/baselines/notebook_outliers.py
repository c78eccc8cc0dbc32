"""Rankings that know nothing of auditing: the largest rows, and PyOD as a notebook would use it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...ledger import Book
from ...tools.detectors.blend import Detector, pyod_detector

_FITTED_ROWS = 10_000
_MOST_CASES = 200


def largest_first(book: Book) -> list[list[int]]:
    amounts = book.arrays(
        "SELECT coalesce(abs(amount), 0)::DOUBLE AS size FROM lines ORDER BY row_id"
    )
    return _cases(book, amounts["size"])


def pyod_cases(
    book: Book, names: Sequence[Detector] = ("ecod", "knn", "iforest")
) -> list[list[int]]:
    """PyOD's detectors on eight features of a row, by their mean rank."""
    from scipy.stats import rankdata

    who, other = ("account", '"user"') if book.kind == "journal" else ("party", "unit")
    columns = book.arrays(
        f"""SELECT size, size - median(size) OVER same AS against_usual,
                   ln(count(*) OVER same) AS frequency,
                   ln(count(*) OVER (PARTITION BY {who}, amount)) AS repeats,
                   ln(count(*) OVER (PARTITION BY {who}, {other})) AS pairing,
                   coalesce(amount % 100 = 0, false)::INT AS round,
                   coalesce(isodow(date), 0) AS weekday, coalesce(day(date), 0) AS day
            FROM (SELECT *, ln(1 + coalesce(abs(amount), 0)::DOUBLE) AS size FROM lines)
            WINDOW same AS (PARTITION BY {who}) ORDER BY row_id"""
    )
    features = np.column_stack(list(columns.values())).astype(float)
    features = features[:, features.std(axis=0) > 1e-9]
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    sample = features[np.random.default_rng(0).permutation(len(features))[:_FITTED_ROWS]]
    detectors = map(pyod_detector, names)
    ranks = [rankdata(detector.fit(sample).decision_function(features)) for detector in detectors]
    return _cases(book, np.mean(ranks, axis=0))


def _cases(book: Book, scores: Any) -> list[list[int]]:
    """A case is a row or, in a journal, the entry of a row, so that no entry is read twice."""
    best = np.argsort(-scores, kind="stable")[: _MOST_CASES * 20].tolist()
    cases: dict[object, list[int]] = {}
    for row in book.rows(best, "row_id, entry"):
        cases.setdefault(row.entry or row.row_id, []).append(row.row_id)
    return list(cases.values())[:_MOST_CASES]
