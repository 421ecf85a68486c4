"""The axes and line styles that plots share."""

import math
from typing import Any

from matplotlib.ticker import MaxNLocator

from evalcore.document import canvas
from evalcore.document.canvas import LINE
from evalcore.results.result import Result

LEFT, _BOTTOM = 0.52, 0.46
MOST_CURVES = 12
#: Thin, pale and solid, unlike any classifier's line.
GUIDE = {"color": "#9aa2ae", "linewidth": 0.6, "zorder": 1}


def square(
    size: str,
    x: str,
    y: str,
    *,
    legend: int = 0,
    title: str | None = None,
    height: float = math.inf,
) -> Any:
    figure, [axes] = canvas.sheet(
        size,
        min(canvas.WIDTHS[size] - LEFT - 0.12, height),
        left=LEFT,
        bottom=_BOTTOM + legend * LINE + 0.06 * bool(legend),
        top=0.28 if title else 0.1,
    )
    axes.set(xlabel=x, ylabel=y)
    if title:
        axes.set_title(canvas.fitted(title, (canvas.WIDTHS[size] - LEFT) / 1.1))
    return figure, axes


def unit_square(axes: Any, size: str) -> None:
    ticks = [0, 0.5, 1] if size == "third" else [0, 0.2, 0.4, 0.6, 0.8, 1]
    labels = [f"{tick:g}" for tick in ticks]
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025))
    axes.set_xticks(ticks, labels)
    axes.set_yticks(ticks, labels)


def diagonal(axes: Any) -> None:
    axes.plot([0, 1], [0, 1], **GUIDE)


def roc_square(
    result: Result, size: str, *, legend: int = 0, title: str | None = None
) -> tuple[Any, Any]:
    x, y = result.said("1 − specificity"), result.said("Sensitivity")
    figure, axes = square(size, x, y, legend=legend, title=title)
    unit_square(axes, size)
    diagonal(axes)
    return figure, axes


def round_ticks(axis: Any, most: int, scale: int) -> None:
    """Ticks at round numbers, labelled as `scale` times their value."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        lambda tick, _: f"{round(scale * float(tick), 10) + 0:g}".replace("-", "−")
    )


def look_of(result: Result, name: str) -> dict[str, Any]:
    return canvas.look(result.classifiers.index(name))


def line_of(result: Result, name: str) -> dict[str, Any]:
    return look_of(result, name) | {"marker": ""}


def hollow(colour: str) -> dict[str, Any]:
    return {"linestyle": "", "mfc": "white", "mec": colour, "mew": 1.1}


def panel_size(count: int) -> str:
    """The width at which so many panels fill their rows."""
    return "third" if count == 3 or count > 4 else "half"


def band(axes: Any, x: str, limits: dict[str, Any] | None, colour: str) -> None:
    if limits and None not in limits["lower"]:
        ends = limits["lower"], limits["upper"]
        axes.fill_between(limits[x], *ends, color=colour, alpha=0.2, linewidth=0, zorder=2)
