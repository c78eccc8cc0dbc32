"""Untouched books: is real trouble near the top, and are innocent findings far from it?"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from ....agent import direct
from ....agent.llm.model import Model
from ....api import Session, Settings
from ....findings.ranking.merging import ROWS_READ
from ....ledger import Book, read
from ...baselines.classic_payments import classic_payment_cases
from ...baselines.notebook_outliers import largest_first, pyod_cases
from ...harness import Answer, Arm, EvalCase, EvalError, Setup, Suite
from .labels import LabelledBook, labelled_books, place, weights_without
from .scoring import DEPTH, score

__all__ = ["build", "score"]


@dataclass(frozen=True)
class UnlabelledBook:
    name: str
    files: list[Path]
    settings: Settings


def build(setup: Setup) -> Suite:
    if setup.data is None:
        raise EvalError("`real` needs --data, a folder with outcomes.csv or findings.csv")
    # The reviewed findings are crossfoot's own, so they say nothing of a baseline.
    baselines: dict[str, Callable[[Book, Settings], list[list[int]]]] = {
        "classic": lambda book, told: classic_payment_cases(book, told.approval_limit[0]),
        "largest": lambda book, _: largest_first(book),
        "knn": lambda book, _: pyod_cases(book, ["knn"]),
        "pyod": lambda book, _: pyod_cases(book),
    }
    arms = [Arm(name, _baseline(rank), ("outcomes",)) for name, rank in baselines.items()]
    if setup.fit:
        arms.insert(0, Arm("out_of_fold", partial(_out_of_fold, setup.fit)))
    if setup.model:
        arms.append(Arm("sweep", partial(_swept, setup.model), ("outcomes",), uses_model=True))
    cases = [_case(book) for book in labelled_books(setup.data)]
    return Suite(cases, [Arm("crossfoot", _crossfoot), *arms])


def _case(book: LabelledBook) -> EvalCase:
    given = UnlabelledBook(book.name, book.files, Settings(approval_limit=book.approval_limit))
    return EvalCase(book.name, given, [asdict(matter) for matter in book.matters], book.kind)


def _crossfoot(given: UnlabelledBook) -> Answer:
    with Session(given.files, given.settings) as session:
        findings = session.audit.findings[:DEPTH]
    return Answer([[place(row.file, row.line) for row in f.rows[:ROWS_READ]] for f in findings])


def _out_of_fold(fit: Path, given: UnlabelledBook) -> Answer:
    weights = weights_without(fit, given.name)
    if not weights.is_file():
        raise EvalError(f"{weights} is missing; give `crossfoot fit` these books with --labelled")
    settings = given.settings.model_copy(update={"weights": weights})
    return _crossfoot(replace(given, settings=settings))


def _swept(model: Model, given: UnlabelledBook) -> Answer:
    """The rarest rows that the model thinks do not belong, the likeliest first."""
    with read(given.files, given.settings.read_options) as book:
        swept = direct.sweep(model, book)
        picks = [book.rows(lead.rows[:ROWS_READ], "file, line") for lead in swept.leads]
    places = [[place(row.file, row.line) for row in rows] for rows in picks]
    return Answer(places if places or not swept.fault else None, swept.tokens, swept.fault)


def _baseline(
    rank: Callable[[Book, Settings], list[list[int]]],
) -> Callable[[UnlabelledBook], Answer]:
    def answer(given: UnlabelledBook) -> Answer:
        with read(given.files, given.settings.read_options) as book:
            cases = [rows[:ROWS_READ] for rows in rank(book, given.settings)[:DEPTH]]
            rows = book.rows(list(chain(*cases)), "row_id, file, line")
        places = {row.row_id: place(row.file, row.line) for row in rows}
        return Answer([[places[row] for row in case] for case in cases])

    return answer
