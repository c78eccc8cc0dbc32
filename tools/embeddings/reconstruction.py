"""How badly a few principal components of a vendor's descriptions rebuild each of them."""

from collections.abc import Iterable

import numpy as np

from .embedding import Vectors
from .nearness import Numbers, Positions

COMPONENTS = 2
FEWEST_WORDINGS = 10


def reconstruction_errors(
    vectors: Vectors, wording: Positions, grouped: Iterable[Positions]
) -> Numbers:
    """Each purchase's squared error as a multiple of its group's median. NaN in a small group.

    Each half of a group is rebuilt from the other, or the odd one would get a component to itself.
    """
    ratios = np.full(len(wording), np.nan)
    for members in grouped:
        if len(members) >= FEWEST_WORDINGS:
            even, odd = members[::2], members[1::2]
            for own, other in ((even, odd), (odd, even)):
                ratios[own] = _errors(vectors[wording[own]], vectors[wording[other]])
            ratios[members] /= max(float(np.median(ratios[members])), 1e-6)
    return ratios.round(3)


def _errors(own: Vectors, others: Vectors) -> Numbers:
    from sklearn.decomposition import PCA

    with np.errstate(invalid="ignore"):  # equal vectors have no variance to share out
        fitted = PCA(COMPONENTS, random_state=0).fit(others)
    return np.square(own - fitted.inverse_transform(fitted.transform(own))).sum(axis=1)
