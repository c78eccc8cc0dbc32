"""Run a named suite, or score its saved log again, and write the results."""

import hashlib
import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .harness import Arm, EvalError, Record, Scores, Setup, run_suite, saved_records
from .results import merged, with_costs, write_results

SUITES = ("schemes", "items", "scams", "odds", "network")
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Outcome:
    scores: Scores
    shortfalls: list[str]  # the offline suite's floors that were missed


def evaluate(name: str, setup: Setup, progress: Progress, *, rescore: bool = False) -> Outcome:
    """Writes `cases.jsonl`, `summary.json`, `report.md` and plots into `setup.folder`."""
    setup.folder.mkdir(parents=True, exist_ok=True)
    if name == "offline":
        outcome = _offline(setup, progress, rescore)
    else:
        outcome = _one_suite(name, setup, progress, rescore)
    write_results(name, outcome.scores, setup)
    return outcome


def _offline(setup: Setup, progress: Progress, rescore: bool) -> Outcome:
    outcomes = {
        name: evaluate(name, Setup(setup.folder / name, small=True), progress, rescore=rescore)
        for name in SUITES
    }
    return Outcome(
        merged({name: outcome.scores for name, outcome in outcomes.items()}),
        [shortfall for outcome in outcomes.values() for shortfall in outcome.shortfalls],
    )


def _one_suite(name: str, setup: Setup, progress: Progress, rescore: bool) -> Outcome:
    module = importlib.import_module(f"{__package__}.suites.{name}")
    log = setup.folder / "cases.jsonl"
    floors: dict[str, float] = {}
    if rescore:
        records = list({(r.arm, r.case): r for r in saved_records(log)}.values())
    else:
        suite = module.build(setup)
        if setup.arms:
            suite = replace(suite, arms=_chosen(suite.arms, setup.arms))
        floors = suite.floors if setup.small else {}
        records = run_suite(suite, log, _run_namer(name, setup), lambda s: progress(f"{name}, {s}"))
    if not records:
        raise EvalError(f"{log} holds no cases to score")
    scores = with_costs(module.score(records), records)
    return Outcome(scores, _shortfalls(name, scores, floors, records) if floors else [])


def _chosen(arms: list[Arm], names: tuple[str, ...]) -> list[Arm]:
    offered = [arm.name for arm in arms]
    if unknown := set(names) - set(offered):
        raise EvalError(f"there is no arm {min(unknown)!r}; choose from {', '.join(offered)}")
    return [arm for arm in arms if arm.name in names]


def _shortfalls(
    name: str, scores: Scores, floors: dict[str, float], records: list[Record]
) -> list[str]:
    ours = scores.metrics["crossfoot"]
    return [
        f"{name}: {metric} is {ours[metric].value:.3f}, under its floor of {floor}"
        for metric, floor in floors.items()
        if not ours[metric].value >= floor
    ] + [f"{name}: {r.arm} failed on {r.case}: {r.error}" for r in records if r.value is None]


def _run_namer(name: str, setup: Setup) -> Callable[[Arm], str]:
    """Name runs so that an answer is never reused after the code, data or model changed."""
    digest = hashlib.sha256(repr((name, setup.small, setup.seeds, setup.cases)).encode())
    packages = ("ledger", "findings", "tools", "prompts", "agent", "api", "evals")
    code = [Path(importlib.import_module(f"crossfoot.{p}").__path__[0]) for p in packages]
    for root in [*code, *([setup.data] if setup.data else [])]:
        for path in sorted([root, *root.rglob("*")]):
            if path.is_file() and path.suffix != ".pyc" and setup.folder not in path.parents:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    run = digest.hexdigest()[:12]
    models = [f"{model.name} at {model.address}" for model in (setup.model, setup.judge) if model]
    return lambda arm: ", ".join([run, *models]) if arm.uses_model else run
