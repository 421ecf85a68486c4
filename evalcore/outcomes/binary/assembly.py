"""The keys of `results.json` that a binary outcome has."""

from evalcore.outcomes.binary.layout import (
    BEST_POINTS,
    CURVES,
    HULLS,
    THRESHOLDS,
    BinaryDesign,
)
from evalcore.outcomes.binary.settings import settings_of
from evalcore.results.assembly import Assembly, Contribution, declared
from evalcore.results.layout import Gate
from evalcore.results.part import Part
from evalcore.study.schema import Study


class _Binary(Assembly):
    def contribute(self, whole: Part, study: Study, gate: Gate) -> Contribution:
        settings = settings_of(study)
        design = BinaryDesign(
            prevalence=settings.prevalence,
            utilities=settings.utilities.model_dump() if settings.utilities else None,
            classifiers=declared(study, gate["evaluated"]),
        )
        keys = whole.published(CURVES, THRESHOLDS, BEST_POINTS, HULLS)
        return Contribution(design=design, keys=keys)


EXTENSION = _Binary()
