"""Forest plots of differences and of subgroups."""

from collections.abc import Sequence
from typing import Any

from matplotlib.patches import Rectangle
from matplotlib.transforms import blended_transform_factory

from evalcore.document import canvas
from evalcore.document.canvas import LINE, Plot
from evalcore.outcomes.binary.report.axes import look_of, round_ticks
from evalcore.results.queries import Record, Results

#: Inches of plot in one figure, which leaves room on a page for its legend and caption.
_MOST_HEIGHT = 6.4
_MOST_PAIRS = 66
_MOST_LABEL = 1.9
#: Inches between the lines of two classifiers in one row.
_DODGE = 0.1

#: A label, the column and level if it is a subgroup, and whether it has figures or is a heading.
Row = tuple[str, str | None, str | None, bool]


def _frame(
    axes: Any, rows: int, label: str, records: Sequence[Record], *include: float, scale: int = 1
) -> None:
    """The same scale for every part of a long plot, wide enough for all the limits."""
    values = [
        r[end] for r in records for end in ("estimate", "lower", "upper") if r[end] is not None
    ]
    low, high = min([*values, *include], default=0), max([*values, *include], default=1)
    margin = 0.06 * (high - low) or 0.05
    axes.set(xlim=(low - margin, high + margin), ylim=(rows - 0.5, -0.5), xlabel=label, yticks=[])
    narrow = axes.get_position().width < 0.4
    round_ticks(axes.xaxis, 4 if narrow else 7, scale)
    axes.patch.set_visible(False)
    axes.grid(color="#d9dde3")
    axes.spines["left"].set_visible(False)


def _whiskers(axes: Any, placed: Sequence[tuple[float, Record]], look: dict[str, Any]) -> None:
    ranges = [(y, r["lower"], r["upper"]) for y, r in placed if r["lower"] is not None]
    points = [(r["estimate"], y) for y, r in placed if r["estimate"] is not None]
    if ranges:
        axes.hlines(*zip(*ranges, strict=True), color=look["color"], linewidth=1.2, zorder=3)
    if points:
        axes.plot(*zip(*points, strict=True), **look | {"linestyle": ""}, zorder=4)


def _label(axes: Any, row: int, text: str, *, indent: float = 0, bold: bool = False) -> None:
    figure = axes.figure
    axes.annotate(
        text,
        ((0.02 + indent) / figure.get_figwidth(), row),
        xycoords=(figure.transFigure, "data"),
        va="center",
        fontweight="bold" if bold else "normal",
        annotation_clip=False,
    )


def differences(results: Results) -> list[Plot]:
    pairs = results.pairs[:_MOST_PAIRS]
    if all(pair["estimate"] is None for pair in pairs):
        return []
    widest = max(canvas.inches(f"{pair['classifier']} minus {pair['versus']}") for pair in pairs)
    panels, left, step = [], min(widest + 0.15, 2.6), 0.36
    for part in canvas.chunks(pairs, int(_MOST_HEIGHT / step)):
        figure, [axes] = canvas.sheet("full", step * len(part), left=left, bottom=0.46)
        _frame(axes, len(part), "Difference in AUC", pairs, 0)
        axes.axvline(0, color=canvas.INK, linewidth=0.8, zorder=2)
        _whiskers(axes, list(enumerate(part)), {"color": canvas.INK, "marker": "o"})
        for row, pair in enumerate(part):
            first, second = pair["classifier"], f"minus {pair['versus']}"
            text = f"{first} {second}"
            if canvas.fitted(text, left - 0.1) != text:
                text = "\n".join(canvas.fitted(line, left - 0.1) for line in (first, second))
            _label(axes, row, text)
        panels.append(canvas.panel(figure, "full", "Differences in AUC with their intervals."))
    return panels


def subgroups(results: Results) -> list[Plot]:
    excerpt = results.subgroups
    if not excerpt.groups:
        return []
    names = excerpt.classifiers[:12]
    rows: list[Row] = [("All cases", None, None, True)]
    for group, levels in excerpt.groups.items():
        rows += [(group, group, None, False), *((level, group, level, True) for level in levels)]
    step = max(0.3, _DODGE * len(names) + 0.12)
    return [
        _subgroup_panel(results, names, rows, part, step)
        for part in canvas.chunks(rows, int(_MOST_HEIGHT / step))
    ]


def _figures(
    results: Results, name: str, metric: str, rows: Sequence[Row]
) -> list[tuple[int, Record]]:
    """The records of the rows that have one, at the classifier's first threshold."""
    thresholds: Sequence[float | None] = [None] if metric == "auc" else results.thresholds(name)[:1]
    return [
        (position, results.get(name, metric, threshold, group, level))
        for threshold in thresholds
        for position, (_, group, level, has_figures) in enumerate(rows)
        if has_figures
    ]


def _subgroup_panel(
    results: Results, names: list[str], rows: list[Row], part: Sequence[Row], step: float
) -> Plot:
    metrics = ["auc"] + ["sensitivity", "specificity"] * any(map(results.thresholds, names))
    left = min(_MOST_LABEL, 0.4 + 1.1 * max(canvas.inches(row[0]) for row in rows))
    columns = min(len(names), 3)
    below = 0.56 + LINE * -(-len(names) // columns)
    figure, grid = canvas.sheet(
        "full", step * len(part), left=left, bottom=below, columns=len(metrics)
    )
    looks = {name: look_of(results, name) for name in names}
    for axes, metric in zip(grid, metrics, strict=True):
        everything = [r for name in names for _, r in _figures(results, name, metric, rows)]
        if metric == "auc":
            _frame(axes, len(part), "AUC", everything)
        else:
            _frame(
                axes, len(part), results.said(f"{metric.capitalize()} (%)"), everything, scale=100
            )
        for number, name in enumerate(names):
            offset = (number - (len(names) - 1) / 2) * _DODGE / step
            placed = [(row + offset, r) for row, r in _figures(results, name, metric, part)]
            _whiskers(axes, placed, looks[name])
    for position, (text, _, level, has_figures) in enumerate(part):
        indent = 0.12 * (level is not None)
        fitted = canvas.fitted(text, (left - 0.12 - indent) / (1 if level else 1.1), lines=2)
        _label(grid[0], position, fitted, indent=indent, bold=level is None)
        if has_figures and len(names) > 1:
            across = blended_transform_factory(figure.transFigure, grid[0].transData)
            stripe = Rectangle((0, position - 0.46), 1, 0.92, transform=across, zorder=-1)
            figure.add_artist(stripe).set(facecolor="#f2f5f8", linewidth=0)
    keys = [(name, look | {"linestyle": "solid", "linewidth": 1.2}) for name, look in looks.items()]
    canvas.legend(figure, keys, 0.02, columns)
    return canvas.panel(figure, "full", "Estimates in each subgroup with their intervals.")
