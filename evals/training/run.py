"""Train an adapter on generated batches, and test it on others."""

import errno
import math
from collections.abc import Callable
from pathlib import Path
from random import Random

from ...tools.checks.language.trained import GENERATED
from ...tools.language.base_model import LanguageModel, Text, load_base_model
from ...tools.language.batches import abnormality, batch_text
from ...tools.language.checkpoints import ADAPTER, Checkpoint, read_checkpoint
from ...tools.language.training import fine_tune, progress
from .batches import KINDS, Batch, generated_batch

RATE = 1e-3
TESTED_BATCHES = 8
TRAINING_SHARE = 0.93


def train(base_model: str, folder: Path, seconds: float) -> tuple[Checkpoint, dict[str, float]]:
    """Also returns the AUROC on fresh batches of each kind."""
    data = f"{GENERATED}, for {seconds:g} seconds"
    earlier = read_checkpoint(folder)
    if (folder / ADAPTER).exists() and not (
        earlier and (earlier.base_model, earlier.data) == (base_model, data)
    ):
        cause = "it is from another model or --time-budget; choose another --out"
        raise FileExistsError(errno.EEXIST, cause, folder / ADAPTER)
    model = load_base_model(base_model)

    def batch_at(step: int) -> list[Text]:
        """Two of a kind, which are of a length and so need little padding."""
        batches = [generated_batch(step + n * len(KINDS) * 10**6) for n in range(2)]
        return [
            batch_text(model, [item for item, _ in batch], [odd for _, odd in batch])
            for batch in batches
        ]

    budget = TRAINING_SHARE * seconds
    done = fine_tune(model, batch_at, folder, data, steps=math.inf, seconds=budget, rate=RATE)
    progress.info("Testing on fresh batches")
    return done, {kind.__name__: _auroc(model, kind) for kind in dict.fromkeys(KINDS)}


def _auroc(model: LanguageModel, kind: Callable[[Random], Batch]) -> float:
    from sklearn.metrics import roc_auc_score

    batches = [kind(Random(f"test {number}")) for number in range(TESTED_BATCHES)]
    scores = [score for each in batches for score in abnormality(model, [item for item, _ in each])]
    return float(roc_auc_score([odd for each in batches for _, odd in each], scores))
