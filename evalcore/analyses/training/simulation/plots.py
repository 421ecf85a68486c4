"""The plots of `evalcore simulate`."""

from typing import Any

from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.axes import LEFT, diagonal, hollow, square, unit_square

Json = dict[str, Any]

DESIGNS = {
    "independent": "1. Independent test set",
    "perfect_selection": "2. Perfect selection",
    "selection_before_split": "3. Selection before the split",
    "resubstitution": "4. One set for everything",
}
ERRORS = {"truth": "Repeated experiments", "jackknife": "Jackknife", "bootstrap": "Bootstrap"}
LEARNING = {
    "true": "True AUC",
    "resubstitution": "Resubstitution",
    "jackknife": "Jackknife",
    "fukunaga_hayes": "Fukunaga–Hayes",
}
_IDEAL: Json = {"color": canvas.INK, "linewidth": 0.8, "linestyle": ":"}


def draw(results: Json) -> dict[str, list[Plot]]:
    with canvas.drawing():
        return {
            "designs": _designs(results["designs"]),
            "selection": _selection(results["designs"]),
            "cover": [_cover(results["cover"])],
            "errors": [_errors(results["errors"])],
            "learning": [_learning(results["learning_curve"])],
        }


def _line(number: int) -> Json:
    return canvas.look(number) | {"marker": ""}


def _done(figure: Any, keys: list[tuple[str, Any]], alt: str) -> Plot:
    if keys:
        canvas.legend(figure, keys, LEFT)
    return canvas.panel(figure, "half", alt)


def _designs(found: Json) -> list[Plot]:
    keys = [(DESIGNS[each["design"]], _line(n)) for n, each in enumerate(found["designs"])]
    left, spread = square("half", "Reported AUC", "Experiments", legend=4, height=2)
    right, curves = square("half", "1 − specificity", "Mean sensitivity", legend=4, height=2)
    unit_square(curves, "half")
    diagonal(curves)
    spread.axvline(found["ideal_auc"], **_IDEAL)
    for number, each in enumerate(found["designs"]):
        style = {key: _line(number)[key] for key in ("color", "linestyle")}
        spread.stairs(each["histogram"], found["edges"], **style, linewidth=1.2)
        curves.plot([0, *found["fpr"]], [0, *each["tpr"]], **style)
    return [
        _done(left, keys, "The AUCs that each validation design reports."),
        _done(right, keys, "The mean ROC curve of each validation design."),
    ]


def _selection(found: Json) -> list[Plot]:
    panels = []
    for counts, first, x, y in (
        (found["times_selected"], 1, "Feature", "Experiments that selected it"),
        (found["useful_histogram"], 0, "Useful features selected", "Experiments"),
    ):
        figure, axes = square("half", x, y, height=1.6)
        edges = [first - 0.5 + number for number in range(len(counts) + 1)]
        axes.stairs(counts, edges, fill=True, color=canvas.look(0)["color"])
        panels.append(_done(figure, [], f"{y}, by {x.lower()}."))
    return panels


def _cover(found: Json) -> Plot:
    figure, axes = square(
        "half", "Cases / 2(features + 1)", "Separable share", legend=5, height=1.8
    )
    keys = []
    for number, curve in enumerate(found["curves"]):
        axes.plot(curve["x"], curve["share"], **_line(number))
        keys.append((f"{curve['features']} feature{'s' * (curve['features'] > 1)}", _line(number)))
    dots = {"marker": "o", **hollow(canvas.INK)}
    axes.plot(*zip(*((p["x"], p["mean"]) for p in found["tried"]), strict=True), **dots)
    keys.append((f"Simulated, {found['features']} features", dots))
    return _done(figure, keys, "Cover’s curves.")


def _by_size(found: Json, y: str, lines: dict[str, list[float]], ideal: float | None = None) -> Any:
    figure, axes = square("half", "Cases per class", y, legend=len(lines) + bool(ideal), height=1.8)
    sizes = [each["per_class"] for each in found["sizes"]]
    axes.set_xscale("log")
    axes.set_xticks(sizes, list(map(str, sizes)))
    axes.minorticks_off()
    axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
    for number, values in enumerate(lines.values()):
        axes.plot(sizes, values, **canvas.look(number))
    keys = [(label, canvas.look(number)) for number, label in enumerate(lines)]
    if ideal:
        axes.axhline(ideal, **_IDEAL)
        keys.append(("Ideal observer", _IDEAL))
    return _done(figure, keys, f"{y} against the number of cases.")


def _errors(found: Json) -> Plot:
    lines = {label: [each[key] for each in found["sizes"]] for key, label in ERRORS.items()}
    return _by_size(found, "Standard error", lines)


def _learning(found: Json) -> Plot:
    lines = {
        label: [each[key]["mean"] for each in found["sizes"]] for key, label in LEARNING.items()
    }
    return _by_size(found, "AUC", lines, found["ideal_auc"])
