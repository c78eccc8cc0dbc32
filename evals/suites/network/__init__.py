"""Fraud among linked card payments, with a time split: GraphSAGE, crossfoot, a model, the agent."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.util import find_spec

import numpy as np

from ....agent.llm.model import Model
from ....ledger import Book
from ....tools.learning.model import risk_scores
from ....tools.network.graph import network_of
from ....tools.profiles.columns import Floats, Integers
from ...harness import Answer, Arm, EvalCase, Setup, Suite
from . import judges
from .graphsage import graphsage_scores
from .judges import Payment
from .payments import Split, generated, ieee_cis, split_by_time
from .scoring import ALL_ROWS, BALANCED, score

__all__ = ["build", "score"]

MOST_CANDIDATES = 5
Scorer = Callable[[], tuple[Floats, str]]  # every row's probability, and a remark on the method


def build(setup: Setup) -> Suite:
    frame = ieee_cis(setup.data) if setup.data else generated(6000 if setup.small else 30_000)
    split = split_by_time(frame)
    book = split.book
    base_rate: float = book.value("SELECT avg(label::INT) FROM lines")
    scorers: dict[str, Scorer] = {"majority": lambda: (np.full(book.size, base_rate), "")}
    if not setup.small and find_spec("torch_geometric"):
        scorers["graphsage"] = lambda: graphsage_scores(book, setup.seeds or 3)
    scorers["crossfoot"] = lambda: (risk_scores(book), "")
    arms = [Arm(name, partial(_scored, cache(s), base_rate)) for name, s in scorers.items()]
    arms += _model_arms(setup.model, book) if setup.model else []
    floors = {"auroc": 0.93, "average_precision": 0.82}
    return Suite(_cases(split, setup.cases or 100), arms, floors)


def _scored(scorer: Scorer, base_rate: float, given: Payment | Integers) -> Answer:
    scores, remark = scorer()
    if isinstance(given, Payment):
        return judges.by_score(scores, base_rate, given)
    return Answer({"scores": scores[given].round(7).tolist(), "remark": remark})


def _model_arms(model: Model, book: Book) -> list[Arm]:
    agent = partial(judges.by_agent, model, book)
    answers: dict[str, Callable[[Payment], Answer]] = {
        "model": partial(judges.by_model, model, book),
        **{name: partial(agent, withheld, True) for name, withheld in judges.ABLATIONS.items()},
        "agent_no_tools": partial(agent, (), False),
    }
    return [Arm(name, answer, (BALANCED,), uses_model=True) for name, answer in answers.items()]


def _cases(split: Split, wanted: int) -> Iterator[EvalCase]:
    """A fraud and an honest row in turn, so that any number of the first cases is balanced."""
    with split.book as book:
        yield EvalCase("all scored rows", split.scored, split.fraud.astype(int).tolist(), ALL_ROWS)
        network, random = network_of(book), np.random.default_rng(0)
        fraud: dict[int, bool] = dict(zip(split.scored.tolist(), split.fraud.tolist(), strict=True))
        drawn = [random.permutation(split.scored[split.fraud == kind]) for kind in (True, False)]
        for row in [int(row) for pair in zip(*drawn, strict=False) for row in pair][:wanted]:
            neighbours = network.neighbours(network.graph(np.array([row])))
            candidates = [n.place for n in neighbours if n.place in fraud][:MOST_CANDIDATES]
            truth = {
                "fraud": fraud[row],
                "candidates": len(candidates),
                "guilty": [candidate for candidate in candidates if fraud[candidate]],
            }
            yield EvalCase(f"row {row}", Payment(row, sorted(candidates)), truth, BALANCED)
