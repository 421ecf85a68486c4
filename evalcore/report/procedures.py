"""Looking up the records that describe a training procedure or a panel of readers."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

Record = dict[str, Any]

#: What a reader calls each figure of a training procedure, in the report's order.
TRAINING = {
    "auc_resubstitution": "Resubstitution",
    "auc_out_of_bag": "Out of bag",
    "auc_632": ".632",
    "auc_632_plus": ".632+",
    "auc_cross_validation": "Cross-validation",
    "auc_refitted": "Bootstrap refits, on the test set",
    "auc_jackknife": "Jackknife, from resubstitution",
    "auc_jackknife_test": "Jackknife, from the test set",
    "auc_extrapolated_resubstitution": "Fukunaga–Hayes, from resubstitution",
    "auc_extrapolated": "Fukunaga–Hayes, from new cases",
}
_CURVES = ("auc_learning_curve", "auc_learning_curve_resubstitution")
_VARIANCES = ("auc_variance_training", "auc_variance_test")
COMPONENTS = {
    "variance_reader": "Reader",
    "variance_modality_reader": "Reader × modality",
    "variance_error": "Cases, and the reader’s own noise",
    "cov1": "Cov1: one reader, two modalities",
    "cov2": "Cov2: two readers, one modality",
    "cov3": "Cov3: two readers, two modalities",
}


def of_procedure(record: Record) -> bool:
    """The resubstitution AUC of the model that was evaluated is that model's own."""
    if record["metric"] == "auc_resubstitution":
        return bool(record["method"] == "refit")
    return record["metric"] in (*TRAINING, *_CURVES, *_VARIANCES)


def of_readers(record: Record, modalities: Collection[str]) -> bool:
    return record["method"] in ("orh", "orh_guarded") or record["classifier"] in modalities


class Procedures:
    def __init__(self, content: dict[str, Any], estimates: list[Record]) -> None:
        self.described: list[Record] = content.get("training", [])
        self.records = [r for r in estimates if of_procedure(r)]
        self._searched = [
            *self.records,
            *(r for r in estimates if r["metric"] == "auc_resubstitution"),
        ]

    def get(self, classifier: str, metric: str) -> Record | None:
        wanted = classifier, metric
        return next((r for r in self._searched if (r["classifier"], r["metric"]) == wanted), None)

    def curve(self, classifier: str, metric: str) -> list[Record]:
        points = (r for r in self.records if (r["classifier"], r["metric"]) == (classifier, metric))
        return [point for point in points if point["estimate"] is not None]

    @property
    def leading(self) -> list[str]:
        """The figures on new cases that have an interval, the least biased first."""
        return self.present("auc_cross_validation", "auc_632_plus")

    def present(self, *metrics: str) -> list[str]:
        return [m for m in metrics if any(record["metric"] == m for record in self._searched)]


class Panels:
    def __init__(self, content: dict[str, Any], estimates: list[Record]) -> None:
        self.design: Record = content["design"].get("readers") or {}
        self.modalities: list[str] = list(self.design.get("modalities", ()))
        self.curves: list[Record] = content.get("reader_curves", [])
        self.records = [r for r in estimates if of_readers(r, self.modalities)]
        self._figures: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
        for r in self.records:
            if r["versus"] is None and r["primary"]:
                self._figures[
                    r["classifier"], r["metric"], r["reader"], r["group"], r["level"]
                ] += [r]

    def get(
        self,
        modality: str | None,
        metric: str,
        threshold: float | None = None,
        reader: str | None = None,
        place: tuple[str | None, str | None] = (None, None),
    ) -> Record | None:
        found = self._figures[modality, metric, reader, *place]
        return next((r for r in found if (r["at"] or {}).get("threshold") == threshold), None)

    def thresholds(self, modality: str) -> list[float]:
        return [
            r["at"]["threshold"] for r in self._figures[modality, "sensitivity", None, None, None]
        ]

    @property
    def has_thresholds(self) -> bool:
        return any(map(self.thresholds, self.modalities))

    @property
    def differences(self) -> list[Record]:
        overall = (r for r in self.records if r["group"] is None and r["primary"])
        return [r for r in overall if r["versus"] is not None]

    @property
    def any_guarded(self) -> bool:
        return any(r["method"] == "orh_guarded" for r in self.records)

    def guarded(self, difference: Record) -> Record | None:
        """The wider interval on which the difference's verdicts must hold too."""
        same = ("classifier", "versus", "metric", "group", "level", "at", "versus_threshold")
        wider = (r for r in self.records if r["method"] == "orh_guarded")
        return next((r for r in wider if all(r[key] == difference[key] for key in same)), None)

    def standalone_areas(self) -> dict[str, float]:
        """Each standalone classifier's AUC on the cases that the panel read."""
        return {
            r[side]: r[f"{side}_estimate"]
            for r in self.differences
            for side in ("classifier", "versus")
            if r["metric"] == "auc" and r["estimate"] is not None and r[side] not in self.modalities
        }

    @property
    def places(self) -> list[tuple[str, str]]:
        """The subgroups, each a column and a level."""
        return list({(r["group"], r["level"]): None for r in self.records if r["group"]})

    def repeated(self, modality: str) -> list[str]:
        """The readers who read some cases again."""
        readers = self.design["readers"]
        return [each for each in readers if self.get(modality, "weighted_kappa_within", None, each)]
