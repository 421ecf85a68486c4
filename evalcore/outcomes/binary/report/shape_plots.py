"""The normal-deviate plot, and convex hulls."""

from statistics import NormalDist

from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.layout import Hull
from evalcore.outcomes.binary.report.axes import (
    GUIDE,
    line_of,
    look_of,
    panel_size,
    roc_square,
    square,
)
from evalcore.outcomes.binary.report.binary_results import BinaryResults

_deviate = NormalDist().inv_cdf


def normal_deviate(binary: BinaryResults) -> list[Plot]:
    size = panel_size(len(binary.curves))
    return [_normal_deviate(binary, name, size) for name in binary.curves]


def _normal_deviate(binary: BinaryResults, name: str, size: str) -> Plot:
    figure, axes = square(size, "z(1 − specificity)", "z(sensitivity)", title=name)
    roc, look = binary.points(name, "roc"), look_of(binary.result, name)
    inside = [p for p in zip(roc["fpr"], roc["tpr"], strict=True) if min(p) > 0 and max(p) < 1]
    x, y = ([_deviate(point[side]) for point in inside] for side in (0, 1))
    reach = max([3, *map(abs, x), *map(abs, y)]) + 0.2
    ends = [-reach, reach]
    axes.set(xlim=ends, ylim=ends, xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    axes.plot(ends, ends, **GUIDE)
    dots = {"linestyle": "", "markersize": 5 if len(x) < 20 else 2.5, "markeredgewidth": 0}
    axes.plot(x, y, **look | dots, zorder=3)
    a, b = (binary.get(name, f"binormal_{part}").estimate for part in "ab")
    if a is not None and b is not None:
        axes.plot(ends, [a + b * end for end in ends], color=canvas.INK, linewidth=0.8, zorder=4)
    return canvas.panel(figure, size, f"Normal-deviate plot of {name}.")


def hulls(binary: BinaryResults) -> list[Plot]:
    size = panel_size(len(binary.hulls))
    return [_hull(binary, hull, size) for hull in binary.hulls]


def _hull(binary: BinaryResults, hull: Hull, size: str) -> Plot:
    title = hull["classifier"] or "Hybrid"
    figure, axes = roc_square(binary.result, size, title=title)
    for name in [hull["classifier"]] if hull["classifier"] else binary.curves:
        roc = binary.points(name, "roc")
        axes.plot(roc["fpr"], roc["tpr"], **line_of(binary.result, name), linewidth=1, zorder=3)
    corners = [(1 - each["specificity"], each["sensitivity"]) for each in hull["vertices"]]
    axes.plot(*zip(*corners, strict=True), color=canvas.INK, linewidth=0.8, zorder=4)
    for name in binary.result.classifiers:
        pairs = zip(corners[1:-1], hull["vertices"][1:-1], strict=True)
        if own := [corner for corner, each in pairs if each["classifier"] == name]:
            dots = {"linestyle": "", "markersize": 5 if len(corners) < 30 else 3}
            look = look_of(binary.result, name) | dots
            axes.plot(*zip(*own, strict=True), **look, zorder=5, clip_on=False)
    return canvas.panel(figure, size, f"Convex hull: {title}.")
