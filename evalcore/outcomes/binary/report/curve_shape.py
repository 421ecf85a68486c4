"""The two sections on the shape of the ROC curve, which the plan's `extras` ask for."""

from evalcore.document import numbers
from evalcore.document.blocks import Cell, Table
from evalcore.document.tables import TableBuilder, blanks, figure_cell, heading, text_cell
from evalcore.outcomes.binary.layout import Hull, Mixture
from evalcore.outcomes.binary.report import labels
from evalcore.outcomes.binary.report.binary_results import BinaryResults
from evalcore.outcomes.binary.report.measure_tables import MeasureColumn, measure_tables
from evalcore.outcomes.binary.report.operating_points import rate_cells
from evalcore.report.cells import CASES, cases_cell, estimate_cell, mark
from evalcore.report.extension import Context, Values

_BINORMAL = ("binormal_a", "binormal_b", "binormal_auc", "snr")
_WITH_ERRORS = ("delong", "obuchowski", "hanley_mcneil", "jackknife", "percentile")


def curve_shape(context: Context) -> Values:
    columns = [*map(MeasureColumn, context.result.view(BinaryResults).curves)]
    return {
        "plot": context.figure("normal-deviate"),
        "binormal": measure_tables(context, "binormal", columns, _BINORMAL),
        "slopes": _slopes(context),
        "standard_errors": _standard_errors(context),
    }


def _slopes(context: Context) -> Table:
    binary = context.result.view(BinaryResults)
    table = TableBuilder("slopes", "inline", "stack").head(["Scores"], [CASES, "Likelihood ratio"])
    for name in binary.curves:
        table.group(name, together=True)
        for record in binary.at_every_point(name, ["lr_band"]):
            band = " to ".join(map(numbers.short, dict.fromkeys(record.point("score"))))
            cells = cases_cell(record), estimate_cell(table, record)
            table.row(heading(band, styles=("nowrap",)), *cells, styles=["indented"])
    return table.done()


def _standard_errors(context: Context) -> Table:
    binary = context.result.view(BinaryResults)
    methods = [each for each in _WITH_ERRORS if each in binary.methods]
    names = [labels.METHODS[each] for each in methods]
    headings = {name.removesuffix(" percentile"): name for name in names}
    table = TableBuilder("variances", "stack").head(["Classifier"], headings, headings)
    for name in context.result.classifiers:
        by_method = {each.method: each for each in binary.areas_by_method(name)}
        cells = []
        for record in map(by_method.__getitem__, methods):
            error = "–" if record.se is None else numbers.fixed(record.se, 4, [0])
            cells.append(figure_cell(error, *mark(table, record), value=record.se))
        table.row(heading(name), *cells)
    return table.done()


def convex_hull(context: Context) -> Values:
    hulls = context.result.view(BinaryResults).hulls
    return {
        "hybrid": next((each for each in hulls if not each["classifier"]), None),
        "plot": context.figure("hulls"),
        "mixing": _mixing(context, hulls) if hulls else None,
        "best_points": _best_by_youden(context) if hulls else None,
    }


def _mixing(context: Context, hulls: list[Hull]) -> Table:
    figures = (heading(each, styles=("figure",)) for each in ("Area", "Specificity", "Sensitivity"))
    table = TableBuilder("mixing", "stack").head_row(
        [heading("Classifier"), *figures, heading("Rule for each case")],
        {"Rule for each case": "Rule"},
    )
    for hull in hulls:
        area = figure_cell(numbers.fixed(hull["area"], 3, [1]), value=hull["area"])
        first, *others = [_mixture(context, hull, each) for each in hull["mixtures"]] or [blanks(3)]
        table.row(heading(hull["classifier"] or "Hybrid"), area, *first)
        for cells in others:
            table.row(*blanks(2), *cells, styles=["continued"])
    return table.done()


def _mixture(context: Context, hull: Hull, mixture: Mixture) -> list[Cell]:
    def corner(number: int) -> str:
        point = hull["vertices"][number]
        named = not hull["classifier"] and 0 < number < len(hull["vertices"]) - 1
        return (f"{point['classifier']} " if named else "") + labels.vertex(context, point)

    chance, at = mixture["chance_of_next"], mixture["vertex"]
    values = {"chance": chance, "first": corner(at), "second": chance and corner(at + 1)}
    return [
        figure_cell(numbers.level(mixture["specificity"]), value=mixture["specificity"]),
        figure_cell(numbers.percent(mixture["sensitivity"]), value=mixture["sensitivity"]),
        text_cell(*context.wording.text("cells/mixture.html", values)),
    ]


def _best_by_youden(context: Context) -> Table:
    table = TableBuilder("youden", "stack")
    table.head(["Classifier"], ["Threshold", "Sensitivity", "Specificity", "Index"])
    for point in context.result.view(BinaryResults).best_points:
        if point["rule"] == "youden":
            table.row(
                heading(point["classifier"]),
                figure_cell(labels.vertex(context, point), value=point["threshold"]),
                *rate_cells(point),
                figure_cell(numbers.fixed(point["value"], 3, [0, 1]), value=point["value"]),
            )
    return table.done()
