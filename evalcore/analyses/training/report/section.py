"""The section on the error from training."""

from collections.abc import Iterator, Sequence

from evalcore.analyses.training.layout import FeatureSelection, TrainingDescription
from evalcore.analyses.training.report.training_results import TrainingResults, label
from evalcore.document import numbers
from evalcore.document.blocks import Layout, Table
from evalcore.document.tables import TableBuilder, count_cell, figure_cell, heading, text_cell
from evalcore.outcomes.binary.report.measure_tables import in_threes
from evalcore.report.cells import estimate_cell, mark
from evalcore.report.extension import Context, Values
from evalcore.results.records import Scenario
from evalcore.results.result import Result

#: Rows of a table, each a metric and a scenario.
Figures = Sequence[tuple[str, Scenario | None]]

_OF_PROCEDURE: Figures = (
    ("auc_cross_validation", None),
    ("auc_out_of_bag", None),
    ("auc_632_plus", None),
    ("auc_632", None),
    ("auc_refitted", None),
    ("auc", "resubstitution"),
)
_WITHOUT_LIMIT: Figures = (
    ("auc_jackknife", None),
    ("auc_jackknife_test", None),
    ("auc_extrapolated", "resubstitution"),
    ("auc_extrapolated", None),
)
_MOST_FEATURES, _MOST_FAILURES = 15, 10


def has_test_set(result: Result) -> bool:
    return bool(result.flow["analysed"]["positives"] and result.flow["analysed"]["negatives"])


def build(context: Context) -> Values:
    result, training = context.result, context.result.view(TrainingResults)
    if not (described := training.described):
        return {"first": None}
    first, unit = described[0], "case"
    if "train" in (result.flow.get("clusters") or ()):
        unit = "cluster"
    elif first["subjects"] < first["n"]:
        unit = "subject"
    selected = [(each["classifier"], own) for each in described if (own := each["selection"])]
    return {
        "first": first,
        "unit": unit,
        "made_elsewhere": [each["classifier"] for each in described if each["source"] != "trainer"],
        "procedure": list(_by_classifier(training, "procedure", _OF_PROCEDURE)),
        "variances": _variances(training),
        "unlimited": list(_by_classifier(training, "unlimited", _WITHOUT_LIMIT)),
        "plot": context.figure("learning", "learning-curves"),
        "has_test_set": has_test_set(result),
        "selections": [_selection(number, *each) for number, each in enumerate(selected, 1)],
        "failures": list(_failures([each for each in described if each["failures"]])),
    }


def _by_classifier(training: TrainingResults, name: str, figures: Figures) -> Iterator[Table]:
    names = [each["classifier"] for each in training.described]
    rows = [(each, first) for each in figures if (first := training.get(names[0], *each))]
    for number, part in in_threes(names) if rows else ():
        inline: list[Layout] = ["inline"] if len(part) < 3 else []
        table = TableBuilder(f"{name}-{number}", "ratios", "stack", *inline)
        table.head_row(
            [heading("Estimate"), *(heading(c, styles=("figure", "text")) for c in part)]
        )
        for figure, first in rows:
            cells = (estimate_cell(table, training.get(each, *figure)) for each in part)
            table.row(heading(label(first)), *cells)
        yield table.done()


def _variances(training: TrainingResults) -> Table | None:
    table = TableBuilder("variance-parts", "stack").head(
        ["Classifier"],
        ["Training set", "Test set"],
        {"Training set": "Training", "Test set": "Test"},
    )
    for name in (each["classifier"] for each in training.described):
        cells = []
        for metric in ("auc_variance_training", "auc_variance_test"):
            if not (record := training.get(name, metric)):
                return None
            variance = numbers.variance(record.estimate)
            cells.append(figure_cell(variance, *mark(table, record), value=record.estimate))
        table.row(heading(name), *cells)
    return table.done()


def _selection(number: int, classifier: str, selection: FeatureSelection) -> Values:
    chosen = [each for each in selection["features"] if each["selected"]]
    table = TableBuilder(f"selected-{number}", "wide")
    table.head(["Feature"], ["Refits", "Share", "In the full fit"])
    for row in sorted(chosen, key=lambda each: -each["selected"])[:_MOST_FEATURES]:
        share = row["selected"] / selection["refits"]
        table.row(
            heading(row["feature"]),
            count_cell(row["selected"]),
            figure_cell(numbers.percent(share), value=share),
            figure_cell({None: "–", True: "yes", False: "no"}[row["in_full_fit"]]),
        )
    counts = {"chosen": len(chosen), "shown": min(len(chosen), _MOST_FEATURES)}
    return {"classifier": classifier, "table": table.done(), **selection, **counts}


def _failures(described: Sequence[TrainingDescription]) -> Iterator[Values]:
    for number, each in enumerate(described, 1):
        table, failures = (
            TableBuilder(f"failed-{number}").head(["Replicate", "Error"]),
            each["failures"],
        )
        for failure in failures[:_MOST_FAILURES]:
            table.row(heading(failure["replicate"]), text_cell(failure["error"]))
        counts = {"count": len(failures), "some_left_out": len(failures) > _MOST_FAILURES}
        yield {"classifier": each["classifier"], "table": table.done(), **counts}
