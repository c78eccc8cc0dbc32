"""Train the scam classifier on labelled messages."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .....findings.wording import count
from .....ledger import ReadOptions, read
from ....contract import ToolError
from .features import BUCKETS, Sparse, presence
from .model import Numbers, ScamModel, tf_idf
from .scores import message_column

Labelled = Sequence[tuple[str, bool]]  # a message, and whether it is a scam

FEWEST = 5  # of each class
HEAVIEST = 15  # the most that a small set's message outweighs a large set's
HEAVIEST_ORDINARY = 3


def train_scams(files: Sequence[Path], out: Path, options: ReadOptions | None = None) -> str:
    """Learn from files of labelled messages, save the weights, and say what was learnt from."""
    if out.exists() and any(file.exists() and out.samefile(file) for file in files):
        raise ToolError(f"{out} is one of the files to learn from; choose another for the weights")
    sets = [read_labelled(file, options) for file in files]
    model = fit(sets)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        model.save(out)
    except OSError as error:
        raise ToolError(f"cannot write {out}: {error.strerror}") from error
    labels = [scam for messages in sets for _, scam in messages]
    return f"Learnt from {count(len(labels), 'message')}, {sum(labels):,} of them scams: {out}"


def read_labelled(file: Path, options: ReadOptions | None = None) -> Labelled:
    with read([file], options or ReadOptions()) as book:
        column = message_column(book)
        if not column or not book.has("label"):
            raise ToolError(
                f"{file} needs a column of messages and one of labels; "
                "name them with --map text=COLUMN --map label=COLUMN"
            )
        rows = book.query(
            f"SELECT {column}, label FROM lines "
            f"WHERE {column} IS NOT NULL AND label IS NOT NULL ORDER BY row_id"
        )
    return [(text, scam) for text, scam in rows]


def essence(text: str) -> str:
    """What two copies of a message share: its letters, marks and digits."""
    return "".join(c for c in text.lower() if unicodedata.category(c)[0] in "LMN")


def fit(sets: Sequence[Labelled]) -> ScamModel:
    """Each set counts about equally, so that a large one does not drown a small one.

    Two small sets are always added. Collections of messages hold neither ledger memos, so
    that order numbers and refunds would pass for scams, nor the scams that a business receives.
    """
    from sklearn.linear_model import LogisticRegression

    scams = [scam for messages in sets for _, scam in messages]
    if min(sum(scams), len(scams) - sum(scams)) < FEWEST:
        raise ToolError(f"training needs at least {FEWEST} scams and {FEWEST} ordinary messages")
    texts, labels, emphasis = _pooled([messages for messages in sets if messages])
    words, letters = presence(texts)
    halves = (words[:, :BUCKETS], letters[:, BUCKETS:])
    scale = np.concatenate([_scale(half, labels, emphasis) for half in halves])
    scale = scale.astype(np.float16).astype(float)  # as it will be stored
    features = tf_idf(words, letters, scale)
    seen = np.unique(features.indices)
    learner = LogisticRegression(C=3, solver="liblinear", dual=True, max_iter=2000, random_state=0)
    learner.fit(features[:, seen], labels, sample_weight=emphasis)
    weights = np.zeros(len(scale))
    weights[seen] = np.ravel(learner.coef_).astype(np.float16)
    return ScamModel(scale, weights, float(np.ravel(learner.intercept_)[0]))


def _built_in(name: str, scam: bool) -> Labelled:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [(line, scam) for line in lines if line and not line.startswith("# ")]


def _pooled(sets: Sequence[Labelled]) -> tuple[list[str], Numbers, Numbers]:
    """Without repeats and in a fixed order, each message with its label and its weight."""
    largest = max(map(len, sets))
    capped = [
        *((messages, HEAVIEST) for messages in sets),
        (_built_in("business_scams.txt", True), HEAVIEST),
        (_built_in("ordinary.txt", False), HEAVIEST_ORDINARY),
    ]
    weighted = [(min(largest / len(messages), cap), sorted(messages)) for messages, cap in capped]
    pooled = {
        (essence(text), scam): (text, float(scam), weight)
        for weight, messages in sorted(weighted)
        for text, scam in messages
    }
    texts, labels, emphasis = zip(*sorted(pooled.values()), strict=True)
    return list(texts), np.array(labels), np.array(emphasis)


def _scale(part: Sparse, labels: Numbers, emphasis: Numbers) -> Numbers:
    """Inverse document frequency, times the log-count ratio of Wang and Manning (2012)."""
    from sklearn.feature_extraction.text import TfidfTransformer

    transformer: Any = TfidfTransformer().fit(part)
    found = part.sum(axis=0)
    in_scams, in_others = (1 + part.T @ (emphasis * side) for side in (labels, 1 - labels))
    balance = in_others[found > 0].sum() / in_scams[found > 0].sum()
    telling = np.abs(np.log(balance * in_scams / in_others)) + 0.5
    return transformer.idf_ * telling
