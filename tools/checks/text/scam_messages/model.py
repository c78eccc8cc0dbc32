"""The scam classifier: TF-IDF and logistic regression, stored as two arrays of numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ....contract import ToolError
from .features import (
    BUCKETS,
    STAND_INS,
    Sparse,
    bucket,
    letter_buckets,
    presence,
    tokens,
    word_buckets,
)

VERSION = 1  # of the file, and of the features that its buckets stand for
SHIPPED = Path(__file__).with_name("scam_weights.npz")
LETTERS = 0.5  # how much runs of letters count, beside words
BATCH = 5000  # messages scored at a time, which bounds memory
Numbers = NDArray[np.float64]


def tf_idf(words: Sparse, letters: Sparse, scale: Numbers) -> Sparse:
    """Scale both parts of `presence`, and bring each to a fixed length."""
    from sklearn.feature_extraction.text import TfidfTransformer

    transformer: Any = TfidfTransformer()
    transformer.idf_ = scale
    return transformer.transform(words) + LETTERS * transformer.transform(letters)


@dataclass(frozen=True)
class ScamModel:
    scale: Numbers  # by bucket: how rare it is, times how well it tells the classes apart
    weights: Numbers
    intercept: float

    def log_odds(self, texts: Sequence[str]) -> Numbers:
        batches = [
            tf_idf(*presence(texts[start : start + BATCH]), self.scale) @ self.weights
            for start in range(0, len(texts), BATCH)
        ]
        return np.concatenate([np.empty(0), *batches]) + self.intercept

    def word_evidence(self, words: Sequence[str]) -> Numbers:
        """What each word says alone: enough for a screen, at one hash a word."""
        buckets = [bucket(word) for word in words]
        return self.scale[buckets] * self.weights[buckets]

    def terms(self, text: str, most: int = 5) -> list[str]:
        """The words that pushed this text furthest towards a scam."""
        words = tokens(text)
        buckets = word_buckets(words)
        singles, pairs = buckets[: len(words)], buckets[len(words) :]
        by_words = self._shares(buckets, 1.0)
        by_letters = self._shares([b for word in words for b in letter_buckets(word)], LETTERS)
        push: Counter[str] = Counter()
        for at, word in enumerate(words):
            if len(word) > 1:
                share = by_words[singles[at]] + (by_words[pairs[at]] + by_words[pairs[at + 1]]) / 2
                push[word] += round(
                    1000 * (share + sum(map(by_letters.__getitem__, letter_buckets(word))))
                )
        return [STAND_INS.get(word, f"“{word}”") for word, n in push.most_common(most) if n > 0]

    def _shares(self, buckets: list[int], length: float) -> dict[int, float]:
        """What each occurrence of a bucket adds to the log odds."""
        counts = Counter(buckets)
        factor = length / (float(np.linalg.norm(self.scale[list(counts)])) or 1)
        return {b: factor * self.scale[b] * self.weights[b] / n for b, n in counts.items()}

    def save(self, file: Path) -> None:
        with file.open("wb") as stream:  # given a name, numpy would add its own suffix
            np.savez_compressed(
                stream,
                version=VERSION,
                scale=self.scale.astype(np.float16),
                weights=self.weights.astype(np.float16),
                intercept=self.intercept,
            )

    @classmethod
    def load(cls, file: Path | None = None) -> Self:
        file = file or SHIPPED
        wrong = f"{file} does not hold scam weights; make them with `crossfoot train-scams`"
        try:
            with np.load(file, allow_pickle=False) as stored:
                if stored["version"] > VERSION:
                    raise ToolError(f"{file} was made by a later release of crossfoot")
                scale, weights = (stored[name].astype(float) for name in ("scale", "weights"))
                intercept = float(stored["intercept"])
        except OSError as error:
            raise ToolError(f"cannot read {file}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise ToolError(wrong) from error
        if not scale.shape == weights.shape == (2 * BUCKETS,):
            raise ToolError(wrong)
        return cls(scale, weights, intercept)
