"""A suite's scores as `summary.json`, a readable report and plots."""

import json
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ..findings import Table
from .harness import Plot, Record, Scores
from .stats import Estimate


def with_costs(scores: Scores, records: list[Record]) -> Scores:
    """Add what every suite reports: cases, missing answers, time and tokens."""
    metrics = dict(scores.metrics)
    for arm in dict.fromkeys(record.arm for record in records):
        own = [record for record in records if record.arm == arm]
        metrics[arm] = metrics.get(arm, {}) | {
            "cases": Estimate(len(own)),
            "missing_answers": Estimate(sum(record.value is None for record in own)),
            "seconds_per_case": Estimate(fmean(record.seconds for record in own)),
            "tokens_per_case": Estimate(fmean(record.tokens for record in own)),
        }
    missing = Counter((r.arm, r.error[:200]) for r in records if r.value is None)
    causes = Table(
        title="Missing answers",
        columns=["arm", "cause", "cases"],
        rows=[[arm, cause, number] for (arm, cause), number in missing.most_common()],
    )
    tables = [*scores.tables, causes] if missing else scores.tables
    return replace(scores, metrics=metrics, tables=tables)


def merged(parts: dict[str, Scores]) -> Scores:
    """Several suites' metrics as one set, each named for its suite."""
    metrics: dict[str, dict[str, Estimate]] = {}
    for suite, scores in parts.items():
        for arm, own in scores.metrics.items():
            metrics.setdefault(arm, {}).update({f"{suite}_{k}": v for k, v in own.items()})
    headlines = [headline_table(scores, suite) for suite, scores in parts.items()]
    return Scores(metrics, headlines, notes=["Each suite's full report is in its own folder."])


def headline_table(scores: Scores, title: str) -> Table:
    """The two leading metrics, and the first of any arm that has neither."""
    shown = _metric_names(scores)[:2]
    shown += [next(iter(own)) for own in scores.metrics.values() if own.keys().isdisjoint(shown)]
    shown.append("missing_answers")
    return _metrics_table(scores, title, list(dict.fromkeys(shown)))


def write_results(name: str, scores: Scores, records: list[Record], folder: Path) -> None:
    model = next((record.model for record in records if record.model), None)
    judge = next((record.judge for record in records if record.judge), None)
    summary = {
        "suite": name,
        "model": model,
        "judge": judge,
        "arms": {
            arm: {metric: e.value for metric, e in own.items() if math.isfinite(e.value)}
            for arm, own in scores.metrics.items()
        },
        "intervals": {
            arm: {metric: [e.low, e.high] for metric, e in own.items() if e.low is not None}
            for arm, own in scores.metrics.items()
        },
    }
    (folder / "summary.json").write_text(json.dumps(summary, indent=2), encoding="utf-8")
    parts = [f"# Suite `{name}`", "Brackets hold 95% confidence intervals.", *scores.notes]
    models = {"Model": model, "Judge, whose grades are opinions": judge}
    parts += [f"{part}: {named}." for part, named in models.items() if named]
    tables, pictures = scores.tables, list[str]()
    if name != "offline":
        tables = [_metrics_table(scores, "Metrics", _metric_names(scores)), *tables]
        pictures = _save_plots(scores, folder)
    text = "\n\n".join([*parts, *map(markdown, tables), *pictures]) + "\n"
    (folder / "report.md").write_text(text, encoding="utf-8")


def markdown(table: Table) -> str:
    def line(cells: list[object]) -> str:
        texts = (" ".join(str(cell).split()) for cell in cells)
        return "| " + " | ".join(t.replace("|", "\\|").replace("<", "&lt;") for t in texts) + " |"

    head = [line(list(table.columns)), "|" + "---|" * len(table.columns)]
    return "\n".join([f"## {table.title}\n", *head, *map(line, table.rows)])


def _metric_names(scores: Scores) -> list[str]:
    ours_first = [scores.metrics.get("crossfoot", {}), *scores.metrics.values()]
    return list(dict.fromkeys(metric for own in ours_first for metric in own))


def _metrics_table(scores: Scores, title: str, names: list[str]) -> Table:
    return Table(
        title=title,
        columns=["arm", *names],
        rows=[[arm, *(str(own.get(n, "")) for n in names)] for arm, own in scores.metrics.items()],
    )


def _save_plots(scores: Scores, folder: Path) -> list[str]:
    headline = _metric_names(scores)[0]
    _save_bars({a: own[headline] for a, own in scores.metrics.items() if headline in own},
               headline, folder / "headline.png")  # fmt: skip
    for number, plot in enumerate(scores.plots, 1):
        _save_lines(plot, folder / f"plot-{number}.png")
    links = [f"![{plot.title}](plot-{number}.png)" for number, plot in enumerate(scores.plots, 1)]
    return [f"![{headline}](headline.png)", *links]


def _save_bars(estimates: dict[str, Estimate], metric: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 1 + 0.4 * len(estimates)), layout="constrained")
    axes = figure.subplots()
    colours = ["#1f5fa8" if arm == "crossfoot" else "#a9b4c0" for arm in estimates]
    axes.barh(list(estimates), [e.value for e in estimates.values()], color=colours)
    for place, estimate in enumerate(estimates.values()):
        if estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [place, place], color="black")
    axes.invert_yaxis()
    axes.set_xlabel(metric)
    figure.savefig(path)


def _save_lines(plot: Plot, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for label, (xs, ys) in plot.lines.items():
        axes.plot(xs, ys, plot.style, label=label)
    axes.set(title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label)
    axes.legend()
    figure.savefig(path)
