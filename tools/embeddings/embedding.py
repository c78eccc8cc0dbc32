"""Texts as unit vectors, in which nearness means likeness of meaning."""

import logging
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..contract import ToolError
from ..hub import from_hub, quickest_on_cpu, require_vocabulary
from .vector_cache import read_vectors, write_vectors

Vectors = NDArray[np.float32]
Encoder = Callable[[list[str]], Vectors]

SPELLING = "spelling"  # the built-in model, which needs no download and knows no meanings
SPELLING_WIDTH = 384
MOST_TOKENS = 32  # a purchase is named in its first words, and time grows with length
BATCH_TOKENS = 1024

_one_at_a_time = Lock()  # a tokenizer cannot be shared between threads


def embed(texts: Sequence[str], model: str) -> Vectors:
    """A vector per text. The model is loaded only if some text is not in the cache."""
    if model == SPELLING:
        return by_spelling(list(texts))
    known = read_vectors(model, texts)
    if missing := sorted(set(texts) - known.keys()):
        # Rounded as the cache holds them, so that a first run and a rerun agree.
        with _one_at_a_time:
            vectors = load_encoder(model)(missing).astype(np.float16)
        fresh = dict(zip(missing, vectors, strict=True))
        write_vectors(model, fresh)
        known |= fresh
    return np.array([known[text] for text in texts], dtype=np.float32)


def by_spelling(texts: list[str]) -> Vectors:
    """Hashed runs of three letters."""
    vectors = np.zeros((len(texts), SPELLING_WIDTH), dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        padded = f" {text} "
        for start in range(len(text)):
            code = zlib.crc32(padded[start : start + 3].encode())
            vector[code % SPELLING_WIDTH] += 1 if code >> 31 else -1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)


@cache
def load_encoder(name: str) -> Encoder:
    try:
        model = _sentence_transformer(name)
    except Exception as error:  # the hub, the network and torch each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise ToolError(
            f"the embedding model {name} could not be loaded ({cause}); name a folder that "
            f"holds it with --embedding-model, or '{SPELLING}' to compare by spelling alone"
        ) from error
    model.max_seq_length = MOST_TOKENS

    def encode(texts: list[str]) -> Vectors:
        """In batches of one length in tokens, because padding costs as much as words do."""
        tokens = model.tokenizer(texts, truncation=True, max_length=MOST_TOKENS)["input_ids"]
        lengths = np.array([len(each) for each in tokens])
        batches = [
            model.encode(
                [texts[at] for at in np.flatnonzero(lengths == length)],
                batch_size=BATCH_TOKENS // int(length),
                show_progress_bar=False,
            )
            for length in np.unique(lengths)
        ]
        vectors = np.concatenate(batches)[np.argsort(np.argsort(lengths, kind="stable"))]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return encode


def _sentence_transformer(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    def load(local: bool) -> Any:
        model = SentenceTransformer(name, device="cpu", local_files_only=local)
        require_vocabulary(model.tokenizer)
        return model.to(quickest_on_cpu())

    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    return from_hub(name, "embedding model", load)
