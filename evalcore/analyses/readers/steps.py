"""The step that analyses a panel of readers."""

from evalcore.analyses.readers.settings import columns_of
from evalcore.pipeline.analysis import Analysis, AnalysisStep
from evalcore.pipeline.masks import Mask, hidden, shown
from evalcore.pipeline.steps import Step
from evalcore.study.schema import Study


class ReadersSteps(Analysis):
    steps = (
        AnalysisStep(
            name="readers",
            label="Analysing readers",
            work="evalcore.analyses.readers.jobs:readers",
            # The checks after the gate read the panel's AUCs.
            preview="evalcore.analyses.readers.jobs:readers",
            late=True,
        ),
    )

    def applies(self, study: Study) -> bool:
        return bool(columns_of(study).reader)

    def mask(self, step: Step, study: Study) -> Mask:
        if step.stage == "ingest" and self.applies(study):
            return shown("classifiers.*.threshold")  # It refuses a rule for a modality.
        return hidden("readers") if step.stage == "fit" else {}


EXTENSION = ReadersSteps()
