"""Learning curves, and the ROC curves of readers."""

from typing import Any

from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.axes import LEFT, hollow, line_of, roc_square, square
from evalcore.results.queries import Record, Results

_MOST_STANDALONE = 3
_READER = {"color": "#6b7280", "linewidth": 0.6}


def learning_curves(results: Results) -> list[Plot]:
    names = [each["classifier"] for each in results.procedures.described]
    drawn = [name for name in names if results.procedures.curve(name, "auc_learning_curve")]
    return [_learning_curve(results, name) for name in drawn]


def _learning_curve(results: Results, name: str) -> Plot:
    x = "Training subjects (spaced as 1/size)"
    figure, axes = square("half", x, "AUC", title=name, legend=3, height=2)
    procedures, ticks = results.procedures, {0.0: "∞"}
    keys: list[tuple[str, Any]] = []
    for number, suffix in enumerate(("", "_resubstitution")):
        if not (points := procedures.curve(name, f"auc_learning_curve{suffix}")):
            continue
        look, sizes = canvas.look(number), [point["at"]["training_size"] for point in points]
        axes.plot([1 / size for size in sizes], [p["estimate"] for p in points], **look, zorder=3)
        for size, point in zip(sizes, points, strict=True):
            if point["lower"] is not None:
                axes.vlines(1 / size, point["lower"], point["upper"], look["color"], linewidth=0.8)
            if min(abs(1 / size - tick) for tick in ticks) * min(sizes) > 0.17:
                ticks[1 / size] = f"{size:,.0f}"
        limit = procedures.get(name, f"auc_extrapolated{suffix}")
        if limit and limit["estimate"] is not None:
            ends = [1 / sizes[-1], 0], [points[-1]["estimate"], limit["estimate"]]
            axes.plot(*ends, color=look["color"], linewidth=0.7, linestyle=":")
            axes.plot(0, limit["estimate"], **look | hollow(look["color"]), zorder=4)
        keys.append(("Resubstitution" if suffix else "New cases", look))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.invert_xaxis()
    low, high = axes.get_ylim()
    room = max(0.1 - (high - low), 0) / 2
    axes.set_ylim(low - room, high + room)
    axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
    canvas.legend(figure, [*keys, ("Extrapolated", {"marker": "o", **hollow(canvas.INK)})], LEFT)
    return canvas.panel(figure, "half", f"Learning curve of {name}.")


def reader_curves(results: Results) -> list[Plot]:
    panels = results.panels
    curves = {
        name: [c for c in panels.curves if c["classifier"] == name] for name in panels.modalities
    }
    return [_readers(results, name, own) for name, own in curves.items() if own]


def _readers(results: Results, name: str, curves: list[Record]) -> Plot:
    standalone = list(results.curves)[:_MOST_STANDALONE] * (not results.panels.design["unread"])
    figure, axes = roc_square(results, "half", title=name, legend=2 + len(standalone))
    mean: dict[str, Any] = {"color": canvas.INK, "linewidth": 1.8}
    for curve in curves:
        style = mean if curve["reader"] is None else _READER
        axes.plot(curve["fpr"], curve["tpr"], **style, zorder=3)
    keys = [("Each reader", _READER), ("Mean of readers", mean)]
    for other in standalone:
        look = line_of(results, other)
        axes.plot(
            *(results.curves[other]["roc"][rate] for rate in ("fpr", "tpr")), **look, zorder=4
        )
        keys.append((other, look))
    canvas.legend(figure, keys, LEFT)
    return canvas.panel(figure, "half", f"ROC curves of the readers in {name}.")
