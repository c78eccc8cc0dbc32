"""Outlier detection on the ODDS benchmarks: PyOD's detectors, crossfoot's blend, and a model."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ....ledger import Book, read_frame
from ....tools.detectors.blend import Detector, detect
from ....tools.detectors.scoring import outlier_scores
from ....tools.profiles.columns import Floats
from ...frames import in_frame_order
from ...harness import Answer, Arm, EvalCase, Setup, Suite
from ...language_scorers import language_scorers
from . import asking
from .scoring import ASKED, BATCH, COMBINATIONS, LARGE, score
from .tables import Labelled, combinations_only, generated_sets, odds_sets

__all__ = ["build", "score"]

BASELINES: tuple[Detector, ...] = ("ecod", "knn", "iforest", "lof", "ocsvm")
BATCH_ROWS, BATCH_COLUMNS, LARGE_ROWS = 150, 10, 5000
LARGE_SEEDS = 2


def build(setup: Setup) -> Suite:
    sets = odds_sets(setup.data) if setup.data else generated_sets(400 if setup.small else 5000)
    arms = [Arm(name, partial(_baseline, name)) for name in BASELINES]
    arms.append(Arm("crossfoot", partial(_as_a_table, outlier_scores)))
    arms += [
        Arm(name, partial(_as_a_table, scorer), (ASKED,))
        for name, scorer in language_scorers(setup).items()
    ]
    if setup.model:
        arms += [
            Arm("model_by_column", partial(asking.by_column, setup.model), (ASKED,), True),
            Arm("model_by_row", partial(asking.by_row, setup.model), (ASKED,), True),
        ]
    seeds = setup.seeds or (2 if setup.small else 10)
    cases = _cases(sets, seeds, asked=setup.cases or len(sets))
    return Suite(cases, arms, floors={"auroc": 0.88, "auroc_combinations": 0.95})


def _cases(sets: list[Labelled], seeds: int, asked: int) -> Iterator[EvalCase]:
    def case(table: Labelled, seed: int, group: str) -> EvalCase:
        rows, columns = table.values.shape
        name = f"{table.name}:{'large' if group == LARGE else 'batch'}:{rows}x{columns}:{seed}"
        return EvalCase(name, table.values, table.odd.astype(int).tolist(), group)

    for seed in range(max(seeds, math.ceil(asked / len(sets)))):
        for place, table in enumerate(sets):
            group = ASKED if seed * len(sets) + place < asked else BATCH
            yield case(table.sample(BATCH_ROWS, seed, BATCH_COLUMNS), seed, group)
    for seed in range(seeds):
        yield case(combinations_only(BATCH_ROWS, seed), seed, COMBINATIONS)
    for seed in range(min(seeds, LARGE_SEEDS)):
        for table in sets:
            if not seed or len(table.odd) > LARGE_ROWS:
                yield case(table.sample(LARGE_ROWS, seed), seed, LARGE)


def _baseline(detector: Detector, values: Floats) -> Answer:
    """On standardised columns, with neighbours to suit the size: better than PyOD's defaults."""
    varied = values[:, np.ptp(values, axis=0) > 0]
    scaled = (varied - varied.mean(axis=0)) / varied.std(axis=0)
    return Answer(detect(detector, scaled, scaled).tolist())


def _as_a_table(scorer: Callable[[Book], Floats], values: Floats) -> Answer:
    """As a user's table: through the reader, and the score behind a check."""
    import pandas as pd

    names = [f"x{place}" for place in range(1, values.shape[1] + 1)]
    with read_frame(pd.DataFrame(values, columns=names)) as book:
        return Answer(in_frame_order(book, scorer(book)).tolist())
