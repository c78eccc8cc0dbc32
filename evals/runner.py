"""Run a named suite, or score its saved log again, and write the results."""

import hashlib
import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .answers import LOG, Run, run_suite, saved_records
from .harness import Arm, EvalError, Record, Scores, Setup
from .results import merged, with_costs, write_results

OFFLINE = ("schemes", "items", "scams", "odds", "network")  # they can make their own data
Progress = Callable[[str], None]


@dataclass(frozen=True)
class SuiteResult:
    scores: Scores
    shortfalls: list[str]  # the offline suite's floors that were missed
    records: list[Record]

    @property
    def unanswered(self) -> list[Record]:
        """Those that failed for a cause outside the model, and that the next run will try again."""
        return [record for record in self.records if record.ask_again]


def evaluate(name: str, setup: Setup, progress: Progress, *, rescore: bool = False) -> SuiteResult:
    """Writes `cases.jsonl`, `summary.json`, `report.md` and plots into `setup.folder`."""
    setup.folder.mkdir(parents=True, exist_ok=True)
    if name == "offline":
        outcome = _offline(setup, progress, rescore)
    else:
        outcome = _one_suite(name, setup, progress, rescore)
    write_results(name, outcome.scores, outcome.records, setup.folder)
    return outcome


def _offline(setup: Setup, progress: Progress, rescore: bool) -> SuiteResult:
    outcomes = {
        name: evaluate(name, Setup(setup.folder / name, small=True), progress, rescore=rescore)
        for name in OFFLINE
    }
    return SuiteResult(
        merged({name: outcome.scores for name, outcome in outcomes.items()}),
        [shortfall for outcome in outcomes.values() for shortfall in outcome.shortfalls],
        [record for outcome in outcomes.values() for record in outcome.records],
    )


def _one_suite(name: str, setup: Setup, progress: Progress, rescore: bool) -> SuiteResult:
    module = importlib.import_module(f"{__package__}.suites.{name}")
    log = setup.folder / LOG
    floors: dict[str, float] = {}
    if rescore:
        records = saved_records(log)
    else:
        suite = module.build(setup)
        if setup.arms:
            suite = replace(suite, arms=_chosen(suite.arms, setup.arms))
        floors = suite.floors if setup.small else {}
        run = _run(name, setup)
        records = run_suite(suite, setup.folder, run, lambda s: progress(f"{name}, {s}"))
    if not records:
        raise EvalError(f"{log} holds no cases to score")
    scores = with_costs(module.score(records), records)
    return SuiteResult(
        scores, _shortfalls(name, scores, floors, records) if floors else [], records
    )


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


def _run(name: str, setup: Setup) -> Run:
    digest = hashlib.sha256(repr((name, setup.small, setup.seeds, setup.base_model)).encode())
    packages = ("ledger", "findings", "tools", "prompts", "agent", "api", "evals")
    code = [Path(importlib.import_module(f"crossfoot.{p}").__path__[0]) for p in packages]
    folds = sorted(setup.fit.glob("*.toml")) if setup.fit else []
    for root in [*code, *folds, *filter(None, [setup.data, setup.adapter])]:
        for path in sorted([root, *root.rglob("*")]):
            if path.is_file() and path.suffix != ".pyc" and setup.folder not in path.parents:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    model, judge = (each.name if each else None for each in (setup.model, setup.judge))
    served = setup.model or setup.judge
    return Run(digest.hexdigest()[:12], model, judge, served.address if served else "")
