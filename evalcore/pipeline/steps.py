"""The kinds of step, and their names."""

from dataclasses import dataclass

from evalcore.study.schema import Study

#: A step's outputs, by name.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Step:
    """`job` is the module of evalcore.pipeline whose function of the step's name does the work."""

    label: str
    job: str
    needs: tuple[str, ...] = ()


GATE = ("ingest", "hygiene")
ANALYSES = ("criteria", "metrics", "compare", "bootstrap")
_SCORED = ("ingest", "fit")
STEPS = {
    "ingest": Step("Reading the data", "compute"),
    "hygiene": Step("Checking hygiene", "compute", ("ingest",)),
    "fit": Step("Fitting classifier", "compute", ("ingest",)),
    "refit": Step("Refitting, batch", "compute", ("ingest",)),
    "sweep": Step("Bootstrapping, batch", "compute", _SCORED),
    "criteria": Step("Judging criteria", "compute", _SCORED),
    "metrics": Step("Computing metrics", "compute", _SCORED),
    "compare": Step("Comparing classifiers", "compute", _SCORED),
    "bootstrap": Step("Bootstrapping", "compute", (*_SCORED, "sweep")),
    "readers": Step("Analysing readers", "compute", _SCORED),
    "training": Step("Analysing refits", "compute", (*_SCORED, "refit")),
    "period": Step("Auditing", "compute", ("ingest",)),
    "results": Step("Collecting results", "compute", ("ingest", "hygiene")),
    "tables": Step("Writing tables", "render", ("results",)),
    "figures": Step("Drawing figures", "render", ("results",)),
    "html": Step("Writing the HTML", "render", ("results", "figures")),
    "workbook": Step("Writing the workbook", "render", ("results", "html")),
    "pdf": Step("Writing the PDF", "render", ("html",)),
}
CANONICAL = ("cases.parquet", "scores.parquet", "locked.json")
#: Files in the cache by which the command and the jobs, perhaps on other machines, communicate.
PLAN_FILE, FAILURE = "plan.json", "failure.json"


def kind(step: str) -> str:
    return step.partition(":")[0]


def label(step: str) -> str:
    return f"{STEPS[kind(step)].label} {step.partition(':')[2]}".strip()


def classifier_of(step: str, study: Study) -> str:
    return list(study.classifiers)[numbers_of(step)[0]]


def numbers_of(step: str) -> list[int]:
    """Those in a fit's or a batch's label, counted from 0."""
    return [int(number) - 1 for number in step.partition(":")[2].split(".")]
