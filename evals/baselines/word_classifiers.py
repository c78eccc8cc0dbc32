"""The published scam classifiers. Each returns a probability, or a margin squashed into one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...tools.checks.text.scam_messages.training import Labelled
from ...tools.embeddings.embedding import embed

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def logistic(training: Labelled, texts: Sequence[str]) -> Any:
    from sklearn.linear_model import LogisticRegression

    return _on_words(LogisticRegression(C=10, class_weight="balanced"), training, texts)


def svm(training: Labelled, texts: Sequence[str]) -> Any:
    from sklearn.svm import LinearSVC

    return _on_words(LinearSVC(class_weight="balanced", random_state=0), training, texts)


def ensemble(training: Labelled, texts: Sequence[str]) -> Any:
    return (logistic(training, texts) + svm(training, texts)) / 2


def transformer(training: Labelled, texts: Sequence[str]) -> Any:
    """Logistic regression on a frozen multilingual encoder, which is not fine-tuned."""
    from sklearn.linear_model import LogisticRegression

    known, labels = zip(*training, strict=True)
    learner = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    learner.fit(embed(known, MULTILINGUAL), labels)
    return learner.predict_proba(embed(texts, MULTILINGUAL))[:, 1]


def _on_words(learner: Any, training: Labelled, texts: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    known, labels = zip(*training, strict=True)
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"[\w\u0980-\u09ff]{2,}")
    learner.fit(words.fit_transform(known), labels)
    return 1 / (1 + np.exp(-learner.decision_function(words.transform(texts))))
