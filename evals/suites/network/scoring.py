"""Ranking on all the scored rows, and verdicts on the same balanced cases."""

from statistics import fmean

import numpy as np

from ....findings import Table
from ...harness import Plot, Record, Scores
from ...stats import Agreement, Estimate, bootstrap, proportion

ALL_ROWS, BALANCED = "all rows", "balanced"
FIRST = 200


def score(records: list[Record]) -> Scores:
    metrics: dict[str, dict[str, Estimate]] = {record.arm: {} for record in records}
    ranked = [record for record in records if record.group == ALL_ROWS and record.value]
    for record in ranked:
        metrics[record.arm] |= _ranking(record)
    judged = {arm: [r for r in records if r.arm == arm and r.group == BALANCED] for arm in metrics}
    for arm, own in judged.items():
        metrics[arm] |= _verdicts(own)
    notes = [f"{r.arm} used {r.value['remark']}." for r in ranked if r.value["remark"]]
    if mixed := _mixed(next(iter(judged.values()))):
        chance = fmean(len(r.truth["guilty"]) / r.truth["candidates"] for r in mixed)
        notes.append(
            f"`neighbour_pick_proxy` is a proxy, since the data has no ring labels: the share of "
            f"picks that were fraud, in the {len(mixed)} cases whose unlabelled neighbours were "
            f"of both kinds. Chance is {chance:.3f}."
        )
    if "graphsage" not in metrics:
        notes.append("GraphSAGE did not run. If it is missing, run `pip install torch-geometric`.")
    tables = [_against_graphsage(judged)] if judged.get("graphsage") else []
    curves = {record.arm: _curve(record) for record in ranked if record.arm != "majority"}
    plots = [Plot("All scored rows", "recall", "precision", {**curves})] if curves else []
    return Scores(metrics, tables, plots, notes)


def _ranking(record: Record) -> dict[str, Estimate]:
    from sklearn.metrics import average_precision_score, roc_auc_score

    first = _in_order(record)[:FIRST]
    return {
        "auroc": bootstrap(roc_auc_score, record.truth, record.value["scores"]),
        "average_precision": bootstrap(
            average_precision_score, record.truth, record.value["scores"]
        ),
        f"precision_at_{FIRST}": proportion(sum(first), len(first)),
    }


def _verdicts(records: list[Record]) -> dict[str, Estimate]:
    """A missing answer counts as wrong."""
    metrics = {"accuracy": proportion(sum(map(_is_right, records)), len(records))}
    if mixed := _mixed(records):
        right = sum(bool(r.value and r.value["pick"] in r.truth["guilty"]) for r in mixed)
        metrics["neighbour_pick_proxy"] = proportion(right, len(mixed))
    return metrics


def _mixed(records: list[Record]) -> list[Record]:
    return [r for r in records if 0 < len(r.truth["guilty"]) < r.truth["candidates"]]


def _is_right(record: Record) -> bool:
    return record.value is not None and record.value["fraud"] == record.truth["fraud"]


def _against_graphsage(judged: dict[str, list[Record]]) -> Table:
    baseline = {record.case: _is_right(record) for record in judged["graphsage"]}
    rows: list[list[object]] = []
    for arm in (arm for arm in judged if arm != "graphsage"):
        shared = [record for record in judged[arm] if record.case in baseline]
        a = Agreement.of([_is_right(r) for r in shared], [baseline[r.case] for r in shared])
        rows.append([arm, a.both, a.only_first, a.only_second, a.neither, f"{a.mcnemar_p:.3f}"])
    return Table(
        title="Right on the same balanced cases, against GraphSAGE",
        columns=["arm", "both", "only this arm", "only GraphSAGE", "neither", "McNemar's p"],
        rows=rows,
    )


def _in_order(record: Record) -> list[int]:
    order = np.argsort(-np.array(record.value["scores"]), kind="stable")
    return np.array(record.truth)[order].tolist()


def _curve(record: Record) -> tuple[list[float], list[float]]:
    caught = np.cumsum(_in_order(record))
    return (caught / caught[-1]).tolist(), (caught / np.arange(1, len(caught) + 1)).tolist()
