"""The jobs from `results.json` to tables, figures, HTML and PDF."""

from evalcore.errors import Exit
from evalcore.report import exports
from evalcore.report import figures as drawing
from evalcore.report.html import render_html
from evalcore.report.pdf import PangoMissing, render_pdf
from evalcore.report.results import Results
from evalcore.report.workbook import make_workbook
from evalcore.workflow.cache import PROBLEM
from evalcore.workflow.pipeline import Job
from evalcore.workflow.steps import Files
from evalcore.workflow.storage import as_json


def _results(job: Job) -> Results:
    return Results(job.inputs["results"].json("results.json"))


def tables(job: Job) -> Files:
    return {f"tables/{name}.csv": table for name, table in exports.tables(_results(job)).items()}


def figures(job: Job) -> Files:
    files: Files = {}
    index = {}
    for kind, panels in drawing.draw(_results(job), job.plan.study.report.extras).items():
        index[kind] = [
            panel.description(f"figures/{kind}-{n}.svg") for n, panel in enumerate(panels, 1)
        ]
        files |= {
            entry["file"]: panel.svg for entry, panel in zip(index[kind], panels, strict=True)
        }
    return {"index.json": as_json(index), **files}


def html(job: Job) -> Files:
    drawn = job.inputs["figures"]
    panels = {
        kind: [panel | {"svg": drawn.read(panel["file"])} for panel in listed]
        for kind, listed in drawn.json("index.json").items()
    }
    provenance = job.plan.provenance()
    provenance["results_sha256"] = job.inputs["results"].digests()["results.json"]
    page = render_html(_results(job), job.plan.study, provenance, panels, job.plan.authored())
    return {"report.html": page.encode()}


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
