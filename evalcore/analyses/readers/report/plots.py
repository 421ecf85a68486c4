"""The ROC curves of readers."""

from typing import Any

from evalcore.analyses.readers.layout import ReaderCurve
from evalcore.analyses.readers.report.reader_results import ReaderResults
from evalcore.document import canvas
from evalcore.document.canvas import Plot
from evalcore.outcomes.binary.report.axes import LEFT, line_of, roc_square
from evalcore.outcomes.binary.report.binary_results import BinaryResults

_MOST_STANDALONE = 3
_READER = {"color": "#6b7280", "linewidth": 0.6}


def reader_curves(binary: BinaryResults) -> list[Plot]:
    panel = binary.result.view(ReaderResults)
    curves = {
        name: [c for c in panel.curves if c["classifier"] == name] for name in panel.modalities
    }
    return [_readers(binary, name, own) for name, own in curves.items() if own]


def _readers(binary: BinaryResults, name: str, curves: list[ReaderCurve]) -> Plot:
    on_same_cases = not binary.result.view(ReaderResults).design["unread"]
    standalone = list(binary.curves)[:_MOST_STANDALONE] if on_same_cases else []
    figure, axes = roc_square(binary.result, "half", title=name, legend=2 + len(standalone))
    mean: dict[str, Any] = {"color": canvas.INK, "linewidth": 1.8}
    for curve in curves:
        style = mean if curve["reader"] is None else _READER
        axes.plot(curve["fpr"], curve["tpr"], **style, zorder=3)
    keys = [("Each reader", _READER), ("Mean of readers", mean)]
    for other in standalone:
        look = line_of(binary.result, other)
        axes.plot(*(binary.curves[other]["roc"][rate] for rate in ("fpr", "tpr")), **look, zorder=4)
        keys.append((other, look))
    canvas.legend(figure, keys, LEFT)
    return canvas.panel(figure, "half", f"ROC curves of the readers in {name}.")
