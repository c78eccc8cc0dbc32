"""Of the rows that a language model has scored, only those well above the rest are raised."""

import numpy as np

from ....findings import Criteria
from ...profiles.columns import Floats, Integers

LISTED = 10
LEAST_DEVIATIONS = 2.5
MOST_RAISED = 0.05  # of the rows that were scored


def outstanding(
    scores: Floats, wanted: Integers, criteria: Criteria
) -> tuple[list[int], Floats, list[int]]:
    """The wanted rows that have a score, highest first; every row's deviations; those to raise."""
    scored = wanted[np.isfinite(scores[wanted])]
    ranked = scored[np.argsort(-scores[scored], kind="stable")]
    centre = np.nanmedian(scores)
    deviations = (scores - centre) / max(1.25 * float(np.nanmean(np.abs(scores - centre))), 1e-3)
    most = min(max(int(MOST_RAISED * len(ranked)), 3), criteria.max_findings)
    raised = [
        row
        for place, row in enumerate(ranked.tolist())
        if (place < most and deviations[row] >= LEAST_DEVIATIONS) or row in criteria.decided_rows
    ]
    return ranked.tolist(), deviations, [row for row in raised if deviations[row] > 0]
