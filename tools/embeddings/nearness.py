"""How near a purchase lies to the others of its vendor, account or book, itself left out."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .embedding import Vectors

Positions = NDArray[np.intp]
Numbers = NDArray[np.float64]

MOST_OTHERS = 6000  # compared with each purchase, which keeps the work linear
BLOCK = 1000  # purchases compared at a time, which bounds memory


def groups(keys: Iterable[str | None]) -> dict[str, Positions]:
    members: dict[str, list[int]] = defaultdict(list)
    for position, key in enumerate(keys):
        if key is not None:
            members[key].append(position)
    return {key: np.array(positions) for key, positions in members.items()}


def nearness(
    vectors: Vectors, wording: Positions, grouped: Iterable[Positions], neighbours: int
) -> Numbers:
    """The mean likeness of each purchase to the nearest other wordings in its group.

    `wording` gives each purchase's row of `vectors`. NaN where a group has no other wording.
    """
    result = np.full(len(wording), np.nan)
    for members in grouped:
        others = np.unique(wording[members])[:MOST_OTHERS]
        if (most := min(neighbours, len(others) - 1)) < 1:
            continue
        pool = vectors[others].T
        for start in range(0, len(members), BLOCK):
            block = members[start : start + BLOCK]
            likeness = vectors[wording[block]] @ pool
            likeness[wording[block, None] == others] = -1
            likeness.partition(-most)
            result[block] = likeness[:, -most:].mean(axis=1, dtype=float)
    return result


def plane(vectors: Vectors) -> Numbers:
    """The first two principal components, with their signs fixed."""
    from sklearn.decomposition import PCA

    points = PCA(2, svd_solver="full").fit_transform(vectors.astype(float))
    return np.round(points * np.where(points[0] < 0, -1, 1), 3).astype(np.float64)
