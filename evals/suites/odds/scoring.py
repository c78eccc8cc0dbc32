"""Each set's mean over its seeds, and then the mean over the sets."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from ....findings import Table
from ...harness import Plot, Record, Scores
from ...stats import Estimate, mean_rate

BATCH, ASKED, LARGE, COMBINATIONS = "batch", "batch for models", "large", "combinations"


def score(records: list[Record]) -> Scores:
    from sklearn.metrics import average_precision_score, roc_auc_score

    arms = list(dict.fromkeys(record.arm for record in records))
    wanted: dict[str, tuple[Callable[..., Any], tuple[str, ...]]] = {
        "auroc": (roc_auc_score, (BATCH, ASKED)),
        "average_precision": (average_precision_score, (BATCH, ASKED)),
        "auroc_5000": (roc_auc_score, (LARGE,)),
        "auroc_combinations": (roc_auc_score, (COMBINATIONS,)),
    }
    if any(all(r.group == ASKED for r in records if r.arm == arm) for arm in arms):
        wanted["auroc_on_model_batches"] = (roc_auc_score, (ASKED,))
    results = {
        arm: {
            name: _by_set(metric, [r for r in records if r.arm == arm and r.group in groups])
            for name, (metric, groups) in wanted.items()
        }
        for arm in arms
    }
    batches = {arm: own["auroc"] for arm, own in results.items()}
    return Scores(
        {arm: {n: _mean(sets) for n, sets in own.items() if sets} for arm, own in results.items()},
        tables=[
            _table("AUROC on batches of 150 rows by the first 10 columns", batches),
            _table(
                "AUROC on up to 5,000 rows", {a: own["auroc_5000"] for a, own in results.items()}
            ),
        ],
        plots=[_profile(batches)],
        notes=[
            "Intervals are across the sets or, for one set, across its seeds. A missing answer "
            "scores every row alike, as guessing the majority does: an AUROC of 0.5."
        ],
    )


def _by_set(metric: Callable[..., Any], records: list[Record]) -> dict[str, list[float]]:
    sets: dict[str, list[float]] = {}
    for record in records:
        value = metric(record.truth, record.value or [0] * len(record.truth))
        sets.setdefault(record.case.rsplit(":", 3)[0], []).append(float(value))
    return sets


def _mean(sets: dict[str, list[float]]) -> Estimate:
    seeds = list(sets.values())
    return mean_rate(seeds[0] if len(seeds) == 1 else [fmean(values) for values in seeds])


def _table(title: str, arms: dict[str, dict[str, list[float]]]) -> Table:
    names = dict.fromkeys(name for sets in arms.values() for name in sets)
    rows: list[list[object]] = [
        [name, *(f"{fmean(sets[name]):.3f}" if name in sets else "" for sets in arms.values())]
        for name in names
    ]
    return Table(title=title, columns=["set", *arms], rows=rows)


def _profile(arms: dict[str, dict[str, list[float]]]) -> Plot:
    lines = {
        arm: (range(1, len(sets) + 1), sorted(map(fmean, sets.values())))
        for arm, sets in arms.items()
    }
    return Plot("AUROC on batches", "sets, from each arm's worst to its best", "AUROC", {**lines})
