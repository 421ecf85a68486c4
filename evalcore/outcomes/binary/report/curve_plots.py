"""ROC curves, precision-recall curves and scores by class."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.ticker import MaxNLocator

from evalcore.document import canvas, estimates
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.axes import (
    GUIDE,
    LEFT,
    MOST_CURVES,
    band,
    line_of,
    look_of,
    panel_size,
    roc_square,
    square,
    unit_square,
)
from evalcore.outcomes.binary.report.binary_results import BinaryResults


def _mark(axes: Any, binary: BinaryResults, name: str, x: str, y: str) -> None:
    """The operating points."""
    for threshold in binary.thresholds(name):
        across, up = (binary.get(name, metric, threshold).estimate for metric in (x, y))
        if across is not None and up is not None:
            across = 1 - across if x == "specificity" else across
            axes.plot(
                across, up, **look_of(binary.result, name), markersize=6.5, zorder=4, clip_on=False
            )


def _legend(figure: Any, binary: BinaryResults, names: Sequence[str]) -> None:
    """A key has a marker only if its curve has operating points."""
    keys = [
        (
            name,
            look_of(binary.result, name)
            if binary.thresholds(name)
            else line_of(binary.result, name),
        )
        for name in names
    ]
    canvas.legend(figure, keys, LEFT)


def roc(binary: BinaryResults, names: Sequence[str], size: str, *, titled: bool = False) -> Plot:
    """Several curves with a legend, or one with its band."""
    figure, axes = roc_square(
        binary.result, size, legend=0 if titled else len(names), title=names[0] if titled else None
    )
    for name in names:
        curves, line = binary.curves[name], line_of(binary.result, name)
        if len(names) == 1:
            band(axes, "fpr", curves["roc_band"], line["color"])
        axes.plot(curves["roc"]["fpr"], curves["roc"]["tpr"], **line, zorder=3)
        _mark(axes, binary, name, "specificity", "sensitivity")
    if not titled:
        _legend(figure, binary, names)
    areas = (f"{name}, AUC {estimates.value(binary.get(name, 'auc'))}" for name in names)
    return canvas.panel(figure, size, f"ROC curve of {'; '.join(areas)}.")


def precision_recall(
    binary: BinaryResults, names: Sequence[str], size: str, *, titled: bool = False
) -> Plot:
    figure, axes = square(
        size,
        "Recall (sensitivity)",
        "Precision (PPV)",
        legend=0 if titled else len(names),
        title=names[0] if titled else None,
    )
    unit_square(axes, size)
    for prevalence in sorted({binary.curves[name]["prevalence"] or 0 for name in names}):
        axes.plot([0, 1], [prevalence, prevalence], **GUIDE)
    for name in names:
        curve = binary.points(name, "precision_recall")
        if len(names) == 1:
            limits = binary.points(name, "precision_recall_band")
            band(axes, "recall", limits, look_of(binary.result, name)["color"])
        recall, precision = [0, *curve["recall"]], [curve["precision"][0], *curve["precision"]]
        axes.step(recall, precision, where="pre", **line_of(binary.result, name), zorder=3)
        _mark(axes, binary, name, "sensitivity", "ppv")
    if not titled:
        _legend(figure, binary, names)
    return canvas.panel(figure, size, f"Precision-recall curve of {'; '.join(names)}.")


def scores(binary: BinaryResults, name: str, size: str) -> Plot:
    """Positives above the axis and negatives below, so that neither hides the other."""
    scale = binary.design["classifiers"][name]["scale"].capitalize()
    figure, axes = square(size, scale, "Share of class (%)", title=name, height=1.6)
    histogram, colour = binary.points(name, "histogram"), look_of(binary.result, name)["color"]
    edges = histogram["edges"]
    tallest = max(histogram["positive"] + histogram["negative"])
    for part, side, fill in (("positive", 1, colour), ("negative", -1, "#b6bcc6")):
        heights = [side * share for share in histogram[part]]
        axes.stairs(heights, edges, fill=True, color=fill, linewidth=0, zorder=2)
        # The label goes on the side where this class has the lower bars.
        half = len(heights) // 2
        right = max(histogram[part][half:]) < max(histogram[part][: half or 1])
        axes.text(
            0.97 if right else 0.03,
            0.5 + side * 0.44,
            part.capitalize(),
            ha="right" if right else "left",
            va="center",
            transform=axes.transAxes,
        )
    axes.axhline(0, color=canvas.INK, linewidth=0.6, zorder=3)
    ratings = all(edge % 1 == 0.5 for edge in edges)
    for threshold in binary.thresholds(name):
        if ratings:  # between the bars that it parts, not through the middle of one
            higher = binary.design["classifiers"][name]["direction"] == "higher"
            threshold = math.ceil(threshold) - 0.5 if higher else math.floor(threshold) + 0.5
        if edges[0] <= threshold <= edges[-1]:
            axes.axvline(
                threshold, 0.12, 0.88, color=canvas.INK, linewidth=1, linestyle=(0, (2, 2))
            )
    axes.set(xlim=(edges[0], edges[-1]), ylim=(-1.35 * tallest, 1.35 * tallest))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], symmetric=True))
    axes.yaxis.set_major_formatter(
        lambda share, _: f"{abs(100 * share):.0f}" if abs(share) <= 1 else ""
    )
    axes.xaxis.set_major_locator(
        MaxNLocator(3 if size == "third" else 5, steps=[1, 2, 5, 10], integer=ratings)
    )
    axes.grid(False)
    return canvas.panel(figure, size, f"Histogram of the scores of {name} in each class.")


def curve_plots(binary: BinaryResults) -> dict[str, list[Plot]]:
    names = list(binary.curves)
    size = panel_size(len(names))
    overlays = canvas.chunks(names, MOST_CURVES)
    return {
        "roc": [roc(binary, part, "half") for part in overlays],
        "precision-recall": [
            precision_recall(binary, part, "half")
            for part in overlays
            if binary.result.has_prevalence
        ],
        "roc-band": [roc(binary, [name], size, titled=True) for name in names if len(names) > 1],
        "precision-recall-band": [
            precision_recall(binary, [name], size, titled=True)
            for name in names
            if len(names) > 1 and binary.result.has_prevalence
        ],
        "scores": [scores(binary, name, size) for name in names],
    }
