"""The page of `evalcore simulate`, and its tables."""

from collections.abc import Mapping

from evalcore.analyses.training.simulation.plots import DESIGNS, ERRORS, LEARNING, Json
from evalcore.document.blocks import Cell, Figure, Picture, Table
from evalcore.document.numbers import fixed
from evalcore.document.tables import TableBuilder, figure_cell, heading
from evalcore.report.standalone import StandalonePage

_PAGE = StandalonePage(
    command="simulate",
    template="training/simulation.html",
    kind="Simulated data",
    title="What validation designs report when the truth is known",
    short_title="Simulated experiments on validation",
    numbers_sections=True,
)


def simulation_page(
    found: Json, pictures: Mapping[str, list[Picture]], software: Json, run: str
) -> str:
    """`found` is the contents of its `results.json`."""
    tables = {
        "designs": _designs(found["designs"]),
        "errors": _errors(found["errors"]),
        "learning": _learning(found["learning_curve"]),
        "variance": _variance(found["variance"]),
    }
    figures = {kind: Figure(kind, own) for kind, own in pictures.items()}
    return _PAGE.html({**found, "tables": tables, "figures": figures}, software, run)


def _mean(found: Json | None, places: int) -> Cell:
    if not found:
        return Cell()
    text = f"{fixed(found['mean'], places)} ± {fixed(found['se'], places)}"
    return figure_cell(text, value=found["mean"], styles=("nowrap",))


def _number(value: float, places: int) -> Cell:
    return figure_cell(fixed(value, places), value=value)


def _designs(found: Json) -> Table:
    columns = {"With useful features": "Useful", "On pure noise": "Noise"}
    table = TableBuilder("designs", "stack", "wide").head(["Design"], columns, columns)
    for each in found["designs"]:
        means = _mean(each["auc"], 3), _mean(each["auc_on_noise"], 3)
        table.row(heading(DESIGNS[each["design"]]), *means)
    return table.done()


def _errors(found: Json) -> Table:
    table = TableBuilder("errors", "stack")
    short = {ERRORS["truth"]: "Repeated"}
    table.head(["Cases per class"], ERRORS.values(), short)
    for each in found["sizes"]:
        table.row(heading(str(each["per_class"])), *(_number(each[key], 4) for key in ERRORS))
    return table.done()


def _learning(found: Json) -> Table:
    columns = LEARNING | {"true": "True"}
    table = TableBuilder("learning", "stack").head(["Cases per class"], columns.values())
    for each in found["sizes"]:
        table.row(heading(str(each["per_class"])), *(_mean(each[key], 4) for key in columns))
    return table.done()


def _variance(found: Json) -> Table:
    short = {
        "True variance": "True",
        "Independent training sets": "Independent",
        "Bootstrap refits": "Bootstrap",
    }
    table = TableBuilder("variance", "stack").head(["Part"], [*short, "Halves and quarters"], short)
    for each in found["parts"]:
        means = (_mean(each[key], 2) for key in ("independent", "bootstrap", "disjoint"))
        table.row(heading(each["part"].capitalize()), _number(each["truth"], 6), *means)
    return table.done()
