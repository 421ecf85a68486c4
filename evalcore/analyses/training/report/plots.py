"""Learning curves."""

from typing import Any

from evalcore.analyses.training.report.training_results import TrainingResults
from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.axes import LEFT, hollow, square
from evalcore.results.records import Scenario


def learning_curves(training: TrainingResults) -> list[Plot]:
    names = [each["classifier"] for each in training.described]
    return [_learning_curve(training, name) for name in names if training.curve(name)]


def _learning_curve(training: TrainingResults, name: str) -> Plot:
    x = "Training subjects (spaced as 1/size)"
    figure, axes = square("half", x, "AUC", title=name, legend=3, height=2)
    ticks = {0.0: "∞"}
    keys: list[tuple[str, Any]] = []
    scenarios: list[Scenario | None] = [None, "resubstitution"]
    for number, scenario in enumerate(scenarios):
        if not (points := training.curve(name, scenario)):
            continue
        look, sizes = canvas.look(number), [point.point("training_size") for point in points]
        axes.plot([1 / size for size in sizes], [p.estimate for p in points], **look, zorder=3)
        for size, point in zip(sizes, points, strict=True):
            if point.lower is not None:
                axes.vlines(1 / size, point.lower, point.upper, look["color"], linewidth=0.8)
            if min(abs(1 / size - tick) for tick in ticks) * min(sizes) > 0.17:
                ticks[1 / size] = f"{size:,.0f}"
        limit = training.get(name, "auc_extrapolated", scenario)
        if limit and limit.estimate is not None:
            ends = [1 / sizes[-1], 0], [points[-1].estimate, limit.estimate]
            axes.plot(*ends, color=look["color"], linewidth=0.7, linestyle=":")
            axes.plot(0, limit.estimate, **look | hollow(look["color"]), zorder=4)
        keys.append(("Resubstitution" if scenario else "New cases", look))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.invert_xaxis()
    low, high = axes.get_ylim()
    room = max(0.1 - (high - low), 0) / 2
    axes.set_ylim(low - room, high + room)
    axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
    canvas.legend(figure, [*keys, ("Extrapolated", {"marker": "o", **hollow(canvas.INK)})], LEFT)
    return canvas.panel(figure, "half", f"Learning curve of {name}.")
