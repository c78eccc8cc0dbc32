import numpy as np

from ....findings import Criteria, Table
from ....ledger import Book
from ...contract import NotApplicable, Result, tool
from ...detectors.strangest import LISTED
from ...embeddings.reconstruction import FEWEST_WORDINGS
from ...slices import Slice
from .odd_items.scores import survey


@tool(needs=("description", "party"))
def vendor_pca(book: Book, options: Slice, criteria: Criteria) -> Result:
    """List the ten purchases that fit their vendor worst, by the reconstruction error of PCA on
    the embeddings of that vendor's descriptions."""
    with options.of(book) as part:
        found = survey(part, criteria)
        first_rows = dict(
            part.query(f"SELECT position, min(row_id) FROM ({found.rows}) GROUP BY 1")
        )
    purchases = found.signs.purchases
    errors = found.signs.pca_errors(np.arange(len(purchases)))
    worst = np.argsort(-errors, kind="stable")[: min(LISTED, np.isfinite(errors).sum())].tolist()
    if not worst:
        raise NotApplicable(f"needs a vendor with {FEWEST_WORDINGS} different descriptions")
    table = Table(
        title="The worst rebuilt. Each error is a multiple of the vendor's median error",
        columns=["row_id", "vendor", "description", "error"],
        rows=[
            [
                first_rows[at],
                purchases[at].party,
                purchases[at].example,
                round(float(errors[at]), 2),
            ]
            for at in worst
        ],
    )
    return Result(notes=[found.note], table=table)
