"""Tables of numbers whose outliers are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....tools.profiles.columns import Flags, Floats
from ...harness import EvalError


@dataclass(frozen=True)
class Labelled:
    name: str
    values: Floats
    odd: Flags

    def sample(self, rows: int, seed: int, columns: int | None = None) -> "Labelled":
        """Shuffled, with the whole table's share of outliers, and at least one."""
        random, rows = np.random.default_rng(seed), min(rows, len(self.odd))
        outliers = max(1, round(rows * self.odd.mean()))
        drawn = [
            random.choice(np.flatnonzero(self.odd == is_odd), number, replace=False)
            for is_odd, number in ((True, outliers), (False, rows - outliers))
        ]
        chosen = random.permutation(np.concatenate(drawn))
        return Labelled(self.name, self.values[chosen, :columns], self.odd[chosen])


def odds_sets(data: Path) -> list[Labelled]:
    paths = sorted(data.rglob("*.mat")) if data.is_dir() else [data]
    if not paths:
        raise EvalError(f"{data} holds no .mat files; give the folder of ODDS sets")
    return [_load(path) for path in paths]


def _load(path: Path) -> Labelled:
    from scipy.io import loadmat

    try:
        arrays = loadmat(path)
        table = Labelled(path.stem, arrays["X"].astype(float), arrays["y"].ravel() == 1)
    except Exception as error:  # scipy raises many kinds
        raise EvalError(f"{path} is not a MATLAB 5 file with arrays X and y: {error}") from None
    if len(table.odd) != len(table.values) or table.odd.all() or not table.odd.any():
        raise EvalError(f"{path} needs a y for each row of X: 1 for outliers, 0 for the rest")
    return table


def generated_sets(rows: int) -> list[Labelled]:
    """Outliers by one extreme value, by a small shift in every column, and between clusters."""
    random = np.random.default_rng(0)
    odd = np.arange(rows) < rows // 25
    extreme = random.gamma(4, size=(rows, 6))
    extreme[odd, random.integers(6, size=odd.sum())] += 12
    shifted = random.normal(size=(rows, 10))
    shifted[odd] += random.choice([-1.5, 1.5], (odd.sum(), 10))
    centres = random.normal(0, 4, (3, 5))
    clustered = centres[random.integers(3, size=rows)] + random.normal(size=(rows, 5))
    clustered[odd] = random.uniform(centres.min(axis=0), centres.max(axis=0), (odd.sum(), 5))
    tables = {"extreme": extreme, "shifted": shifted, "clustered": clustered}
    return [Labelled(name, values, odd) for name, values in tables.items()]


def combinations_only(rows: int, seed: int) -> Labelled:
    """Each outlier's values are those of different ordinary rows, so no column shows it."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 2)) @ random.normal(size=(2, 8))
    values += random.normal(0, 0.15, values.shape)
    odd = random.permutation(rows) < rows // 20
    donors = random.choice(np.flatnonzero(~odd), (odd.sum(), values.shape[1]))
    values[odd] = values[donors, np.arange(values.shape[1])]
    return Labelled("combinations", values, odd)
