"""Exhibits as inline SVG.

Positions are percentages and text is real text, so a chart keeps its type size at any width and
the browser's own fonts draw every script.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from markupsafe import Markup, escape

from ...findings import Bars, Exhibit, Links, Point, Points, Series
from ..wording.text import clip, display, one_line
from . import axes
from .axes import Axis

MOST_POINTS = 400
MOST_MARKS = 60
MOST_TOOLTIPS = 40
MOST_LABELS = 4
GROUP_LOOKS = {
    "known fraud": "fraud",
    "known honest": "honest",
    "outcome unknown": "unknown",
    "employee": "fraud",
    "shared detail": "unknown",
}
SQUASHED = 0.02  # marked amounts below this share of the axis would lie on its floor

Key = tuple[str, str]  # a legend's entry: the class of its swatch, and its text
Drawing = tuple[list[str], list[Key], str]  # shapes, legend, and a remark for the caption


def chart(exhibit: Exhibit) -> Markup:
    match exhibit:
        case Series():
            shapes, legend, remark = _series(exhibit)
        case Points():
            shapes, legend, remark = _map(exhibit)
        case Links():
            shapes, legend, remark = _graph(exhibit)
        case Bars():
            shapes, legend, remark = _bars(exhibit)
    title = _text(exhibit.title, 160)
    keys = "".join(f'<span><i class="{look}"></i>{_text(name)}</span> ' for look, name in legend)
    return Markup(
        f'<figure class="chart {exhibit.kind}"><figcaption>{title}</figcaption>'
        f'<div class="plot"><svg role="img" aria-label="{title}">{"".join(shapes)}</svg></div>'
        f'<p class="legend">{keys}{_text(f"{exhibit.note} {remark}", 600)}</p></figure>'
    )


def _series(series: Series) -> Drawing:
    points = _drawable(series.points)
    if not points:
        return [], [], ""
    heights = [point.y for point in points] + series.limits
    marked = [abs(point.y) for point in points if point.marked]
    squashed = bool(marked) and 0 < max(marked) < SQUASHED * (max(heights) - min([0, *heights]))
    up = axes.logarithmic(heights) if squashed else axes.linear(heights)
    dated = isinstance(points[0].x, date)
    across = (axes.calendar if dated else axes.linear)([_x(point) for point in points])
    ticks = [_tick(across.at(at), name, n % 2 == 1) for n, (at, name) in enumerate(across.ticks)]
    limits = [_stretched("expected", f"M0 {100 - up.at(limit):g}h100") for limit in series.limits]
    shapes = [*_grid(up), *ticks, *limits, *_scatter(points, across, up, tooltips=False)]
    legend = _marked_legend(points)
    if limits:
        legend.append(("expected", "Limit"))
    return shapes, legend, "The scale is logarithmic." if squashed else ""


def _map(points_map: Points) -> Drawing:
    points = _drawable(points_map.points)
    if not points:
        return [], [], ""
    across, up = _frame(points)
    return _scatter(points, across, up, tooltips=True), _marked_legend(points), ""


def _graph(links: Links) -> Drawing:
    nodes = links.nodes[:MOST_POINTS]
    if not nodes:
        return [], [], ""
    across, up = _frame(nodes)
    places = [_place(node, across, up) for node in nodes]
    lines = "".join(
        f"M{places[one][0]:g} {places[one][1]:g}L{places[other][0]:g} {places[other][1]:g}"
        for one, other in links.edges[: 2 * MOST_POINTS]
        if max(one, other) < len(nodes)
    )
    groups = list(dict.fromkeys(node.group for node in nodes if not node.marked))
    looks = {group: GROUP_LOOKS.get(group, "other") for group in groups}
    shapes = [_stretched("edge", lines)]
    for node, (x, y) in sorted(zip(nodes, places, strict=True), key=lambda pair: pair[0].marked):
        look = "mark" if node.marked else looks[node.group]
        shapes.append(_dot(x, y, look, node.label))
    degrees = [0] * len(links.nodes)
    for end in (end for edge in links.edges for end in edge):
        degrees[end] += 1
    order = sorted(range(len(nodes)), key=lambda at: (not nodes[at].marked, -degrees[at]))
    named = [nodes[at] for at in order if nodes[at].label != nodes[at].group]
    shapes += _labels(named, across, up, 2 * MOST_LABELS)
    legend = [("mark", "This finding"), *((looks[group], group) for group in groups if group)]
    return shapes, legend, ""


def _bars(bars: Bars) -> Drawing:
    if not bars.values:
        return [], [], ""
    up = axes.linear([*bars.values, *bars.expected])
    shares = bool(bars.expected) and up.high <= 1
    if shares:
        up = replace(up, ticks=[(at, f"{100 * at:.3g}%") for at, _ in up.ticks])
    slot = 100 / len(bars.values)
    crowding = len(bars.labels) * (max(map(len, bars.labels), default=0) + 3) / 64
    every = next((n for n in (1, 2, 3, 6, 10) if n >= crowding), math.ceil(crowding))
    shapes = _grid(up)
    for n, (name, value) in enumerate(zip(bars.labels, bars.values, strict=False)):
        top, bottom = sorted([100 - up.at(value), 100 - up.at(0)])
        told = f"{value:.1%}" if shares else display(value)
        width = min(slot * 0.72, 12)
        shapes.append(
            f'<rect x="{(n + 0.5) * slot - width / 2:.2f}%" y="{top:.2f}%" width="{width:.2f}%" '
            f'height="{bottom - top:.2f}%"><title>{_text(name)}: {told}</title></rect>'
        )
        if n % every == 0:
            spare = len(name) > 2 and n // every % 2 == 1
            shapes.append(_tick((n + 0.5) * slot, name, spare))
    if not bars.expected:
        return shapes, [], ""
    curve = "L".join(
        f"{(n + 0.5) * slot:.2f} {100 - up.at(value):.2f}" for n, value in enumerate(bars.expected)
    )
    legend = [("bar", "This book"), ("expected", "Expected")]
    return [*shapes, _stretched("expected", f"M{curve}")], legend, ""


def _drawable(points: Sequence[Point]) -> list[Point]:
    """Marked points first. Neither kind may swell the page."""
    finite = [point for point in points if math.isfinite(point.y + _x(point))]
    others = [point for point in finite if not point.marked]
    marked = [point for point in finite if point.marked][:MOST_MARKS]
    return marked + others[:: math.ceil(len(others) / MOST_POINTS) or 1]


def _scatter(points: Sequence[Point], across: Axis, up: Axis, tooltips: bool) -> list[str]:
    marked = [point for point in points if point.marked]
    others = [point for point in points if not point.marked]
    told = [point for point in others if point.label][:MOST_TOOLTIPS] if tooltips else []
    places = (_place(point, across, up) for point in others)
    return [
        _stretched("dots", "".join(dict.fromkeys(f"M{x:g} {y:g}h0" for x, y in places))),
        *(_dot(*_place(point, across, up), "tip", point.label) for point in told),
        *(_dot(*_place(point, across, up), "mark", point.label) for point in marked),
        *_labels(marked + told, across, up, MOST_LABELS * (2 if told else 1)),
    ]


def _labels(points: Sequence[Point], across: Axis, up: Axis, most: int) -> list[str]:
    """Label the first points whose labels would not collide. Points on one spot are counted."""
    places = [_place(point, across, up) for point in points]
    taken: list[tuple[float, float, float]] = []
    shapes: list[str] = []
    for point, (x, y) in zip(points, places, strict=True):
        if len(taken) == most:
            break
        name = clip(one_line(point.label), 30)
        same = sum(p.marked and (p.x, p.y) == (point.x, point.y) for p in points[:MOST_MARKS])
        name += f" ({same} rows)" if point.marked and same > 1 else ""
        width = 3 + 1.3 * len(name)
        left = x - width if x > 55 else x
        if not name or any(left < b and a < left + width and abs(y - c) < 9 for a, b, c in taken):
            continue
        taken.append((left, left + width, y))
        side = 'dx="-9" text-anchor="end"' if x > 55 else 'dx="9"'
        look = "name marked" if point.marked else "name"
        shapes.append(
            f'<text class="{look}" x="{x:g}%" y="{y:g}%" dy="-5" {side}>{escape(name)}</text>'
        )
    return shapes


def _marked_legend(points: Sequence[Point]) -> list[Key]:
    keys = {True: ("mark", "This finding"), False: ("other", "Other rows")}
    return list(dict.fromkeys(keys[point.marked] for point in points))


def _frame(points: Sequence[Point]) -> tuple[Axis, Axis]:
    return axes.around([_x(point) for point in points]), axes.around([point.y for point in points])


def _x(point: Point) -> float:
    return point.x.toordinal() if isinstance(point.x, date) else point.x


def _place(point: Point, across: Axis, up: Axis) -> tuple[float, float]:
    return round(across.at(_x(point)), 1), round(100 - up.at(point.y), 1)


def _grid(up: Axis) -> list[str]:
    return [
        f'<line class="{"rule" if value else "zero"}" x2="100%" y1="{y}" y2="{y}"/>'
        f'<text x="-8" y="{y}" dy="4" text-anchor="end">{name}</text>'
        for value, name in up.ticks
        for y in [f"{100 - up.at(value):g}%"]
    ]


def _tick(x: float, name: str, spare: bool) -> str:
    """A spare tick is dropped on a narrow screen."""
    look = "tick spare" if spare else "tick"
    return f'<text class="{look}" x="{x:.1f}%" y="100%" dy="18">{_text(name, 24)}</text>'


def _dot(x: float, y: float, look: str, tip: str) -> str:
    title = f"<title>{_text(tip)}</title>" if tip else ""
    return f'<circle class="{look}" cx="{x:g}%" cy="{y:g}%" r="5">{title}</circle>'


def _stretched(look: str, path: str) -> str:
    """A path cannot take percentages, so it gets a box of 100 by 100 that fills the plot."""
    box = 'viewBox="0 0 100 100" preserveAspectRatio="none"'
    return f'<svg {box}><path class="{look}" d="{path}"/></svg>'


def _text(text: str, length: int = 60) -> str:
    return str(escape(clip(one_line(text), length)))
