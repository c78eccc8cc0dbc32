"""From a language model's scores to hits: only rows that stand well above the rest are raised."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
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


@dataclass(frozen=True)
class RowFacts:
    row: Row

    def hit(self, what: str, reason: str, card: Scorecard, factors: Mapping[str, float]) -> Hit:
        row = self.row
        amount = None if row.amount is None else money(row.amount, row.currency)
        which = ", ".join(filter(None, [amount, row.party or row.account]))
        return Hit(
            rows=(row.row_id,),
            title=f"{what}: {which}" if which else what,
            reasons=(reason,),
            scorecard=card,
            factors={name: float(value) for name, value in factors.items()},
            exposure=None if row.amount is None else abs(row.amount),
            currency=row.currency,
            subject=row.party,
            at_most="medium",
        )


def about(book: Book, rows: list[int]) -> list[RowFacts]:
    return [RowFacts(row) for row in book.rows(rows, "row_id, amount, currency, party, account")]
