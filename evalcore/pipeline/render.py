"""The jobs from `results.json` to tables, figures, HTML and PDF."""

from collections.abc import Callable
from typing import Any

from evalcore.errors import Exit
from evalcore.pipeline import authorship
from evalcore.pipeline.pipeline import Job
from evalcore.pipeline.steps import Files
from evalcore.report import figures as drawing
from evalcore.report.build import render_html
from evalcore.results.queries import Results
from evalcore.store.cache import PROBLEM
from evalcore.store.disk import as_json
from evalcore.study.schema import Study
from evalcore.writers import csv as exports
from evalcore.writers.pdf import PangoMissing, render_pdf
from evalcore.writers.xlsx import make_workbook

#: By kind of figure, each panel's file, size and description.
Index = dict[str, list[dict[str, Any]]]


def _results(job: Job) -> Results:
    return Results(job.inputs["results"].json("results.json"))


def table_files(results: Results) -> Files:
    return {f"tables/{name}.csv": table for name, table in exports.tables(results).items()}


def drawn(results: Results, study: Study) -> tuple[Index, Files]:
    files: Files = {}
    index = {}
    for kind, panels in drawing.draw(results, study.report.extras).items():
        index[kind] = [
            panel.description(f"figures/{kind}-{n}.svg") for n, panel in enumerate(panels, 1)
        ]
        files |= {
            entry["file"]: panel.svg for entry, panel in zip(index[kind], panels, strict=True)
        }
    return index, files


def with_svg(index: Index, read: Callable[[str], bytes]) -> Index:
    return {
        kind: [panel | {"svg": read(panel["file"])} for panel in listed]
        for kind, listed in index.items()
    }


def tables(job: Job) -> Files:
    return table_files(_results(job))


def figures(job: Job) -> Files:
    index, files = drawn(_results(job), job.plan.study)
    return {"index.json": as_json(index), **files}


def html(job: Job) -> Files:
    plan, entry, authored = job.plan, job.inputs["figures"], job.plan.authored()
    provenance = plan.provenance()
    provenance["results_sha256"] = job.inputs["results"].digests()["results.json"]
    panels = with_svg(entry.json("index.json"), entry.read)
    page = render_html(_results(job), plan.study, provenance, panels, authored)
    texts, templates = (
        {role: source.read() for role, source in plan.assets[kind].items()}
        for kind in ("text", "template")
    )
    return {"report.html": page.encode(), **authorship.published(authored, texts, templates)}


def workbook(job: Job) -> Files:
    page = job.inputs["html"].read("report.html").decode()
    return {"tables.xlsx": make_workbook(page, exports.records(_results(job)), job.plan.study.date)}


def pdf(job: Job) -> Files:
    page = job.inputs["html"].read("report.html").decode()
    try:
        document, warning = render_pdf(page, job.plan.authored().fonts)
    except PangoMissing as error:
        return {PROBLEM: as_json({"exit": Exit.TOOL, "message": str(error)})}
    problem = {PROBLEM: as_json({"exit": Exit.OK, "message": warning})} if warning else {}
    return {"report.pdf": document, **problem}
