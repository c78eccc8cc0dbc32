"""One logistic model for all scorecards, drawn towards their priors and keeping their signs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import optimize, sparse, special  # pyright: ignore[reportMissingTypeStubs]

from ...findings import Scorecard
from ...findings.ranking.score import HIGH
from ...findings.ranking.weights import Weights, priors
from .examples import Examples
from .lessons import FURTHER

# How far a weight is expected to lie from its prior: by itself, and with all others of its name.
_SPREAD = {"base": (0.8, 0.01), "money": (0.1, 0.05), "crowding": (0.15, 0.15)}
_FACTOR_SPREAD = (0.4, 0.25)
# What one label counts for, against one of the usual planted schemes.
_TRUST = {"reviewed": 12, "corrected": 0.3, FURTHER: 0.5}
_LEAST_EXAMPLES = 4  # of trouble, without which a scorecard keeps its priors
_ENOUGH_OUTCOMES = 40
_LOWEST = 400  # of a crowd; hits below that teach nothing about the top of a list
_ROUNDS = 2


def fitted(
    examples: Examples, cards: Mapping[str, Scorecard], without: str | None = None
) -> Weights:
    """The weights, learnt from every book but the one named."""
    prior = np.array([priors(cards[card])[factor] for card, factor in examples.names])
    weights = prior
    for _ in range(_ROUNDS):  # crowding, and which hit best shows a matter, depend on the weights
        weights = _refit(examples, prior, weights, examples.book != without)
    found: Weights = {}
    for (card, factor), weight in zip(examples.names, weights.tolist(), strict=True):
        found.setdefault(card, {})[factor] = round(weight, 2) + 0
    return found


def _refit(examples: Examples, prior: Any, weights: Any, allowed: Any) -> Any:
    scores = examples.values @ weights
    better = _places(examples.crowd, scores)
    counts = _shares(examples, scores) * allowed
    known = examples.matter >= 0
    counts *= known | (better < _LOWEST)
    trouble = np.bincount(examples.card, counts * examples.target, len(prior))
    counts *= trouble[examples.card] >= _LEAST_EXAMPLES
    # Where real outcomes can teach a scorecard, planted schemes do not.
    real = examples.source == "outcomes"
    outcomes = np.bincount(examples.card, counts * examples.target * real, len(prior))
    counts *= real | (outcomes[examples.card] < _ENOUGH_OUTCOMES)
    for source, trust in _TRUST.items():
        counts[known & (examples.source == source)] *= trust
    used = np.flatnonzero(counts > 1e-3)
    if not len(used):
        return prior
    design = _design(examples, used, better)
    best = _solve(design, examples.target[used], counts[used], prior, examples.names)
    taught = {examples.names[column][0] for column in np.unique(examples.card[used])}
    return np.where([card in taught for card, _ in examples.names], best, prior)


def _places(crowd: Any, scores: Any) -> Any:
    """How many hits of its crowd are better than each."""
    order = np.lexsort((-scores, crowd))
    places = np.empty(len(order), int)
    places[order] = np.arange(len(order)) - np.searchsorted(crowd[order], crowd[order])
    return places


def _shares(examples: Examples, scores: Any) -> Any:
    """Trouble need be found only once, so its hits share one label, the best taking most of it."""
    shares = np.ones(len(scores))
    at = np.flatnonzero(examples.target > 0.5)
    odds, matter = np.exp(np.clip(scores[at], -20, 20) / 2), examples.matter[at]
    shares[at] = odds / np.bincount(matter, odds)[matter]
    return shares


def _design(examples: Examples, used: Any, better: Any) -> Any:
    """The factors, then crowding, then columns that take up what is peculiar to a source.

    How much trouble a lesson holds, and how a planter sizes it, says nothing of other books.
    """
    columns = {name: number for number, name in enumerate(examples.names)}
    crowding_of = np.array([columns[card, "crowding"] for card, _ in examples.names])
    crowding: Any = sparse.csr_array(
        (np.log10(1 + better[used] / 3), (np.arange(len(used)), crowding_of[examples.card[used]])),
        shape=(len(used), len(columns)),
    )
    source = examples.source[used]
    _, lesson = np.unique(np.char.add(source, examples.book[used]), return_inverse=True)
    _, kind = np.unique(source, return_inverse=True)
    rows, sized = np.arange(len(used)), examples.money[used] * (source != "reviewed")
    levels: Any = sparse.csr_array((np.ones(len(used)), (rows, lesson)))
    slopes: Any = sparse.csr_array((sized, (rows, kind)))
    return sparse.hstack([examples.values[used] + crowding, levels, slopes], format="csr")


def _precision(names: list[tuple[str, str]]) -> Any:
    factors = np.array([factor for _, factor in names])
    alone, shared = np.array([_SPREAD.get(name, _FACTOR_SPREAD) for name in factors]).T
    return np.linalg.inv(np.diag(alone**2) + (factors[:, None] == factors) * shared**2)


def _solve(design: Any, target: Any, counts: Any, prior: Any, names: list[tuple[str, str]]) -> Any:
    precision = _precision(names)
    size, peculiar = len(prior), design.shape[1] - len(prior)
    # Steps in units of each weight's curvature make the search many times shorter.
    curvature = design.multiply(design).T @ (counts * (0.02 + 0.2 * target))
    unit = 1 / np.sqrt(curvature + np.r_[precision.diagonal(), np.ones(peculiar)])
    start, transposed = np.r_[prior, np.zeros(peculiar)], design.T.tocsr()

    def loss(steps: Any) -> tuple[float, Any]:
        shift = steps * unit
        odds = design @ (start + shift) - HIGH
        pull = np.r_[precision @ shift[:size], shift[size:] / 9]
        misfit = counts @ (np.logaddexp(0, odds) - target * odds)
        slope = transposed @ (counts * (special.expit(odds) - target))
        return misfit + shift @ pull / 2, (slope + pull) * unit

    zero = -start / unit
    signed = np.r_[[factor != "base" for _, factor in names], np.zeros(peculiar, bool)]
    lowest = np.where(signed & (start > 0), zero, -np.inf)
    bounds = np.column_stack([lowest, np.where(signed & (start < 0), zero, np.inf)])
    best: Any = optimize.minimize(
        loss,
        np.zeros(len(start)),
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"ftol": 1e-7},
    )
    return (start + best.x * unit)[:size]
