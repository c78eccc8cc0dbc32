"""The part of `schemes` that only a contract decides, for the rows or against them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...agent import direct
from ...agent.llm.model import Model
from ...api import Session, Settings
from ...findings import Finding, Hit
from ...findings.ranking.rank import rank
from ...tools.documents.relevance import with_passages
from ..books.company import write_company_with_contracts
from ..harness import Answer, Arm, EvalCase, Record, Setup
from ..stats import Estimate, proportion

GROUP = "documents"


@dataclass(frozen=True)
class ContractedLine:
    path: Path
    settings: Settings
    line: int


def cases(setup: Setup, settings: Settings) -> Iterator[EvalCase]:
    """From generated books, whatever `--data` names."""
    for seed in range(setup.seeds or (1 if setup.small else 5)):
        path, folder = setup.folder / f"contracted-{seed}.csv", setup.folder / f"contracts-{seed}"
        told = settings.model_copy(update={"documents": [folder]})
        for case, scheme in write_company_with_contracts(path, folder, seed):
            truth = {"innocent": case.innocent, "clause": case.clause}
            given = ContractedLine(path, told, scheme.lines[0])
            yield EvalCase(f"{path.name}, {case.form}", given, truth, GROUP)


def arms(setup: Setup) -> list[Arm]:
    found = [Arm("passages", _passages, (GROUP,))] if not setup.data else []
    if setup.model:
        found.append(Arm("agent_with_documents", partial(_verdict, setup.model), (GROUP,), True))
    return found


def _finding(session: Session, line: int) -> Finding:
    """The audit's finding on the line, or else the bare row, as a user would add it in chat."""
    for finding in session.findings:
        if line in [row.line for row in finding.rows[:2]]:
            return finding
    row = session.book.value("SELECT row_id FROM lines WHERE line = $line", {"line": line})
    bare = Hit(rows=(row,), title="A payment picked for review", reasons=(), check="review")
    findings, _ = rank(session.book, [bare], session.criteria)
    return with_passages(findings, session.book, session.criteria)[0]


def _passages(given: ContractedLine) -> Answer:
    with Session(given.path, given.settings) as session:
        return Answer([passage.text for passage in _finding(session, given.line).passages])


def _verdict(model: Model, given: ContractedLine) -> Answer:
    with Session(given.path, given.settings) as session:
        case = direct.Case.of(_finding(session, given.line))
        judged = direct.investigate(model, session.book, case, criteria=session.criteria)
    return Answer(None if judged.fault else judged.verdict, judged.tokens, judged.fault)


def rates(records: list[Record]) -> dict[str, dict[str, Estimate]]:
    metrics: dict[str, dict[str, Estimate]] = {}
    if own := [record for record in records if record.arm == "passages"]:
        shown = sum(any(r.truth["clause"] in text for text in r.value or []) for r in own)
        metrics["passages"] = {"clause_shown": proportion(shown, len(own))}
    if own := [record for record in records if record.arm == "agent_with_documents"]:
        innocent = [record.value for record in own if record.truth["innocent"]]
        wrong = [record.value for record in own if not record.truth["innocent"]]
        metrics["agent_with_documents"] = {
            "explained_by_a_clause": proportion(innocent.count("explained"), len(innocent)),
            "shown_wrong_by_a_clause": proportion(wrong.count("suspicious"), len(wrong)),
        }
    return metrics
