"""The pandas and PyOD notebook that a user would write. Run as a script on a clean CSV.

It reads the columns date, vendor, amount and, where present, invoice, unit and description.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

LIMIT = 5000


def classic_tests(book: Any) -> dict[str, Any]:
    same = ["vendor", "amount", "invoice" if "invoice" in book else "date"]
    gap = book.sort_values("date").groupby(["vendor", "amount"])["date"].diff().dt.days
    under = book[book["amount"].between(0, LIMIT)]
    day = under.groupby(["vendor", "date"])["amount"]
    return {
        "duplicates": book[book.duplicated(same, keep=False)],
        "near_duplicates": book[gap.reindex(book.index).between(1, 14)],
        "splits": under[(day.transform("sum") > LIMIT) & (day.transform("size") > 1)],
        "under_limit": under[under["amount"] >= 0.9 * LIMIT],
    }


def outliers(book: Any) -> Any:
    from pyod.models.ecod import ECOD
    from pyod.models.iforest import IForest
    from pyod.models.knn import KNN

    size = np.log1p(book["amount"].abs())
    vendor = size.groupby(book["vendor"])
    features = pd.DataFrame(
        {
            "size": size,
            "against_usual": size - vendor.transform("median"),
            "spread": vendor.transform("std"),
            "frequency": np.log(vendor.transform("size")),
            "round": (book["amount"] % 100 == 0).astype(float),
            "weekday": book["date"].dt.weekday,
            "day": book["date"].dt.day,
            "days_since": book.sort_values("date").groupby("vendor")["date"].diff().dt.days,
        }
    ).fillna(0)
    scaled = ((features - features.mean()) / features.std()).fillna(0).to_numpy()
    detectors: list[Any] = [ECOD(), KNN(n_jobs=-1), IForest(n_jobs=-1, random_state=0)]
    ranks = sum(pd.Series(detector.fit(scaled).decision_scores_).rank() for detector in detectors)
    return book.assign(score=ranks).nlargest(100, "score")


def odd_items(book: Any) -> Any:
    from sentence_transformers import SentenceTransformer
    from sklearn.decomposition import PCA

    described = book.dropna(subset=["description"])
    codes, texts = pd.factorize(described["description"])
    encoder: Any = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    vectors = encoder.encode(list(texts), batch_size=64)
    flagged: list[int] = []
    for rows in described.groupby("vendor").indices.values():
        if len(rows) >= 10 and len(set(codes[rows])) > 2:
            own = vectors[codes[rows]]
            fitted: Any = PCA(2, random_state=0).fit(own)
            errors = np.square(own - fitted.inverse_transform(fitted.transform(own))).sum(axis=1)
            flagged += list(rows[errors > np.percentile(errors, 99)])
    return described.iloc[flagged]


def main(path: Path, folder: Path) -> None:
    book = pd.read_csv(path, parse_dates=["date"])
    results = classic_tests(book) | {"outliers": outliers(book)}
    if "description" in book:
        results["items"] = odd_items(book)
    folder.mkdir(exist_ok=True)
    for name, rows in results.items():
        rows.to_csv(folder / f"{name}.csv")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
