"""The steps from `results.json` to what is published. render.py does their work."""

from dataclasses import dataclass

from evalcore.pipeline.plan_step import PlanStep
from evalcore.pipeline.steps import Stage


@dataclass(frozen=True, kw_only=True)
class RenderStep(PlanStep):
    stage: Stage = "render"
    local: bool = True


RENDER_STEPS = (
    RenderStep(
        name="tables",
        label="Writing tables",
        work="evalcore.pipeline.render:tables",
        needs=("results",),
        depends_on=lambda _: None,
    ),
    RenderStep(
        name="figures",
        label="Drawing figures",
        work="evalcore.pipeline.render:figures",
        needs=("results",),
        outputs=("index.json",),
        depends_on=lambda plan: [plan.software.templates_sha256, plan.study.report.extras],
    ),
    RenderStep(
        name="html",
        label="Writing the HTML",
        work="evalcore.pipeline.render:html",
        needs=("results", "figures"),
        outputs=("report.html",),
    ),
    RenderStep(
        name="workbook",
        label="Writing the workbook",
        work="evalcore.pipeline.render:workbook",
        needs=("results", "html"),
        outputs=("tables.xlsx",),
    ),
    RenderStep(
        name="pdf",
        label="Writing the PDF",
        work="evalcore.pipeline.render:pdf",
        needs=("html",),
        wanted=lambda plan: plan.pdf,
    ),
)
