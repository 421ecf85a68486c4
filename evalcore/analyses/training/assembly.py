"""The key `training` of `results.json`."""

from evalcore.analyses.training.layout import TRAINING
from evalcore.results.assembly import Assembly, Contribution
from evalcore.results.layout import Gate
from evalcore.results.part import Part
from evalcore.study.schema import Study


class _Training(Assembly):
    def contribute(self, whole: Part, study: Study, gate: Gate) -> Contribution:
        return Contribution(keys=whole.published(TRAINING))


EXTENSION = _Training()
