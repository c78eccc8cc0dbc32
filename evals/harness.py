"""Cases, arms and a scorer: the parts of every suite, and the loop that runs them."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..agent.model import Model
from ..findings import Table
from .stats import Estimate


class EvalError(Exception):
    """A suite cannot run. The message is one line that says what to supply."""


@dataclass(frozen=True)
class Setup:
    """What the user asked for."""

    folder: Path  # exists; for the suite's own working files too
    data: Path | None = None  # None asks for generated data
    small: bool = False  # the offline form: generated data, no download, seconds to run
    model: Model | None = None  # None leaves out the model's arms
    judge: Model | None = None  # grades written reasons
    cases: int | None = None  # for each model arm; None for the suite's own default
    seeds: int | None = None  # None for the suite's own default
    arms: tuple[str, ...] = ()  # empty for all


@dataclass(frozen=True)
class Case:
    id: str  # the same in every run, so that a run can resume
    given: Any  # all that an arm sees
    truth: Any  # JSON that only the scorer sees
    group: str = ""  # arms choose their cases by it, and scorers split by it


@dataclass(frozen=True)
class Answer:
    value: Any  # JSON; None when the answer was missing or could not be parsed
    tokens: int = 0
    error: str = ""


@dataclass(frozen=True)
class Arm:
    name: str
    answer: Callable[[Any], Answer]  # takes a case's `given`
    groups: tuple[str, ...] = ()  # empty for every case
    uses_model: bool = False


class Record(BaseModel):
    """One arm's answer to one case: a line of `cases.jsonl`."""

    run: str  # changes with the code, the data and the model
    arm: str
    case: str
    group: str
    truth: Any
    value: Any
    error: str
    seconds: float
    tokens: int


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: dict[str, tuple[Sequence[float], Sequence[float]]]
    style: str = "-"  # "." for a scatter


@dataclass(frozen=True)
class Scores:
    """The report adds each arm's cases, missing answers, time and tokens to these."""

    metrics: dict[str, dict[str, Estimate]]  # arm -> metric; the first metric is the headline
    tables: list[Table] = field(default_factory=list[Table])
    plots: list[Plot] = field(default_factory=list[Plot])
    notes: list[str] = field(default_factory=list[str])


@dataclass(frozen=True)
class Suite:
    cases: Iterable[Case]  # may be a generator: all arms answer a case before the next is made
    arms: Sequence[Arm]
    floors: dict[str, float] = field(default_factory=dict[str, float])  # `crossfoot`'s, when small


def saved_records(log: Path) -> list[Record]:
    records: list[Record] = []
    for line in log.read_bytes().splitlines() if log.exists() else []:
        try:
            records.append(Record.model_validate_json(line))
        except ValidationError:
            continue  # cut short by a crash, so its case runs again
    return records


def run_suite(
    suite: Suite, log: Path, run_of: Callable[[Arm], str], progress: Callable[[str], None]
) -> list[Record]:
    """Put every case to its arms, reusing the answers that `log` holds from the same run."""
    saved = {(r.run, r.arm, r.case): r for r in saved_records(log) if r.value is not None}
    records: list[Record] = []
    with log.open("a", encoding="utf-8") as file:
        file.write("\n")  # ends a line that a crash left open
        for case in suite.cases:
            for arm in suite.arms:
                if arm.groups and case.group not in arm.groups:
                    continue
                record = saved.get((run_of(arm), arm.name, case.id))
                if record is None:
                    progress(f"{arm.name}: {case.id}")
                    record = _answer(arm, case, run_of(arm))
                    print(record.model_dump_json(), file=file, flush=True)
                records.append(record)
    finished = log.with_suffix(".part")
    finished.write_text("".join(r.model_dump_json() + "\n" for r in records), encoding="utf-8")
    finished.replace(log)
    return records


def _answer(arm: Arm, case: Case, run: str) -> Record:
    started = time.perf_counter()
    try:
        answer = arm.answer(case.given)
    except EvalError:
        raise
    except Exception as error:  # counted and shown as a missing answer
        answer = Answer(None, error=f"{type(error).__name__}: {error}")
    record = Record(
        run=run,
        arm=arm.name,
        case=case.id,
        group=case.group,
        truth=case.truth,
        value=answer.value,
        error=answer.error,
        seconds=time.perf_counter() - started,
        tokens=answer.tokens,
    )
    return Record.model_validate_json(record.model_dump_json())  # just as a rescore will see it
