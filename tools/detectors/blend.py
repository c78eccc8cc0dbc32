"""The detectors. Each gives every row of a matrix a score, higher for stranger."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from ..profiles.columns import Floats, Integers, spread_sample

Detector = Literal["blend", "ecod", "knn", "iforest", "lof", "ocsvm"]

REFERENCE_ROWS = 1000  # that distances are measured to
PYOD_ROWS = 5000  # that a PyOD detector is fitted on


def detect(detector: Detector, matrix: Floats, typical: Floats) -> Floats:
    """Score the rows of `matrix` against `typical`, a sample of the table that they come from."""
    if detector == "blend":
        return _blend(matrix, typical)
    fitted = typical[spread_sample(len(typical), PYOD_ROWS)]
    model = pyod_detector(detector, neighbours=max(2, min(len(fitted) // 10, 100))).fit(fitted)
    if np.array_equal(matrix, fitted):
        return model.decision_scores_
    return model.decision_function(matrix)


def pyod_detector(detector: Detector, neighbours: int | None = None) -> Any:
    """PyOD's own defaults, seeded. Each module is imported alone, as together they take seconds."""
    near: dict[str, Any] = {"n_neighbors": neighbours} if neighbours else {}
    if detector == "ecod":
        from pyod.models.ecod import ECOD

        return ECOD()
    if detector == "knn":
        from pyod.models.knn import KNN

        return KNN(**near)
    if detector == "lof":
        from pyod.models.lof import LOF

        return LOF(**near)
    if detector == "ocsvm":
        from pyod.models.ocsvm import OCSVM

        return OCSVM()
    from pyod.models.iforest import IForest

    return IForest(random_state=0)


def whitening(rows: Floats, ridge: float) -> Floats:
    """A matrix that removes the columns' correlations, so that breaking one becomes a distance."""
    covariance = np.atleast_2d(np.cov(rows.T))
    covariance += np.eye(len(covariance)) * (ridge * covariance.diagonal().mean() + 1e-9)
    return np.linalg.cholesky(np.linalg.inv(covariance))


def _blend(matrix: Floats, typical: Floats) -> Floats:
    """The distance to a row's nearest neighbours, summed over three views of the table.

    As it is, which shows extreme values; with the extremes damped, which shows rows that are a
    little odd everywhere; and without the correlations of its core, which shows odd combinations.
    """
    reference = typical[spread_sample(len(typical), REFERENCE_ROWS)]
    remoteness = _nearest(reference, reference, 0.25)
    white = whitening(reference[remoteness <= np.quantile(remoteness, 0.75)], ridge=0.03)
    rows = np.vstack([reference, matrix])
    damped, whitened, known = np.arcsinh(rows), rows @ white, len(reference)
    views = (
        _nearest(rows, reference, 0.1, mean=True),
        _nearest(damped, damped[:known], 0.25, mean=True),
        _nearest(whitened, whitened[:known], 0.1),
    )
    return np.sum([view[known:] / (view[:known].std() + 1e-9) for view in views], axis=0)


def _nearest(rows: Floats, reference: Floats, share: float, mean: bool = False) -> Floats:
    """The distance that takes in this share of the reference, or the mean distance within it."""
    count = min(max(2, int(share * len(reference))), len(reference) - 1)
    lengths = (reference**2).sum(axis=1)
    parts: list[Floats] = []
    for batch in batches(len(rows), 100):
        part = rows[batch]
        squares = -2 * part @ reference.T
        squares += lengths
        squares.partition(count, axis=1)
        near = np.sqrt(np.maximum(squares[:, : count + 1] + (part**2).sum(axis=1)[:, None], 0))
        parts.append(near.mean(axis=1) if mean else near[:, count])
    return np.concatenate(parts)


def batches(size: int, each: int) -> Iterator[Integers]:
    return (np.arange(start, min(start + each, size)) for start in range(0, size, each))
