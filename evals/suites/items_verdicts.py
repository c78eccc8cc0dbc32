"""The `items` suite's model arms, which judge single rows of a planted book."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from pydantic import BaseModel

from ...agent import direct
from ...agent.llm.model import Model
from ...agent.text import quoted
from ...api import Settings
from ...findings import Hit, Table
from ...ledger import read
from ...prompts import prompt
from ...tools import find_tool
from ..books.item_planter import DECOY, PRIVATE
from ..harness import Answer, Arm, EvalCase, Record
from ..stats import Estimate, proportion

UNTOUCHED = "untouched"


@dataclass(frozen=True)
class Planted:
    path: Path
    settings: Settings

    @cached_property
    def flags(self) -> dict[int, Hit]:
        """What `items` raises, by line. It runs once, for all the rows and arms."""
        with read([self.path], self.settings.read_options) as book:
            hits = find_tool("items").run(book, self.settings.criteria).hits
            return {row.line: hit for hit in hits[::-1] for row in book.rows(hit.rows, "line")}


class ItemOpinion(BaseModel):
    out_of_place: bool


def cases(planted: Planted, truth: dict[str, list[int]], seed: int) -> list[EvalCase]:
    """One of each kind in turn, so that any number of the first is balanced."""
    with read([planted.path], planted.settings.read_options) as book:
        rows = book.query("SELECT line FROM lines WHERE description IS NOT NULL ORDER BY line")
    own = sorted({row.line for row in rows} - {*truth[PRIVATE], *truth[DECOY]})
    untouched = Random(seed).sample(own, len(truth[PRIVATE]))
    return [
        EvalCase(f"{planted.path.name}:{line}", (planted, line), kind, "row")
        for lines in zip(truth[PRIVATE], truth[DECOY], untouched, strict=True)
        for kind, line in zip((PRIVATE, DECOY, UNTOUCHED), lines, strict=True)
    ]


def arms(model: Model) -> list[Arm]:
    return [
        Arm("crossfoot_same_cases", lambda given: _flagged(*given), ("row",)),
        Arm("model", lambda given: _alone(model, *given), ("row",), uses_model=True),
        Arm("agent", lambda given: _hybrid(model, *given), ("row",), uses_model=True),
    ]


def _flagged(planted: Planted, line: int) -> Answer:
    return Answer(line in planted.flags)


def _alone(model: Model, planted: Planted, line: int) -> Answer:
    with read([planted.path], planted.settings.read_options) as book:
        [row] = book.query("SELECT party, description FROM lines WHERE line = $n", {"n": line})
        others = book.query(
            """SELECT description FROM lines
               WHERE party = $party AND line != $n AND description IS NOT NULL
               GROUP BY description ORDER BY count(*) DESC, hash(description) LIMIT 15""",
            {"party": row.party, "n": line},
        )
    usual = ", ".join(quoted(other.description, 60) for other in others)
    question = (
        f"Vendor: {quoted(row.party or 'unknown')}\nPurchase: {quoted(row.description, 200)}\n"
        f"Other purchases: {usual or 'none'}"
    )
    said = direct.ask(model, prompt("eval_item"), question, ItemOpinion)
    return Answer(said.value and said.value.out_of_place, said.tokens, said.fault)


def _hybrid(model: Model, planted: Planted, line: int) -> Answer:
    if (hit := planted.flags.get(line)) is None:
        return Answer(False)
    case = direct.Case(list(hit.rows), hit.title, list(hit.reasons), hit.innocent_explanation)
    with read([planted.path], planted.settings.read_options) as book:
        judged = direct.investigate(model, book, case, criteria=planted.settings.criteria)
    flagged = None if judged.fault else judged.verdict != "explained"
    return Answer(flagged, judged.tokens, judged.fault)


def score(records: list[Record]) -> tuple[dict[str, dict[str, Estimate]], list[Table]]:
    """A missing answer flags nothing, and is never counted as right."""
    metrics: dict[str, dict[str, Estimate]] = {}
    rows: list[list[object]] = []
    for arm in dict.fromkeys(record.arm for record in records if record.group == "row"):
        own = [record for record in records if record.arm == arm]
        said = {k: [r.value for r in own if r.truth == k] for k in (PRIVATE, DECOY, UNTOUCHED)}
        caught = said[PRIVATE].count(True)
        metrics[arm] = {
            "precision": proportion(caught, sum(record.value is True for record in own)),
            "recall": proportion(caught, len(said[PRIVATE])),
            "decoys_passed": proportion(said[DECOY].count(False), len(said[DECOY])),
        }
        rows.append([arm, *(f"{kind.count(True)} of {len(kind)}" for kind in said.values())])
    table = Table(
        title="Single rows flagged", columns=["Arm", PRIVATE, DECOY, UNTOUCHED], rows=rows
    )
    return metrics, [table] if rows else []
