"""The steps that fit and refit classifiers, and the one that analyses the refits.

A job names its classifier by its place in the plan: `fit:2`, and `refit:2.1` for its first batch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from evalcore.analyses.training import kept_models
from evalcore.analyses.training.fitting.code import declared, dependencies
from evalcore.analyses.training.settings import (
    Training,
    classifiers_of,
    refits_key,
    settings_of,
    trained,
)
from evalcore.errors import InputError, listed
from evalcore.history.earlier_results import Earlier
from evalcore.pipeline import masks
from evalcore.pipeline.analysis import SCORES, Analysis, AnalysisStep, CaseTables, Run
from evalcore.pipeline.masks import Mask, hidden, if_given, only
from evalcore.pipeline.sources import Code, Source
from evalcore.pipeline.steps import Step
from evalcore.store.cache import LOOKED
from evalcore.study.schema import Study

#: What no fit reads, so that changing it repeats none.
_AFTER_FITTING: Mask = {
    **masks.READING,
    **masks.DECLARATIONS,
    **hidden("waive", "prevalence", "utilities", "curve", "calibration", "comparison"),
    **hidden("intersections", "classifiers.*.threshold", "classifiers.*.range"),
    "intervals": only("seed"),
}


@dataclass(frozen=True)
class FitInputs:
    """The cases, without any classifier's scores, and its own trainer's source alone."""

    cases: CaseTables
    code: Code
    folder: Path
    #: The model that a lock keeps, which takes the place of a fit.
    model: bytes | None = None
    #: Among how many jobs the classifier's refits are dealt.
    batches: int = 1


@dataclass(frozen=True)
class TrainingInputs:
    tables: CaseTables
    #: By classifier, the files that hold the scores of refits made elsewhere.
    refit_scores: dict[str, list[Source]]
    batches: int


def numbers_of(instance: str) -> list[int]:
    """The classifier's and, for refits, the batch's. Both count from 1."""
    return [int(number) for number in instance.split(".")]


def classifier_of(instance: str, study: Study) -> str:
    return list(study.classifiers)[numbers_of(instance)[0] - 1]


def _numbers_trained(study: Study) -> list[int]:
    return [number for number, name in enumerate(study.classifiers, 1) if name in trained(study)]


def _batches(run: Run) -> int:
    if not (training := settings_of(run.study)):
        return 0
    return 1 if run.in_memory else training.jobs


class _Fit(AnalysisStep):
    def instances(self, run: Run) -> list[str]:
        return [str(number) for number in _numbers_trained(run.study)]

    def mask(self, instance: str) -> Mask:
        at = numbers_of(instance)[0] - 1
        return {**_AFTER_FITTING, "classifiers": lambda every: dict([[*every.items()][at]])}

    def given(self, run: Run, instance: str) -> FitInputs:
        name, materials = classifier_of(instance, run.study), run.materials
        code, model = materials.code.get(name, Code()), materials.models.get(name)
        return FitInputs(run.tables(scores=False), code, materials.folder, model)


class _Refit(_Fit):
    def instances(self, run: Run) -> list[str]:
        batches = range(1, _batches(run) + 1)
        return [f"{number}.{batch}" for number in _numbers_trained(run.study) for batch in batches]

    def given(self, run: Run, instance: str) -> FitInputs:
        return replace(super().given(run, instance), batches=_batches(run))


class _Training(AnalysisStep):
    def instances(self, run: Run) -> list[str]:
        return [""] if settings_of(run.study) else []

    def mask(self, instance: str) -> Mask:
        return hidden("waive")

    def given(self, run: Run, instance: str) -> TrainingInputs:
        files, keys = run.materials.side_files, {n: refits_key(n) for n in run.study.classifiers}
        scores = {name: files[key] for name, key in keys.items() if key in files}
        return TrainingInputs(run.tables(), scores, _batches(run))


class TrainingSteps(Analysis):
    steps = (
        _Fit(
            name="fit",
            label="Fitting classifier",
            stage="fit",
            work="evalcore.analyses.training.jobs:fit",
            preview="evalcore.analyses.training.jobs:find_faults_in_fits",
            needs=("ingest",),
            outputs=(LOOKED,),
            gives=SCORES,
            several=True,
        ),
        _Refit(
            name="refit",
            label="Refitting, batch",
            stage="fit",
            work="evalcore.analyses.training.jobs:refit",
            preview="evalcore.analyses.training.jobs:find_faults_in_fits",
            needs=("ingest",),
            outputs=(LOOKED,),
            gives=None,
            several=True,
            minutes=240,
        ),
        _Training(
            name="training",
            label="Analysing refits",
            work="evalcore.analyses.training.jobs:training",
            preview="evalcore.analyses.training.jobs:find_faults_in_refit_scores",
            needs=("ingest", "fit", "refit"),
            late=True,
        ),
    )

    def applies(self, study: Study) -> bool:
        return bool(trained(study) or settings_of(study))

    def mask(self, step: Step, study: Study) -> Mask:
        if step.name == "ingest":
            # A study of training may lack a test split, and a trainer's features must be there.
            return {
                "training": if_given(Training()),
                "classifiers.*.trainer": if_given("trainer:make"),
                **hidden("classifiers.*.depends_on", "classifiers.*.fit_weights"),
            }
        return (
            {} if step.name in ("hygiene", "refit", "training", "results") else hidden("training")
        )

    def code(self, study: Study, folder: Path) -> dict[str, Code]:
        found = {}
        for name in trained(study):
            own, key = classifiers_of(study)[name], f"classifiers.{name}.trainer"
            paths, libraries = dependencies(str(own.trainer), folder, key)
            paths += declared(own.depends_on, folder)
            found[name] = Code(files=[Source.of(p, folder) for p in paths], libraries=libraries)
        return found

    def with_code(self, study: Study, names: Sequence[str]) -> Study:
        classifiers = classifiers_of(study)
        for name in trained(study):
            file, _, function = str(classifiers[name].trainer).rpartition(":")
            if file.endswith(".py"):
                # Before release 0.4.0, a plan gave only the last part of the file's path.
                alike = [each for each in names if PurePosixPath(each).name == file]
                places = [file] if file in names else alike
                if len(places) != 1:
                    raise InputError(f"The manifest does not say which file {listed([file])} is.")
                moved = {"trainer": f"{places[0]}:{function}"}
                classifiers[name] = classifiers[name].model_copy(update=moved)
        return study.model_copy(update={"classifiers": classifiers})

    def under_lock(self, study: Study) -> Study:
        """Nothing is fitted, so the error from training is left to the earlier result."""
        return masks.masked(study, hidden("training", "classifiers.*.refit_scores"))

    def locked_models(
        self, lock: Earlier, study: Study, code: Mapping[str, Code]
    ) -> dict[str, bytes]:
        return kept_models.kept_by(lock, study, code)


EXTENSION = TrainingSteps()
