"""The sections on how scores rank cases, and on how well they state their risk."""

from evalcore.document import estimates, numbers
from evalcore.document.blocks import Layout, Table
from evalcore.document.tables import TableBuilder, figure_cell, heading
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.outcomes.binary.report.labels import METHODS
from evalcore.outcomes.binary.report.measure_tables import MeasureColumn, measure_tables
from evalcore.report.cells import CASES, cases_cell, estimate_cell, mark
from evalcore.report.extension import Context, Values

_OF_CURVE = (
    *("sensitivity_at_specificity", "specificity_at_sensitivity"),
    *("partial_auc", "partial_auc_mcclish", "gini", "ks"),
)
_OF_CALIBRATION = (
    *("calibration_intercept", "calibration_slope", "observed_over_expected", "ece", "ici"),
    *("brier", "log_loss", "spiegelhalter", "hosmer_lemeshow"),
)
#: These give a standard error, and nobody reconciles their intervals.
_FOR_VARIANCE = ("hanley_mcneil", "jackknife")


def discrimination(context: Context) -> Values:
    result, binary = context.result, context.result.view(BinaryResults)
    curves, columns = list(binary.curves.values()), [*map(MeasureColumn, binary.curves)]
    return {
        "areas": _areas(context),
        "method": METHODS[binary.get(result.classifiers[0], "auc").method],
        "has_probabilities": any(c.scale != "score" for c in context.study.classifiers.values()),
        "other_measures": measure_tables(context, "curve", columns, _OF_CURVE, most_inline=2),
        "curves": context.figure("curves", "roc", "precision-recall"),
        "several": len(curves) > 1,
        "has_band": len(curves) == 1 and curves[0]["roc_band"],
        "has_thresholds": bool(binary.operating_points),
        "bands": context.figure("bands", "roc-band"),
        "precision_bands": context.figure("precision-bands", "precision-recall-band"),
        "scores": context.figure("scores"),
        "by_method": _by_method(context),
    }


def _areas(context: Context) -> Table:
    result, binary = context.result, context.result.view(BinaryResults)
    own_prevalence = result.has_prevalence and bool(result.unscored)
    inline: list[Layout] = [] if own_prevalence else ["inline"]
    metrics = {"auc": "AUC"}
    if result.has_prevalence:
        metrics["average_precision"] = "Average precision"
    table = TableBuilder("discrimination", *inline, "stack")
    table.head(["Classifier"], [CASES, "Prevalence" if own_prevalence else None, *metrics.values()])
    for name in result.classifiers:
        cells = [cases_cell(binary.get(name, "auc"))]
        if own_prevalence:
            share = binary.curves[name]["prevalence"] if name in binary.curves else None
            cells.append(figure_cell("–" if share is None else numbers.percent(share), value=share))
        cells += (estimate_cell(table, binary.get(name, metric)) for metric in metrics)
        table.row(heading(name), *cells)
    return table.done()


def _by_method(context: Context) -> Table:
    binary = context.result.view(BinaryResults)
    areas = {
        name: [each for each in binary.areas_by_method(name) if each.method not in _FOR_VARIANCE]
        for name in context.result.classifiers
    }
    first, *others = (METHODS[each.method] for each in next(iter(areas.values())))
    primary = f"{first} (primary)"
    table = TableBuilder("auc-methods", "stack")
    table.head(["Classifier"], [primary, *others], {primary: first})
    for name, records in areas.items():
        cells = (
            figure_cell(estimates.interval(each), *mark(table, each), styles=("nowrap",))
            for each in records
        )
        table.row(heading(name), *cells)
    return table.done()


def calibration(context: Context) -> Values:
    binary, classifiers = context.result.view(BinaryResults), context.study.classifiers
    names = binary.forecasters
    columns = [*map(MeasureColumn, names)]
    return {
        "forecasters": names,
        "some_left_out": len(names) < len(binary.curves),
        "reversed": [name for name in names if classifiers[name].direction == "lower"],
        "on_own_cases": len(names) > 1 and not set(names).isdisjoint(context.result.unscored),
        "plot": context.figure("calibration"),
        "measures": measure_tables(context, "calibration", columns, _OF_CALIBRATION),
        "net_benefit_plot": context.figure("net-benefit"),
        "net_benefits": measure_tables(context, "net-benefit", columns, ["net_benefit"]),
    }
