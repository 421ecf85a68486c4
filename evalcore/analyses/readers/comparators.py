"""A margin may be meant for the modalities."""

from evalcore.analyses.comparison.margins import Comparators
from evalcore.analyses.readers.design import reader_study
from evalcore.cases.dataset import Dataset
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.views import Scores


class _Modalities(Comparators):
    def scores(self, data: Dataset, planner: TaskPlanner) -> list[Scores]:
        panel = reader_study(data, planner.study, planner.test)
        return [modality.readers[0] for modality in panel.modalities] if panel else []


EXTENSION = _Modalities()
