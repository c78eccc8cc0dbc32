"""Gradient-boosted trees on the known outcomes, with calibrated probabilities and their reasons."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from ...ledger import Book
from ..contract import NotApplicable
from ..network.clock import clock_of, is_counter
from ..network.keys import Key, key_of
from ..profiles.columns import (
    ColumnProfile,
    Flags,
    Floats,
    Integers,
    column_quantile,
    numbers,
    row_ids,
    spread_sample,
)
from ..profiles.giveaways import FEWEST_OF_EACH, usable_columns
from . import features
from .discovery import telling_keys
from .features import FeatureGroup
from .outcomes import Outcomes

MOST_OF_EACH = 50_000  # training rows with each outcome
MOST_CELLS = 120_000_000  # of features held at once
MOST_REASONS = 3
FEWEST_TO_CALIBRATE = 20  # held-out rows with each outcome


class RiskModel:
    """`probabilities` are for `rows`, the places in the book of the rows with no known outcome."""

    def __init__(self, book: Book) -> None:
        self.book, self.clock = book, clock_of(book)
        labels = numbers(book, "label::INT")
        self.rows: Integers = np.flatnonzero(np.isnan(labels))
        self.frauds, self.honest = int((labels == 1).sum()), int((labels == 0).sum())
        if not len(self.rows):
            raise NotApplicable("every row has a known outcome; leave it blank in those to rank")
        if min(self.frauds, self.honest) < FEWEST_OF_EACH:
            raise NotApplicable(
                f"needs {FEWEST_OF_EACH} rows known to be fraud and {FEWEST_OF_EACH} known not to "
                f"be, and has {self.frauds:,} and {self.honest:,}"
            )
        self.base_rate = self.frauds / (self.frauds + self.honest)
        outcomes = Outcomes(labels, self.clock.times if self.clock else None)
        training, weights = _training_rows(outcomes)
        columns = _informative(book)
        self.links, discovered = telling_keys(book, columns, outcomes, training)
        self.keys = self.links + discovered
        asked = np.concatenate([training, self.rows])
        self._evidence, matrix = _gather(
            _evidence(book, columns, self.links, discovered, outcomes, asked), len(training)
        )
        taught, self._scored = matrix[: len(training)], matrix[len(training) :]
        fraud = outcomes.fraud[training]
        self._usual = _typical(taught[~fraud])
        self._calibrate(taught, fraud, weights)
        self._trees = _fit(taught, fraud)
        self.probabilities: Floats = self._probability(self._odds(self._scored))

    @property
    def row_ids(self) -> Integers:
        return row_ids(self.book)[self.rows]

    def reasons(self, places: Integers) -> list[list[str]]:
        """For each place in `rows`, the points whose removal most lowers its probability."""
        if not len(places):
            return []
        matrix = self._scored[places]
        odds, drops = self._odds(matrix), list[Floats]()
        for _, part in self._evidence:
            without = matrix.copy()
            without[:, part] = self._usual[part]
            drops.append(odds - self._odds(without))
        keys = [point.key for point, _ in self._evidence]
        names = self.book.rows(self.row_ids[places].tolist(), ", ".join(k.text_sql for k in keys))
        reasons: list[list[str]] = []
        for values, drop, named in zip(matrix, np.array(drops).T, names, strict=True):
            order = np.argsort(-drop, kind="stable")[:MOST_REASONS]
            said: list[str] = []
            for place in order[drop[order] > max(drop.max() / 5, 0)]:
                point, part = self._evidence[place]
                said.append(point.words(point.key.label(named[place]), values[part]))
            reasons.append(list(dict.fromkeys(said)))
        return reasons

    def _odds(self, matrix: Floats) -> Floats:
        parts = np.array_split(matrix, -(-len(matrix) // 100_000))
        return np.concatenate([self._trees.decision_function(part) for part in parts])

    def _probability(self, odds: Floats) -> Floats:
        return 1 / (1 + np.exp(-(self._slope * odds + self._shift)))

    def _calibrate(self, taught: Floats, fraud: Flags, weights: Floats) -> None:
        """Fit on the earlier rows and see what the scores of the latest fifth turn out to mean."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import roc_auc_score

        self.held_out_auroc: float | None = None
        self._slope, self._shift = 1.0, float(np.log(weights[fraud][0] / weights[~fraud][0]))
        held = np.arange(len(fraud)) >= 0.8 * len(fraud)
        counts = [np.bincount(fraud[part], minlength=2).min() for part in (held, ~held)]
        if min(counts) < FEWEST_TO_CALIBRATE:
            # Too few to measure how overconfident the trees are, so lean on the base rate.
            self._slope = 0.7
            self._shift = 0.3 * np.log(self.frauds / self.honest) + 0.7 * self._shift
            return
        odds = _fit(taught[~held], fraud[~held]).decision_function(taught[held])
        line: Any = LogisticRegression().fit(odds[:, None], fraud[held], weights[held])
        self.held_out_auroc = float(roc_auc_score(fraud[held], odds))
        self._slope = max(float(line.coef_[0, 0]), 1e-3)
        self._shift = float(line.intercept_[0])


def risk_model(book: Book) -> RiskModel:
    return book.once("risk model", lambda: RiskModel(book))


def risk_scores(book: Book) -> Floats:
    """Each row's probability of fraud, in order of `row_id`. A known outcome is its own 0 or 1."""
    model, scores = risk_model(book), numbers(book, "label::INT")
    scores[model.rows] = model.probabilities
    return scores


def _training_rows(outcomes: Outcomes) -> tuple[Integers, Floats]:
    """Known rows, earliest first, and how many each stands for."""
    weights = np.zeros(len(outcomes.known))
    for outcome in (False, True):
        places = np.flatnonzero(outcomes.fraud[outcomes.known] == outcome)
        drawn = places[spread_sample(len(places), MOST_OF_EACH)]
        weights[drawn] = len(places) / len(drawn)
    return outcomes.known[weights > 0], weights[weights > 0]


def _informative(book: Book) -> list[ColumnProfile]:
    """Not those that only count time, nor those that are filled in once a row is inspected."""
    columns = [
        column
        for column in usable_columns(book)
        if column.kind in ("number", "category") and not is_counter(column)
    ]
    if not columns:
        return []
    counts = ", ".join(f"count({column.sql})" for column in columns)
    [filled] = book.query(f"SELECT {counts} FROM lines WHERE label IS NULL")
    return [column for column, count in zip(columns, filled, strict=True) if count]


def _evidence(
    book: Book,
    columns: list[ColumnProfile],
    links: list[Key],
    discovered: list[Key],
    outcomes: Outcomes,
    rows: Integers,
) -> Iterator[FeatureGroup]:
    """The most useful first, as a very large book has no room for all."""
    clock, keys = clock_of(book), links + discovered
    with_roles = [column for column in columns if column.role]
    yield from features.own_columns(book, with_roles, rows)
    for key in keys:
        yield features.earlier_outcomes(key, outcomes, clock, rows)
    yield from features.own_columns(book, [c for c in columns if not c.role], rows)
    if clock and clock.day_sql:
        yield features.time_of_day(clock, rows)
    for name, values in features.measures(book, columns).items():
        for key in links[:4]:
            yield features.beside_peers(key, name, values, rows)
    for key in keys:
        yield features.activity(key, clock, rows)
    for amount in (column for column in columns if column.role == "amount"):
        same = key_of(book, amount)
        for key in (same, *(link.joined(same) for link in links[:2])):
            yield features.activity(key, clock, rows)
    for key, other in permutations(links[:4], 2):
        if set(key.names).isdisjoint(other.names):
            yield features.spread(key, other, rows)


def _gather(
    points: Iterator[FeatureGroup], taught: int
) -> tuple[list[tuple[FeatureGroup, slice]], Floats]:
    """One matrix of all the features, and the columns that each point has in it."""
    placed: list[tuple[FeatureGroup, slice]] = []
    columns: list[Floats] = []
    for point in points:
        placed.append((point, slice(len(columns), len(columns) + len(point.values))))
        while point.values:  # moved, not copied
            values = np.clip(point.values.pop(0), -1e30, 1e30).astype(np.float32)
            if np.isnan(values[: int(0.8 * taught)]).all():
                values[0] = 0  # the trees cannot bin a column that is wholly blank
            columns.append(values)
        if len(columns) * len(columns[0]) > MOST_CELLS:
            break
    if not columns:
        raise NotApplicable("needs columns besides the outcome to learn from")
    matrix = np.empty((len(columns[0]), len(columns)), np.float32, order="F")
    for place in reversed(range(len(columns))):
        matrix[:, place] = columns.pop()
    return placed, matrix


def _typical(honest: Floats) -> Floats:
    """Each feature's median, or blank where most are blank."""
    sample = honest[spread_sample(len(honest), 5000)]
    return np.where(np.isnan(sample).mean(axis=0) < 0.5, column_quantile(sample, 0.5), np.nan)


def _fit(matrix: Floats, fraud: Flags) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    trees: Any = HistGradientBoostingClassifier  # whose inferred types refuse early_stopping=False
    return trees(
        learning_rate=0.06,
        max_iter=250,
        max_leaf_nodes=14,
        min_samples_leaf=int(np.clip(min(fraud.sum(), (~fraud).sum()) // 4, 2, 20)),
        l2_regularization=2.0,
        max_features=0.2,
        early_stopping=False,
        random_state=0,
    ).fit(matrix, fraud)
