"""The page of `evalcore qualify`."""

from typing import Any, NamedTuple

from evalcore.document.blocks import Badge, Link, Table
from evalcore.document.tables import TableBuilder, blanks, cell, figure_cell, heading, text_cell
from evalcore.qualification import coverage
from evalcore.report.standalone import StandalonePage
from evalcore.store.disk import key_of

Json = dict[str, Any]


class _ShownGroup(NamedTuple):
    id: str
    title: str
    error: str | None
    table: Table


def qualification_page(results: Json) -> str:
    """From the contents of `qualification.json`."""
    software, groups = results["software"], results["groups"]
    shown = [
        _ShownGroup(f"group-{n}", f"{n}. {each['title']}", each["error"], _cases(each["cases"]))
        for n, each in enumerate(groups, 1)
    ]
    overview = TableBuilder("overview", "overview").head(["Group"], ["Cases passed", "Result"])
    for group, own in zip(groups, shown, strict=True):
        name = heading(Link(f"#{own.id}", [own.title]))
        overview.row(name, figure_cell(_passing(group["cases"])), figure_cell(_badge(group)))
    values = {
        "passed": results["passed"],
        "passing": _passing([case for group in groups for case in group["cases"]]),
        "software": software,
        "cases_sha256": results["cases_sha256"],
        "subjects": coverage.SUBJECTS,
        "correlation": coverage.CORRELATION,
        "overview": overview.done(),
        "signing": _signing(),
        "groups": shown,
    }
    page = StandalonePage(
        command="qualify",
        template="standalone/qualification.html",
        style="standalone/qualification.css",
        kind="Qualification of an installation",
        title=f"Validation report for evalcore {software['versions']['evalcore']}",
    )
    return page.html(values, software, key_of(results))


def _passing(cases: list[Json]) -> str:
    return f"{sum(case['passed'] for case in cases)} of {len(cases)}"


def _badge(judged: Json) -> Badge:
    return Badge("pass", "Pass") if judged["passed"] else Badge("fail", "Fail")


def _signing() -> Table:
    table = TableBuilder("signing").head(["Role", "Name", "Signature", "Date"])
    for role in ("Performed by", "Reviewed by"):
        table.row(heading(role), *blanks(3))
    return table.done()


def _cases(cases: list[Json]) -> Table:
    figures = (heading(each, styles=("figure",)) for each in ("Expected", "Observed", "Tolerance"))
    source = heading("Source", styles=("text",))
    table = TableBuilder("cases", "cases")
    table.head_row([heading("Figure"), *figures, source, heading("Result")])
    for case in cases:
        expected, observed, tolerance = case["expected"], case["observed"], case["tolerance"]
        table.row(
            heading(case["name"]),
            figure_cell(f"{expected:.8f}", value=expected),
            figure_cell("None" if observed is None else f"{observed:.8f}", value=observed),
            figure_cell(f"{tolerance:g}", value=tolerance),
            text_cell(case["source"]),
            cell(_badge(case)),
        )
    return table.done()
