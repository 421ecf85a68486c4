"""What forest plots share."""

from collections.abc import Sequence
from typing import Any

from evalcore.outcomes.binary.report.axes import round_ticks
from evalcore.results.records import Record

#: Inches of plot in one figure, which leaves room on a page for its legend and caption.
MOST_HEIGHT = 6.4


def frame(
    axes: Any, rows: int, label: str, records: Sequence[Record], *include: float, scale: int = 1
) -> None:
    """The same scale for every part of a long plot, wide enough for all the limits."""
    values = [x for r in records for x in (r.estimate, r.lower, r.upper) if x is not None]
    low, high = min([*values, *include], default=0), max([*values, *include], default=1)
    margin = 0.06 * (high - low) or 0.05
    axes.set(xlim=(low - margin, high + margin), ylim=(rows - 0.5, -0.5), xlabel=label, yticks=[])
    narrow = axes.get_position().width < 0.4
    round_ticks(axes.xaxis, 4 if narrow else 7, scale)
    axes.patch.set_visible(False)
    axes.grid(color="#d9dde3")
    axes.spines["left"].set_visible(False)


def whiskers(axes: Any, placed: Sequence[tuple[float, Record]], look: dict[str, Any]) -> None:
    ranges = [(y, r.lower, r.upper) for y, r in placed if r.lower is not None]
    points = [(r.estimate, y) for y, r in placed if r.estimate is not None]
    if ranges:
        axes.hlines(*zip(*ranges, strict=True), color=look["color"], linewidth=1.2, zorder=3)
    if points:
        axes.plot(*zip(*points, strict=True), **look | {"linestyle": ""}, zorder=4)


def label_row(axes: Any, row: int, text: str, *, indent: float = 0, bold: bool = False) -> None:
    figure = axes.figure
    axes.annotate(
        text,
        ((0.02 + indent) / figure.get_figwidth(), row),
        xycoords=(figure.transFigure, "data"),
        va="center",
        fontweight="bold" if bold else "normal",
        annotation_clip=False,
    )
