"""The normal-deviate plot, and convex hulls."""

from statistics import NormalDist

from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.axes import (
    GUIDE,
    line_of,
    look_of,
    panel_size,
    roc_square,
    square,
)
from evalcore.results.queries import Record, Results

_deviate = NormalDist().inv_cdf


def normal_deviate(results: Results) -> list[Plot]:
    size = panel_size(len(results.curves))
    return [_normal_deviate(results, name, size) for name in results.curves]


def _normal_deviate(results: Results, name: str, size: str) -> Plot:
    figure, axes = square(size, "z(1 − specificity)", "z(sensitivity)", title=name)
    roc, look = results.curves[name]["roc"], look_of(results, name)
    inside = [p for p in zip(roc["fpr"], roc["tpr"], strict=True) if min(p) > 0 and max(p) < 1]
    x, y = ([_deviate(point[side]) for point in inside] for side in (0, 1))
    reach = max([3, *map(abs, x), *map(abs, y)]) + 0.2
    ends = [-reach, reach]
    axes.set(xlim=ends, ylim=ends, xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    axes.plot(ends, ends, **GUIDE)
    dots = {"linestyle": "", "markersize": 5 if len(x) < 20 else 2.5, "markeredgewidth": 0}
    axes.plot(x, y, **look | dots, zorder=3)
    a, b = (results.get(name, f"binormal_{part}")["estimate"] for part in "ab")
    if a is not None:
        axes.plot(ends, [a + b * end for end in ends], color=canvas.INK, linewidth=0.8, zorder=4)
    return canvas.panel(figure, size, f"Normal-deviate plot of {name}.")


def hulls(results: Results) -> list[Plot]:
    size = panel_size(len(results.hulls))
    return [_hull(results, hull, size) for hull in results.hulls]


def _hull(results: Results, hull: Record, size: str) -> Plot:
    title = hull["classifier"] or "Hybrid"
    figure, axes = roc_square(results, size, title=title)
    for name in [hull["classifier"]] if hull["classifier"] else results.curves:
        roc = results.curves[name]["roc"]
        axes.plot(roc["fpr"], roc["tpr"], **line_of(results, name), linewidth=1, zorder=3)
    corners = [(1 - each["specificity"], each["sensitivity"]) for each in hull["vertices"]]
    axes.plot(*zip(*corners, strict=True), color=canvas.INK, linewidth=0.8, zorder=4)
    for name in results.classifiers:
        pairs = zip(corners[1:-1], hull["vertices"][1:-1], strict=True)
        if own := [corner for corner, each in pairs if each["classifier"] == name]:
            dots = {"linestyle": "", "markersize": 5 if len(corners) < 30 else 3}
            look = look_of(results, name) | dots
            axes.plot(*zip(*own, strict=True), **look, zorder=5, clip_on=False)
    return canvas.panel(figure, size, f"Convex hull: {title}.")
