"""Collect each arm's answers: `cases.jsonl` holds the latest run's, `earlier.jsonl` the rest."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from ..agent.llm.messages import ModelFault
from ..findings.atomic import replace_files
from .harness import Answer, Arm, EvalCase, EvalError, Record, Suite

LOG, EARLIER = "cases.jsonl", "earlier.jsonl"


@dataclass(frozen=True)
class Run:
    """What an answer rests on. It is reused only while all of that is the same."""

    inputs: str  # a digest of the code and the data
    model: str | None = None
    judge: str | None = None
    address: str = ""

    def name(self, arm: Arm) -> str:
        models = (self.model, self.judge, self.address) if arm.uses_model else ()
        return ", ".join(part or "-" for part in (self.inputs, *models))


def saved_records(log: Path) -> list[Record]:
    records: list[Record] = []
    for line in log.read_bytes().splitlines() if log.exists() else []:
        try:
            records.append(Record.model_validate_json(line))
        except ValidationError:
            continue  # cut short by a crash, so its case runs again
    return records


def run_suite(
    suite: Suite, folder: Path, run: Run, progress: Callable[[str], None]
) -> list[Record]:
    """Put every case to its arms, except where the folder holds the answer already."""
    spare = {
        (record.run, record.arm, record.case, record.group): record
        for record in saved_records(folder / EARLIER) + saved_records(folder / LOG)
        # A model's answers cost money, so they are kept even when they are out of date.
        if not record.ask_again and (record.model or record.judge or record.run == run.inputs)
    }
    _set_aside(spare.values(), folder)
    records: list[Record] = []
    with (folder / LOG).open("w", encoding="utf-8") as log:
        for case in suite.cases:
            for arm in (arm for arm in suite.arms if arm.takes(case)):
                record = spare.pop((run.name(arm), arm.name, case.id, case.group), None)
                if record is None:
                    progress(f"{arm.name}: {case.id}")
                    record = _answer(arm, case, run)
                print(record.model_dump_json(), file=log, flush=True)
                records.append(record)
    _set_aside(spare.values(), folder)
    return records


def _set_aside(records: Iterable[Record], folder: Path) -> None:
    if lines := "".join(record.model_dump_json() + "\n" for record in records):
        replace_files({folder / EARLIER: lines.encode()})
    else:
        (folder / EARLIER).unlink(missing_ok=True)


def _answer(arm: Arm, case: EvalCase, run: Run) -> Record:
    started = time.perf_counter()
    try:
        answer = arm.answer(case.given)
    except EvalError:
        raise
    except Exception as error:  # counted and shown as a missing answer
        answer = Answer(None, fault=RuntimeError(f"{type(error).__name__}: {error}"))
    # An unusable reply is a result. Asking until the model does better would flatter it.
    is_reply = isinstance(answer.fault, ModelFault) and answer.fault.kind == "reply"
    record = Record(
        run=run.name(arm),
        arm=arm.name,
        model=run.model if arm.uses_model else None,
        judge=run.judge if arm.uses_model else None,
        case=case.id,
        group=case.group,
        truth=case.truth,
        value=answer.value,
        error=str(answer.fault or ""),
        ask_again=answer.fault is not None and not is_reply,
        seconds=time.perf_counter() - started,
        tokens=answer.tokens,
    )
    return Record.model_validate_json(record.model_dump_json())  # just as a rescore will see it
