"""One score for every row: the detector's, lifted where the row stands clear of all the rest."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...ledger import Book
from ..contract import NotApplicable
from ..profiles.columns import ColumnProfile, Floats, Integers, row_ids
from ..profiles.giveaways import usable_columns
from .blend import Detector, batches, detect, whitening
from .deviations import Deviations
from .features import Matrix, features_of
from .pairs import odd_pairs
from .relations import isolation

STANDS_CLEAR = 1.0  # the score from which a row is a finding
FEWEST_ROWS = 20
CLOSELY_SCORED = 10_000  # of a larger table, the rows that a cheap screen passes to the detector
MOST_ISOLATED = 100  # of the strangest rows, that are tested for having no neighbours
FALSE_ALARMS = 0.01  # expected in a whole table of well-behaved numbers

Way = Literal["alone", "beside others", "for its kind", "pair", "isolated"]
WAYS: tuple[Way, ...] = ("alone", "beside others", "for its kind", "pair")


@dataclass(frozen=True)
class Oddity:
    way: Way
    columns: tuple[ColumnProfile, ...]  # the odd one, then any that make it odd
    excess: float  # from 1, the row stands clear in this way


class Strangeness:
    """`scores` are in the order of `row_ids`: under 1 for rows within the table's own range."""

    def __init__(
        self, book: Book, columns: list[ColumnProfile], detector: Detector = "blend"
    ) -> None:
        if book.size < FEWEST_ROWS:
            raise NotApplicable(f"needs at least {FEWEST_ROWS} rows")
        self.features = features = features_of(book, columns)
        if not features.number_columns and len(features.category_columns) < 2:
            raise NotApplicable("needs a column of numbers, or two of categories")
        self.row_ids = row_ids(book)
        self._deviations = Deviations(features) if features.number_columns else None
        self._pairs = odd_pairs(features)
        self._matrix = Matrix(features)
        each = max(1000, 500_000 // len(features.columns))
        self._sizes = np.empty((book.size, len(WAYS)), np.float32)
        for rows in batches(book.size, each):
            self._sizes[rows] = self._measure(rows)[0]
        self._bars = self._set_bars()
        self.excess = (self._sizes / self._bars).max(axis=1)
        raw = self._detect(detector, each)
        self._voids = self._isolated(np.argsort(-raw, kind="stable")[:MOST_ISOLATED])
        for row, void in self._voids.items():
            self.excess[row] = void.excess
        self.scores: Floats = np.interp(raw, [raw.min(), raw.max() + 1e-12], [0, 0.999])
        self.scores.round(9, out=self.scores)  # sums in parallel differ in their last digits
        self.scores[self.excess >= 1] += STANDS_CLEAR

    def oddities(self, rows: Integers) -> list[list[Oddity]]:
        """For each row, the ways in which it stands clear, or else the way it comes nearest to."""
        sizes, blamed = self._measure(rows)
        columns, result = self.features.columns, list[list[Oddity]]()
        for excess, places in zip(sizes / self._bars, blamed, strict=True):
            ways = np.flatnonzero(excess >= 1) if excess.max() >= 1 else [excess.argmax()]
            result.append(
                [
                    Oddity(WAYS[w], tuple(columns[c] for c in places[w] if c >= 0), excess[w])
                    for w in ways
                    if excess[w] > 0
                ]
            )
        return [
            [self._voids[row]] if row in self._voids else found
            for row, found in zip(rows.tolist(), result, strict=True)
        ]

    def _isolated(self, rows: Integers) -> dict[int, Oddity]:
        columns, deviations = self.features.number_columns, self._deviations
        smooth = [place for place, column in enumerate(columns) if column.distinct >= FEWEST_ROWS]
        if deviations is None or len(smooth) < 2:
            return {}
        sample, alone = deviations.alone(self.features.sample), deviations.alone(rows)
        smooth = [place for place in smooth if np.isnan(sample[:, place]).mean() < 0.1]
        excess, blamed = isolation(alone[:, smooth], sample[:, smooth])
        whole = ~np.isnan(alone[:, smooth]).any(axis=1)
        return {
            int(rows[i]): Oddity(
                "isolated", tuple(columns[smooth[c]] for c in blamed[i, :3]), excess[i]
            )
            for i in np.flatnonzero((excess >= 1) & whole & (self.excess[rows] < 1))
        }

    def _measure(self, rows: Integers) -> tuple[Floats, Integers]:
        """Rows by ways: the largest deviation, and the places of the two columns behind it."""
        sizes = np.zeros((len(rows), len(WAYS)), np.float32)
        blamed = np.full((len(rows), len(WAYS), 2), -1, np.int16)
        first_category = len(self.features.number_columns)

        def keep(way: Way, deviations: Floats, partners: Integers, offset: int = 0) -> None:
            size, place = np.nan_to_num(np.abs(deviations)), WAYS.index(way)
            worst = size.argmax(axis=1)
            size = size[np.arange(len(rows)), worst]
            worse = size > sizes[:, place]
            sizes[worse, place] = size[worse]
            blamed[worse, place] = np.column_stack([worst + offset, partners[worst]])[worse]

        if deviations := self._deviations:
            alone = deviations.alone(rows)
            unexplained = np.abs(alone)
            for category in range(len(self.features.categories)):
                for_kind, norms = deviations.for_kind(alone, rows, category)
                keep("for its kind", for_kind, np.full(first_category, first_category + category))
                unexplained[(np.abs(for_kind) < 4) & (norms * alone > alone**2 / 2)] = 0
            keep("alone", unexplained, np.full(first_category, -1))
            if first_category > 1:
                beside = deviations.relations(self.features.numbers[rows], alone)
                beside[(unexplained == 0) & (alone != 0)] = 0
                keep("beside others", beside, deviations.relations.partners)
        kinds = self.features.categories
        for pair in self._pairs:
            oddness = pair.oddness[kinds[pair.first][rows], kinds[pair.second][rows]]
            partner = np.array([first_category + pair.second])
            keep("pair", np.log1p(oddness)[:, None], partner, first_category + pair.first)
        return sizes, blamed

    def _set_bars(self) -> Floats:
        """Beyond what chance gives in so many cells, and past a gap: a long tail is no finding."""
        rows, columns = len(self._sizes), len(self.features.columns)
        fence = np.sqrt(2 * np.log(rows * columns / FALSE_ALARMS)) * (1 + 1.5 / np.sqrt(rows))
        bars = [_past_a_gap(self._sizes[:, way], fence) for way in range(len(WAYS) - 1)]
        return np.array([*bars, 1.0], np.float32)

    def matrix(self, rows: Integers) -> Floats:
        """The rows as a detector sees them. What a distance cannot see is two more columns."""
        for_kind, pair = self._sizes[rows, 2], self._sizes[rows, 3]
        extra = [np.maximum(for_kind - 3, 0), 3 * pair] if self.features.categories else []
        return np.column_stack([self._matrix(rows), *extra])

    def _detect(self, detector: Detector, each: int) -> Floats:
        size, typical = len(self.row_ids), self.matrix(self.features.sample)
        if size <= CLOSELY_SCORED:
            return detect(detector, typical, typical)
        white, centre = whitening(typical, ridge=0.1), np.median(typical, axis=0)
        screen = np.concatenate(
            [
                np.linalg.norm((self.matrix(rows) - centre) @ white, axis=1)
                for rows in batches(size, each)
            ]
        )
        screen[self.excess >= 1] += screen.max()
        order = np.argsort(-screen, kind="stable")
        close = order[:CLOSELY_SCORED]
        scores = detect(detector, self.matrix(close), typical)
        screen += scores.min() - screen[order[CLOSELY_SCORED]] - 1e-3
        screen[close] = scores
        return screen


def _past_a_gap(sizes: Floats, fence: float) -> float:
    tail = np.sort(sizes[sizes > fence / 1.25])
    most = max(3, len(sizes) // 20)  # any more are a second population, not exceptions
    bar = fence
    for place, size in enumerate(tail):
        if size >= bar and len(tail) - place <= most:
            break
        bar = max(bar, min(1.25 * size, 3 * fence), size * 1.001)
    return float(bar)


def outlier_scores(book: Book, detector: Detector = "blend") -> Floats:
    """A score for every row, in order of `row_id`. From `STANDS_CLEAR` the row is a finding."""
    return Strangeness(book, usable_columns(book), detector).scores
