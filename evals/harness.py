"""Cases, arms and a scorer: the parts of every suite."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..agent.llm.model import Model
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
    fit: Path | None = None  # a folder that `crossfoot fit` wrote
    base_model: str | None = None  # adds the arms that run a language model on this machine
    adapter: Path | None = None  # from `crossfoot train`; adds its arm

    def wanted_cases(
        self, parts: Iterable[tuple[Sequence["Arm"], Iterable["EvalCase"]]]
    ) -> Iterator["EvalCase"]:
        """The cases of each part with an arm that will run. The others are never made."""
        for arms, cases in parts:
            if any(not self.arms or arm.name in self.arms for arm in arms):
                yield from cases


@dataclass(frozen=True)
class EvalCase:
    id: str  # the same in every run, so that a run can resume
    given: Any  # all that an arm sees
    truth: Any  # JSON that only the scorer sees
    group: str = ""  # arms choose their cases by it, and scorers split by it


@dataclass(frozen=True)
class Answer:
    value: Any  # JSON; None when the answer was missing or could not be parsed
    tokens: int = 0
    fault: Exception | None = None  # why it is missing, in whole or in part


@dataclass(frozen=True)
class Arm:
    name: str
    answer: Callable[[Any], Answer]  # takes a case's `given`
    groups: tuple[str, ...] = ()  # empty for every case
    uses_model: bool = False

    def takes(self, case: EvalCase) -> bool:
        return not self.groups or case.group in self.groups


class Record(BaseModel):
    """One arm's answer to one case: a line of `cases.jsonl`."""

    run: str  # changes with the code, the data and the model
    arm: str
    model: str | None = None
    judge: str | None = None
    case: str
    group: str
    truth: Any
    value: Any
    error: str
    ask_again: bool = False  # the fault was not the model's own, such as a server that was down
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
    cases: Iterable[EvalCase]  # may be a generator: all arms answer a case before the next is made
    arms: Sequence[Arm]
    floors: dict[str, float] = field(default_factory=dict[str, float])  # `crossfoot`'s, when small
