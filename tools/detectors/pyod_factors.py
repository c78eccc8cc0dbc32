"""What PyOD's ECOD, KNN and IsolationForest make of a few rows, as factors of their hits."""

import numpy as np

from ..profiles.columns import Floats, spread_sample
from .blend import PYOD_ROWS, Detector, pyod_detector

LARGE_BOOK = 50_000  # rows, from which importing and compiling PyOD is a small part of an audit
NAMES: dict[Detector, str] = {"ecod": "ECOD", "knn": "KNN", "iforest": "IsolationForest"}


def stranger_shares(rows: Floats, typical: Floats) -> dict[Detector, Floats]:
    """For each detector, the share of typical rows that are at least as strange as each row.

    It is fitted on one half of the typical rows, and the other half sets the scale.
    """
    typical = typical[spread_sample(len(typical), 2 * PYOD_ROWS)]
    fitted, scale = typical[::2], typical[1::2]
    shares: dict[Detector, Floats] = {}
    for name in NAMES:
        scores = pyod_detector(name).fit(fitted).decision_function(np.vstack([scale, rows]))
        usual, own = np.split(scores.round(9), [len(scale)])
        stranger = len(scale) - np.searchsorted(np.sort(usual), own)
        shares[name] = (stranger + 1) / (len(scale) + 1)
    return shares
