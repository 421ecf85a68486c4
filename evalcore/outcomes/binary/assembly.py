"""The keys of `results.json` that a binary outcome has."""

from collections.abc import Collection

from evalcore.outcomes.binary.layout import (
    BEST_POINTS,
    CURVES,
    HULLS,
    THRESHOLDS,
    BinaryDesign,
    DeclaredClassifier,
)
from evalcore.outcomes.binary.settings import settings_of
from evalcore.results.assembly import Assembly, Contribution
from evalcore.results.layout import Gate
from evalcore.results.part import Part
from evalcore.study.schema import Study


def declared(study: Study, names: Collection[str]) -> dict[str, DeclaredClassifier]:
    """How to read the scores of some classifiers, in the plan's order."""
    return {
        name: {"ratings": list(each.ratings), "direction": each.direction, "scale": each.scale}
        for name, each in study.only(names).classifiers.items()
    }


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
