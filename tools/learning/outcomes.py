"""What was known of a row's neighbours when the row was to be judged.

A scored row sees the outcomes known before it, and those end some time earlier. So each training
row is given one of those same delays; or else the trees would lean on news that scored rows lack.
With no dates, each row sees the outcomes in the four fifths of the book that it is not in.
"""

from dataclasses import dataclass

import numpy as np

from ..network.keys import Key
from ..profiles.columns import Flags, Floats, Integers

FOLDS = 5
LATEST = 3


@dataclass(frozen=True)
class KnownOutcomes:
    """For each row asked about, the outcomes that it may see among rows that share a key."""

    known: Integers
    frauds: Integers
    timing: list[Floats]  # frauds among the latest few, and time since the latest and first fraud


class Outcomes:
    def __init__(self, labels: Floats, times: Floats | None) -> None:
        self.times = times
        self.fraud: Flags = labels == 1
        unknown = np.isnan(labels)
        known = np.flatnonzero(~unknown)
        random = np.random.default_rng(0)
        if times is None:
            self._place = self._cut = random.integers(FOLDS, size=len(labels))
            self.known = known[np.argsort(self._place[known], kind="stable")]
            return
        self.known = known[np.argsort(times[known], kind="stable")]
        marks = times[self.known]
        self._place = self._cut = np.searchsorted(marks, times)  # outcomes strictly before
        latest = np.append(-np.inf, marks)[self._place[unknown]]
        # Gaps that labelled rows also have between them are no delay.
        pause = np.median(np.diff(np.unique(marks))) if np.ptp(marks) else 0
        delays = np.maximum(times[unknown] - latest - pause, 0)
        delays = np.where(np.isfinite(delays), np.minimum(delays, np.ptp(marks) / 2), np.inf)
        self._cut = self._place.copy()
        self._cut[known] = np.searchsorted(marks, times[known] - random.choice(delays, len(known)))

    def among(self, key: Key, rows: Integers) -> KnownOutcomes:
        known = self.known[key.codes[self.known] >= 0]
        known = known[np.argsort(key.codes[known], kind="stable")]
        width = len(self.known) + FOLDS + 1
        sorted_by = key.codes[known].astype(np.int64) * width + self._place[known]
        group = key.codes[rows].astype(np.int64)
        bounds = np.append(0, np.bincount(key.codes[known], minlength=len(key.sizes)).cumsum())
        start, stop = bounds[np.maximum(group, 0)], bounds[group + 1]
        start = np.minimum(start, stop)
        cut = np.searchsorted(sorted_by, group * width + self._cut[rows])
        running = np.append(0, self.fraud[known].cumsum())
        seen, frauds = cut - start, running[cut] - running[start]
        if self.times is None:
            resume = np.searchsorted(sorted_by, group * width + self._cut[rows] + 1)
            return KnownOutcomes(seen + stop - resume, frauds + running[stop] - running[resume], [])
        fraud_times = np.append(self.times[known[self.fraud[known]]], np.nan)
        now = np.where(frauds > 0, self.times[rows], np.nan)
        timing = [
            running[cut] - running[np.maximum(cut - LATEST, start)],
            now - fraud_times[running[cut] - 1],
            now - fraud_times[running[start]],
        ]
        return KnownOutcomes(seen, frauds, timing)
