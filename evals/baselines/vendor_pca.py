"""The published recipe for odd items: embed, fit PCA per vendor, flag the worst reconstructed."""

from dataclasses import dataclass

import numpy as np

from ...ledger import Book
from ...tools.embeddings.embedding import embed

FEWEST_ROWS = 10


@dataclass(frozen=True)
class Flags:
    lines: list[int]  # worst first
    plane: list[tuple[int, float, float]]  # the worst one's vendor: line and two components


def vendor_pca(book: Book, model: str) -> Flags:
    from sklearn.decomposition import PCA

    vendors = book.query(
        f"""SELECT list(line ORDER BY row_id) AS lines, list(description ORDER BY row_id) AS texts
            FROM lines WHERE party IS NOT NULL AND description IS NOT NULL GROUP BY party
            HAVING count(*) >= {FEWEST_ROWS} AND count(DISTINCT description) > 1 ORDER BY party"""
    )
    texts = sorted({text for vendor in vendors for text in vendor.texts})
    vector_of = dict(zip(texts, embed(texts, model), strict=True))
    flagged: list[tuple[float, int]] = []
    worst, plane = 0.0, []
    for vendor in vendors:
        vectors = np.array([vector_of[text] for text in vendor.texts])
        fitted = PCA(2, random_state=0).fit(vectors)
        places = fitted.transform(vectors)
        errors = np.square(vectors - fitted.inverse_transform(places)).sum(axis=1).round(6)
        above = np.flatnonzero(errors > np.percentile(errors, 99))
        flagged += [(-errors[at], vendor.lines[at]) for at in above]
        if len(above) and errors.max() > worst:
            worst = errors.max()
            plane = [(n, x, y) for n, (x, y) in zip(vendor.lines, places.tolist(), strict=True)]
    return Flags([line for _, line in sorted(flagged)], plane)
