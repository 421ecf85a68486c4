"""Of the differences between classifiers, only that in AUC can be resampled."""

from collections.abc import Iterable

from evalcore.analyses.comparison.differences import difference_tasks
from evalcore.outcomes.binary.resampled import BootstrapTasks
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Task
from evalcore.outcomes.binary.views import ClassifierView


class _Differences(BootstrapTasks):
    def of_overall(self, planner: TaskPlanner, views: list[ClassifierView]) -> Iterable[Task]:
        return difference_tasks(planner, views, ["auc"])


EXTENSION = _Differences()
