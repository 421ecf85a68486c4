"""The forest plot of subgroups."""

from collections.abc import Sequence

from matplotlib.patches import Rectangle
from matplotlib.transforms import blended_transform_factory

from evalcore.analyses.subgroups.report.subgroup_results import SubgroupResults, shown_metrics
from evalcore.document import canvas
from evalcore.document.canvas import LINE, Plot
from evalcore.outcomes.binary.report.axes import look_of
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.outcomes.binary.report.forest import MOST_HEIGHT, frame, label_row, whiskers
from evalcore.results.records import Record

_MOST_LABEL = 1.9
#: Inches between the lines of two classifiers in one row.
_DODGE = 0.1

#: A label, the column and level if it is a subgroup, and whether it has figures or is a heading.
Row = tuple[str, str | None, str | None, bool]


def forest_plots(binary: BinaryResults, excerpt: SubgroupResults) -> list[Plot]:
    if not excerpt.groups:
        return []
    names = excerpt.classifiers[:12]
    rows: list[Row] = [("All cases", None, None, True)]
    for group, levels in excerpt.groups.items():
        rows += [(group, group, None, False), *((level, group, level, True) for level in levels)]
    step = max(0.3, _DODGE * len(names) + 0.12)
    return [
        _subgroup_panel(binary, names, rows, part, step)
        for part in canvas.chunks(rows, int(MOST_HEIGHT / step))
    ]


def _figures(
    binary: BinaryResults, name: str, metric: str, rows: Sequence[Row]
) -> list[tuple[int, Record]]:
    """The records of the rows that have one, at the classifier's first threshold."""
    thresholds: Sequence[float | None] = [None] if metric == "auc" else binary.thresholds(name)[:1]
    return [
        (position, binary.get(name, metric, threshold, (group, level)))
        for threshold in thresholds
        for position, (_, group, level, has_figures) in enumerate(rows)
        if has_figures
    ]


def _subgroup_panel(
    binary: BinaryResults, names: list[str], rows: list[Row], part: Sequence[Row], step: float
) -> Plot:
    metrics = shown_metrics(any(map(binary.thresholds, names)))
    left = min(_MOST_LABEL, 0.4 + 1.1 * max(canvas.inches(row[0]) for row in rows))
    columns = min(len(names), 3)
    below = 0.56 + LINE * -(-len(names) // columns)
    figure, grid = canvas.sheet(
        "full", step * len(part), left=left, bottom=below, columns=len(metrics)
    )
    looks = {name: look_of(binary.result, name) for name in names}
    for axes, metric in zip(grid, metrics, strict=True):
        everything = [r for name in names for _, r in _figures(binary, name, metric, rows)]
        if metric == "auc":
            frame(axes, len(part), "AUC", everything)
        else:
            frame(
                axes,
                len(part),
                binary.result.said(f"{metric.capitalize()} (%)"),
                everything,
                scale=100,
            )
        for number, name in enumerate(names):
            offset = (number - (len(names) - 1) / 2) * _DODGE / step
            placed = [(row + offset, r) for row, r in _figures(binary, name, metric, part)]
            whiskers(axes, placed, looks[name])
    for position, (text, _, level, has_figures) in enumerate(part):
        indent = 0.12 * (level is not None)
        fitted = canvas.fitted(text, (left - 0.12 - indent) / (1 if level else 1.1), lines=2)
        label_row(grid[0], position, fitted, indent=indent, bold=level is None)
        if has_figures and len(names) > 1:
            across = blended_transform_factory(figure.transFigure, grid[0].transData)
            stripe = Rectangle((0, position - 0.46), 1, 0.92, transform=across, zorder=-1)
            figure.add_artist(stripe).set(facecolor="#f2f5f8", linewidth=0)
    keys = [(name, look | {"linestyle": "solid", "linewidth": 1.2}) for name, look in looks.items()]
    canvas.legend(figure, keys, 0.02, columns)
    return canvas.panel(figure, "full", "Estimates in each subgroup with their intervals.")
