"""Scales that place values along a chart's edge, from 0 to 100 per cent, with round ticks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

MOST_TICKS = 6


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    bend: Callable[[float], float] = float

    def at(self, value: float) -> float:
        low, high = self.bend(self.low), self.bend(self.high)
        return round(100 * (self.bend(value) - low) / (high - low), 2) if high > low else 50


def linear(values: Sequence[float]) -> Axis:
    """Always includes zero, so that heights compare honestly."""
    low, high = min([0, *values]), max([0, *values])
    rough = ((high - low) or 1) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size >= rough)
    first, last = math.ceil(low / step), math.ceil((high if high > low else 1) / step)
    ticks = [(n * step, compact(n * step)) for n in range(first, last + 1)]
    return Axis(low * 1.08, max(last * step, high), ticks)


def logarithmic(values: Sequence[float]) -> Axis:
    """Powers of ten on both sides of zero."""

    def powers(extreme: float) -> list[float]:
        top = max(math.ceil(math.log10(extreme)), 1) if extreme > 0 else 0
        return [10.0**power for power in range(top, 0, -1)][:: top // 5 + 1]

    marks = sorted([0.0, *powers(max(values)), *(-power for power in powers(-min(values)))])
    ticks = [(mark, compact(mark)) for mark in marks]
    return Axis(marks[0], marks[-1], ticks, math.asinh)


def around(values: Sequence[float]) -> Axis:
    """For a map, whose coordinates mean nothing."""
    margin = (max(values) - min(values)) * 0.08
    return Axis(min(values) - margin, max(values) + margin)


def calendar(days: Sequence[float]) -> Axis:
    """`days` are ordinals."""
    margin = max((max(days) - min(days)) * 0.03, 1)
    low, high = min(days) - margin, max(days) + margin
    first, last = (
        date.fromordinal(min(max(day, 1), date.max.toordinal()))
        for day in (math.ceil(low), math.floor(high))
    )
    if high - low < 75:
        step = math.ceil((high - low) / MOST_TICKS)
        marks = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1, step))
        return Axis(low, high, [(day.toordinal(), f"{day.day} {day:%b %y}") for day in marks])
    months = range(first.year * 12 + first.month, last.year * 12 + last.month)
    rough = len(months) / MOST_TICKS
    step = next((size for size in (1, 2, 3, 6) if size >= rough), 12 * math.ceil(rough / 12))
    marks = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    form = "%b %Y" if step < 12 else "%Y"
    return Axis(low, high, [(day.toordinal(), day.strftime(form)) for day in marks])


def compact(value: float) -> str:
    """Such as `2.5k`."""
    for size, suffix in ((1e12, "tn"), (1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:.3g}"
