"""The model's arm of `schemes`: does it explain the innocent look-alikes, and only those?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random

from ...agent import direct
from ...agent.llm.model import Model
from ...api import Session, Settings
from ...findings import Table
from ..books.company import APPROVAL_LIMIT, write_company
from ..books.lookalikes import INNOCENT
from ..harness import Answer, Arm, EvalCase, Record, Scores, Setup
from ..judge import grade, judged_rates
from ..stats import proportion

_USUAL_CASES = 20
_SETTINGS = Settings(approval_limit=[APPROVAL_LIMIT], embedding_model="spelling")


@dataclass(frozen=True)
class FlaggedLines:
    path: Path
    lines: tuple[int, ...]


def cases(setup: Setup) -> Iterator[EvalCase]:
    """Half are innocent. They come from generated books, where innocence is known."""
    return islice(_in_turn(setup.folder), setup.cases or _USUAL_CASES)


def _in_turn(folder: Path) -> Iterator[EvalCase]:
    for seed in count():
        path = folder / f"lookalikes-{seed}.csv"
        marked = write_company(path, seed, lookalikes=True)
        innocent = [scheme for scheme in marked if scheme.name == INNOCENT]
        planted = Random(seed).sample(marked[len(innocent) :], len(innocent))
        for pair in zip(innocent, planted, strict=True):
            for scheme in pair:
                truth = {"name": scheme.name, "form": scheme.form}
                name = f"{path.name} line {scheme.lines[0]}"
                yield EvalCase(name, FlaggedLines(path, scheme.lines), truth, "verdicts")


def arms(setup: Setup) -> list[Arm]:
    answers: dict[str, Callable[[FlaggedLines], Answer]] = {}
    if setup.model:
        answers["agent"] = partial(_verdict, setup.model, setup.judge)
    if setup.judge:
        answers["tool_wording"] = partial(_graded_wording, setup.judge)
    return [Arm(name, answer, ("verdicts",), uses_model=True) for name, answer in answers.items()]


def _verdict(model: Model, judge: Model | None, given: FlaggedLines) -> Answer:
    with Session(given.path, _SETTINGS) as session:
        case = _as_raised(session, given.lines)
        judged = direct.investigate(model, session.book, case, criteria=session.criteria)
        if judged.fault and not (judged.rejected and judged.fault.kind == "reply"):
            return Answer(None, judged.tokens, judged.fault)
        value: dict[str, object] = {
            "verdict": judged.verdict,
            "rejected": judged.rejected,
            "reasons": judged.reasons,
            "requests": judged.requests,
        }
        if judge and judged.reasons:
            rows = [*dict.fromkeys([*judged.rows, *case.rows])]
            graded = grade(judge, session.book, rows, judged.reasons)
            return Answer(value | {"grades": graded.value}, judged.tokens, graded.fault)
    return Answer(value, judged.tokens)


def _graded_wording(judge: Model, given: FlaggedLines) -> Answer:
    """The checks' own reasons, as the mark for the agent's to beat."""
    with Session(given.path, _SETTINGS) as session:
        case = _as_raised(session, given.lines)
        if not case.reasons:
            return Answer({})
        graded = grade(judge, session.book, case.rows, case.reasons)
    return replace(graded, value=graded.value and {"grades": graded.value})


def _as_raised(session: Session, lines: tuple[int, ...]) -> direct.Case:
    """The finding on these lines, or the bare rows where the checks raised none."""
    for finding in session.audit.findings:
        if lines[0] in [row.line for row in finding.rows]:
            return direct.Case.of(finding)
    rows = session.book.query("SELECT row_id FROM lines WHERE line IN $lines", {"lines": [*lines]})
    return direct.Case(sorted(row.row_id for row in rows), title="Payments picked for review")


def score(records: list[Record]) -> Scores:
    scores = _score_verdicts([record for record in records if record.arm == "agent"])
    for arm in ("agent", "tool_wording"):
        values = [record.value or {} for record in records if record.arm == arm]
        if grades := [value["grades"] for value in values if "grades" in value]:
            scores.metrics.setdefault(arm, {}).update(judged_rates(grades))
    return scores


def _score_verdicts(records: list[Record]) -> Scores:
    if not records:
        return Scores({})
    verdicts = [record.value["verdict"] if record.value else "missing" for record in records]
    cases = [(r.truth["name"] == INNOCENT, v) for r, v in zip(records, verdicts, strict=True)]
    innocent = [verdict for is_innocent, verdict in cases if is_innocent]
    planted = [verdict for is_innocent, verdict in cases if not is_innocent]
    rejected = sum(bool(record.value and record.value["rejected"]) for record in records)
    given = sum(verdict not in ("missing", "not_reviewed") for verdict in verdicts)
    metrics = {
        "lookalikes_explained": proportion(innocent.count("explained"), len(innocent)),
        "schemes_explained_away": proportion(planted.count("explained"), len(planted)),
        "failed_verification": proportion(rejected, len(records)),
        "verdict_given": proportion(given, len(records)),
    }
    table = Table(
        title="The model's verdicts",
        columns=["Case", "Form", "Verdict", "Replies rejected"],
        rows=[
            [r.truth["name"], r.truth["form"], verdict, r.value["rejected"] if r.value else None]
            for r, verdict in zip(records, verdicts, strict=True)
        ],
    )
    return Scores({"agent": metrics}, [table])
