"""The figures of each level, for the bootstrap."""

from collections.abc import Iterator

from evalcore.analyses.subgroups.estimates import level_views
from evalcore.outcomes.binary.resampled import BootstrapTasks
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Task


class _Levels(BootstrapTasks):
    def of_own_views(self, planner: TaskPlanner) -> Iterator[Task]:
        for _, views in level_views(planner.test):
            while views:
                yield from planner.of_view(views.pop(0))


EXTENSION = _Levels()
