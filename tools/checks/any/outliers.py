from math import log10

import numpy as np

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...detectors.blend import Detector
from ...detectors.pyod_factors import score_rows
from ...detectors.reasons import Explainer
from ...detectors.scoring import STANDS_CLEAR, Strangeness
from ...detectors.strangest import Comparison, columns_compared, strangest
from ...profiles.columns import Integers
from ..strange_rows import row_hit, rows_in_brief

OUTLIER = Scorecard(
    "outliers",
    base=0.5,
    factors={
        "among_strangest": (1, "Among the strangest rows, by its distance from the others"),
        "stands_clear": (2, "Far beyond the usual range"),
    },
)


class Outliers(Comparison):
    detector: Detector = "blend"


@check(heavy=True)
def outliers(book: Book, options: Outliers, criteria: Criteria) -> Result:
    """Find rows that stand clear of all the others, by an extreme value or by an odd combination
    of ordinary ones, and name the columns responsible.

    Innocent explanation: a real one-off, or a value keyed into the wrong column or unit.

    Next step: compare the named columns with the source document.
    """
    columns = options.chosen(book)
    with options.of(book) as part:
        strangeness = Strangeness(part, columns, options.detector)
        order = np.argsort(-strangeness.scores, kind="stable")
        clear = _without_recurring(part, strangeness, order)
        decided = np.isin(strangeness.row_ids[clear], list(criteria.decided_rows))
        kept = clear[(np.arange(len(clear)) < criteria.max_findings) | decided]
        scored = score_rows(book, strangeness) if options == Outliers() else []
        return Result(
            hits=_hits(part, strangeness, kept),
            left_out=len(clear) - len(kept),
            notes=[columns_compared(strangeness), *scored],
            table=strangest(part, strangeness),
        )


def _without_recurring(book: Book, strangeness: Strangeness, order: Integers) -> Integers:
    """The rows that stand clear, but for a bill that its vendor sends month after month."""
    clear = order[strangeness.scores[order] >= STANDS_CLEAR]
    if not (len(clear) and book.has("amount", "date") and book.kind != "table"):
        return clear
    recurring = book.arrays(
        """WITH odd AS (
               SELECT row_id, coalesce(party, account) AS payee, amount, currency FROM lines
               WHERE row_id IN (SELECT unnest(from_json($ids, '["BIGINT"]'))))
           SELECT odd.row_id FROM odd JOIN lines
             ON odd.payee = coalesce(lines.party, lines.account) AND odd.amount = lines.amount
            AND odd.currency IS NOT DISTINCT FROM lines.currency
           GROUP BY odd.row_id HAVING count(DISTINCT date_trunc('month', date)) >= 3""",
        {"ids": str(strangeness.row_ids[clear].tolist())},
    )
    return clear[~np.isin(strangeness.row_ids[clear], recurring["row_id"])]


def _hits(book: Book, strangeness: Strangeness, rows: Integers) -> list[Hit]:
    explainer = Explainer(book, strangeness, rows)
    found = rows_in_brief(book, strangeness.row_ids[rows].tolist())
    return [
        row_hit(
            row,
            f"Unusual {' and '.join(explainer.columns(place)[:2])}",
            explainer.reasons(place),
            OUTLIER,
            {
                "among_strangest": log10(book.size / rank),
                "stands_clear": log10(min(strangeness.excess[place], 10)),
            },
            at_most="medium" if book.kind == "table" else "low",
        )
        for rank, (place, row) in enumerate(zip(rows.tolist(), found, strict=True), start=1)
    ]
