"""The steps, what each depends on, and so the key under which its outputs are cached.

Planning has two phases. The keys of ingest and hygiene come from the plan and the input bytes. All
later keys come from what those two produced, so an edit that leaves the canonical tables as they
were, such as shuffling rows, computes no figure again.
"""

import importlib
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from evalcore.study.analyses import Rule
from evalcore.study.schema import Study
from evalcore.workflow import memory
from evalcore.workflow.cache import Entry
from evalcore.workflow.plan import Plan
from evalcore.workflow.storage import key_of

#: Carries a step's label, and as `share` how much of it is done, or None once it has finished.
PROGRESS = logging.getLogger("evalcore.progress")

#: A step's outputs, by name.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Step:
    """`job` is the module of evalcore.workflow whose function of the step's name does the work."""

    label: str
    job: str
    needs: tuple[str, ...] = ()


GATE = ("ingest", "hygiene")
ANALYSES = ("criteria", "metrics", "compare", "bootstrap")
_SCORED = ("ingest", "fit")
#: A job of the bootstrap sweeps up to this many rows times views times replicates: about a minute.
_SWEPT_PER_JOB = 20_000_000_000
_MOST_JOBS = 500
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
_GOALS = ("criteria", "acceptance")
_DECLARATIONS = ("developed_on", "parameters", "training_cases")
#: What no fit reads, so that changing it repeats none.
_AFTER_FITTING = (
    *("waive", "read", "threshold", "prevalence", "utilities", "curve", "calibration"),
    *("comparison", "intersections", "readers", *_GOALS, *_DECLARATIONS),
)
#: Files in the cache by which the command and the jobs, perhaps on other machines, communicate.
PLAN_FILE, FAILURE = "plan.json", "failure.json"

# Importing packages with circular imports from two threads at once can deadlock.
_IMPORTS = threading.Lock()


def kind(step: str) -> str:
    return step.partition(":")[0]


def label(step: str) -> str:
    return f"{STEPS[kind(step)].label} {step.partition(':')[2]}".strip()


def classifier_of(step: str, study: Study) -> str:
    return list(study.classifiers)[numbers_of(step)[0]]


def numbers_of(step: str) -> list[int]:
    """Those in a fit's or a batch's label, counted from 0."""
    return [int(number) - 1 for number in step.partition(":")[2].split(".")]


class Pipeline:
    """A plan and its cache. Questions about steps after hygiene need hygiene to have run."""

    def __init__(self, plan: Plan, cache: Path) -> None:
        self.plan = plan
        self.cache = cache
        self._entries: dict[str, Entry] = {}

    @property
    def passed(self) -> bool:
        return bool(self.entry("hygiene").json("gate.json")["passed"])

    def steps(self) -> list[str]:
        """Every step of this run, in an order in which they can be done."""
        later = list(STEPS)[list(STEPS).index("results") :]
        batches = (step for name in ("fit", "refit", "sweep") for step in self._jobs(name))
        return [
            *GATE,
            *(batches if self.passed else ()),
            *self.analyses(),
            *(step for step in later if step != "pdf" or self.plan.pdf),
        ]

    def _jobs(self, name: str) -> list[str]:
        """The steps of one kind: `fit:N` and `refit:N.BATCH` for classifier N; `sweep:BATCH`."""
        study = self.plan.study
        numbered = enumerate(study.classifiers, 1)
        trained = [number for number, each in numbered if each in self.plan.trainers]
        match name:
            case "fit":
                return [f"fit:{number}" for number in trained]
            case "refit":
                batches = range(1, study.training.jobs + 1) if study.training else ()
                return [f"refit:{number}.{batch}" for number in trained for batch in batches]
            case "sweep":
                return [f"sweep:{batch + 1}" for batch in range(self.sweeps)]
        return [name]

    @cached_property
    def sweeps(self) -> int:
        """Among how many jobs the bootstrap's replicates are shared; 0 if one job does it all."""
        study = self.plan.study
        intervals, columns = study.intervals, 1 + len(study.subgroups) + len(study.intersections)
        gate = self.entry("hygiene").json("gate.json")
        swept = int(gate["flow"]["analysed"]["rows"]) * len(gate["evaluated"]) * columns
        # Each job reads and sorts the scores again, which pays only with more machines.
        if study.audit or not swept or not (self.plan.cluster or intervals.batch):
            return 0
        # Replicates are drawn 64 at a time.
        each = max(intervals.batch or _SWEPT_PER_JOB // swept, 64)
        jobs = min(-(-intervals.replicates // each), _MOST_JOBS)
        return jobs if jobs > 1 else 0

    def analyses(self) -> list[str]:
        """The steps that estimate. An audit has one for each period, named `period:LABEL`."""
        if not self.passed:
            return []
        study = self.plan.study
        if study.audit:
            return [f"period:{name}" for name in self.layout["periods"]]
        asked = {"readers": study.columns.reader, "training": study.training}
        return [*ANALYSES, *filter(asked.get, asked)]

    @cached_property
    def layout(self) -> dict[str, Any]:
        """An audit's periods and baseline, and the number of each one's `partition`."""
        return self.entry("ingest").json("audit.json")

    def needs(self, step: str) -> list[str]:
        needs = [job for need in STEPS[kind(step)].needs for job in self._jobs(need)]
        return [*needs, *(self.analyses() if step == "results" else ())]

    def named(self, rule: str, key: str) -> str | None:
        """The step that a rule makes under a key, if this plan has one."""
        steps = self.analyses() if rule == "period" else self._jobs(rule)
        return next((step for step in steps if self.entry(step).key == key), None)

    def entry(self, step: str) -> Entry:
        if step not in self._entries:
            software = self.plan.software
            key = key_of(step, software.versions, software.source_sha256, self._depends_on(step))
            self._entries[step] = Entry(self.cache, kind(step), key)
        return self._entries[step]

    def _depends_on(self, step: str) -> list[Any]:
        plan = self.plan
        upstream = [self.entry(need).key for need in self.needs(step)]
        match kind(step):
            case "ingest":
                cuts = [(each.column, bool(each.cuts)) for each in plan.study.subgroups]
                unused = ("intervals", "sampling", "waive", "subgroups", "direction", "threshold")
                files = {
                    key: [(source.public(), split) for source, split in found]
                    for key, found in plan.tables.items()
                }
                fitting = ("training", "trainer", "depends_on", "fit_weights")
                return [
                    self._settings(*unused, *fitting, *_DECLARATIONS, *_GOALS),
                    [bool(each.trainer) for each in plan.study.classifiers.values()],
                    cuts,
                    files,
                    plan.locked_from,
                ]
            case "hygiene":
                return [upstream, self._settings("intervals", *_GOALS), plan.earlier_seals]
            case "fit" | "refit":
                return self._fit_depends_on(step)
            case (
                "criteria" | "metrics" | "compare" | "bootstrap" | "sweep" | "readers" | "training"
            ):
                tables = self.entry("ingest").digests()
                # What is waived decides which cases a figure is restated without; the reason not.
                goals = () if step == "criteria" else _GOALS
                settings = self._settings("waive", "read", "training", *goals)
                used: list[Any] = [settings, sorted(plan.study.waive)]
                if step == "training":
                    scores = [[each.sha256 for each in own] for own in plan.refit_scores.values()]
                    used = [self._settings("waive", *goals), scores]
                return [[tables[name] for name in CANONICAL], used, upstream[1:]]
            case "period":
                return self._period_depends_on(step.partition(":")[2])
            case "results":
                verdict = self.entry("hygiene").digests()["gate.json"]
                return [
                    verdict,
                    upstream[2:],
                    self._settings("read"),
                    plan.freeze,
                    self.changed_baseline,
                ]
            case "tables":
                return upstream
            case "figures":
                return [upstream, plan.software.templates_sha256, plan.study.report.extras]
        return [upstream, plan.provenance()["run"]]

    def _fit_depends_on(self, step: str) -> list[Any]:
        """Its own trainer's source, and no other classifier's."""
        study, settings = self.plan.study, self._settings(*_AFTER_FITTING)
        name = classifier_of(step, study)
        settings |= {
            "classifiers": settings["classifiers"][name],
            "intervals": study.intervals.seed,
        }
        if kind(step) == "fit":
            del settings["training"]
        cases = self.entry("ingest").digests()[CANONICAL[0]]
        return [cases, name, settings, self.plan.trainers[name].public(), self.plan.locked_from]

    def _period_depends_on(self, name: str) -> list[Any]:
        """Its own rows, the baseline's and those that a rule tunes on: no other period's."""
        study, files = self.plan.study, self.entry("ingest").digests()
        cuts = (cut for each in study.classifiers.values() for cut in each.threshold)
        tuned_on = sorted({cut.split for cut in cuts if isinstance(cut, Rule)})
        numbers = map(self.layout["partition"].get, (name, self.layout["baseline"], *tuned_on))
        tables = [[files.get(f"{number}/{each}") for each in CANONICAL[:2]] for number in numbers]
        settings = self._settings("waive", "read", "as_of", "maturity_days", "persistent")
        return [self.layout["baseline"], tables, files["locked.json"], settings, self.plan.baseline]

    @property
    def changed_baseline(self) -> str | None:
        """The digest that an audit's baseline should have had, if it has another."""
        plan = self.plan
        if not (plan.study.audit and self.passed):
            return None
        sha256 = plan.baseline["results_sha256"] if plan.baseline else self.layout["sha256"]
        return plan.study.audit.changed_from(sha256, plan.recorded_baseline)

    def _settings(self, *unused: str) -> dict[str, Any]:
        """The study without what only the report uses, and without the keys named.

        Naming what a step ignores, and not what it reads, means that a key added to the schema
        can cause a needless rerun but never a stale result.
        """
        exclude: dict[str, Any] = dict.fromkeys(
            ("title", "date", "report", "dossier", "data", *unused), True
        )
        exclude["classifiers"] = {"__all__": {"version", "file", "refit_scores", *unused}}
        exclude["truth"] = {"file"}
        exclude["audit"] = {"findings", "signatures", "baseline_result", "baseline_sha256", *unused}
        return self.plan.study.model_dump(mode="json", exclude=exclude)

    def sift(self, steps: Sequence[str]) -> bool:
        """Discard these steps' entries if they are damaged. Says whether all are ready to use."""
        unusable = {step for step in steps if not self.entry(step).intact()}
        # Later keys are read from both, and Snakemake waits only for hygiene.
        for step in unusable | ({"hygiene"} if "ingest" in unusable else set()):
            self.entry(step).discard()
        return not unusable

    def complete(self) -> bool:
        def done(steps: Sequence[str]) -> bool:
            return all(self.entry(step).receipt.exists() for step in steps)

        return done(GATE) and done(self.steps())

    def run(self, step: str, cores: int = 1) -> None:
        job = Job(self, step, cores)
        job.progress(0.0)
        with _IMPORTS:
            module = importlib.import_module(f"evalcore.workflow.{STEPS[kind(step)].job}")
        self.entry(step).store(getattr(module, kind(step))(job))
        memory.release()
        PROGRESS.info(label(step), extra={"share": None})


@dataclass(frozen=True)
class Job:
    """What a step's function is given. It returns its output files by name."""

    pipeline: Pipeline
    step: str
    cores: int

    @property
    def plan(self) -> Plan:
        return self.pipeline.plan

    @property
    def inputs(self) -> dict[str, Entry]:
        return {need: self.pipeline.entry(need) for need in self.pipeline.needs(self.step)}

    def progress(self, share: float) -> None:
        PROGRESS.info(label(self.step), extra={"share": share})
