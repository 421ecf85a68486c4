"""The frozen baseline: from its own rows, or as an earlier result stored it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from evalcore.analysis.audit.cohort import Cohort, Json, Slice, bin_names
from evalcore.errors import InputError, listed
from evalcore.stats import auc
from evalcore.stats.arrays import Ints
from evalcore.stats.backtests import event_rate
from evalcore.stats.comparison import mover
from evalcore.stats.estimate import Inference, NotEstimable, critical_value
from evalcore.stats.sample import correlation
from evalcore.stats.stability import Spread
from evalcore.study.schema import Study


def measured(cohort: Cohort, piece: Slice, name: str | None) -> tuple[Inference, Ints]:
    """A classifier's AUC or, without a name, the prevalence; and the rows behind it."""
    if name is None:
        rows = cohort.known(piece[2])
        return event_rate(cohort.sample.take(rows)), rows
    view = cohort.view(name, piece)
    if not len(view.rows):
        raise NotEstimable("no outcome is known")
    return auc.envelope(view.ranking), view.rows


def snapshot(cohort: Cohort, *, areas: bool) -> Json:
    """What a later audit needs of these cases: bin edges, shares and, if asked, their AUCs."""
    frozen, level = cohort.frozen_bins(), cohort.study.intervals.level
    binned, slices = cohort.binned(frozen), []
    enriched = cohort.all.enriched and cohort.sample.weight is None
    for piece in cohort.slices:
        figures = []
        for name in [None] * (not enriched) + list(cohort.scores if areas else ()):
            with suppress(NotEstimable):
                found = measured(cohort, piece, name)[0].at(1 - level)
                ends = {key: getattr(found, key) for key in ("estimate", "lower", "upper")}
                figures.append({"classifier": name, **ends})
        spreads = [
            {"kind": kind, "name": name, "shares": spread.shares.tolist(), "size": spread.size}
            for (kind, name), spread in cohort.spreads(binned, piece).items()
        ]
        place = {"group": piece[0], "level": piece[1], "rows": len(piece[2])}
        slices.append(place | {"figures": figures, "spreads": spreads})
    directions = {name: each.direction for name, each in cohort.scores.items()}
    bins = [each | {"names": bin_names(each)} for each in frozen]
    return {
        "level": level,
        "enriched": enriched,
        "directions": directions,
        "bins": bins,
        "slices": slices,
    }


def stored_snapshot(results: Json, study: Study) -> Json:
    """An audit hands on its own baseline, and any other result its test set."""
    found = (results.get("audit") or {}).get("baseline", {}).get("snapshot") or results.get(
        "snapshot"
    )
    if not found:
        raise InputError(
            "audit.baseline_result: that result holds no bins, as it failed hygiene or is from "
            "evalcore 0.1. Run its study again, and seal it."
        )
    own = {name: each.direction for name, each in study.classifiers.items()}
    champion = study.champion
    if own[champion] != found["directions"].get(champion):
        raise InputError(
            f"audit.baseline_result: it has no classifier {champion!r} in the same direction, only "
            f"{listed(found['directions'])}. Give the champion the name that it has there."
        )
    if results.get("audit"):
        return found
    areas: dict[tuple[str, str], list[Json]] = {}
    for each in results["estimates"]:
        if (each["metric"], each["primary"], each["versus"]) == ("auc", True, None) and each[
            "estimate"
        ] is not None:
            ends = {key: each[key] for key in ("classifier", "estimate", "lower", "upper")}
            areas.setdefault((each["group"], each["level"]), []).append(ends)
    slices = [
        each | {"figures": each["figures"] + areas.get((each["group"], each["level"]), [])}
        for each in found["slices"]
    ]
    return found | {"slices": slices}


@dataclass(eq=False)
class Baseline:
    """`cohort` is None for an earlier result, whose rows are not to be had."""

    snapshot: Json
    cohort: Cohort | None = None

    @classmethod
    def of(cls, cohort: Cohort) -> "Baseline":
        return cls(snapshot(cohort, areas=True), cohort)

    @cached_property
    def _slices(self) -> dict[tuple[str | None, str | None], Json]:
        return {(each["group"], each["level"]): each for each in self.snapshot["slices"]}

    def spread(self, piece: Slice, key: tuple[str, str]) -> Spread:
        for each in self._slices.get(piece[:2], {}).get("spreads", ()):
            if (each["kind"], each["name"]) == key:
                return Spread(np.array(each["shares"]), each["size"])
        return Spread(np.zeros(0), 0)

    def comparable(self, cohort: Cohort, then: Spread) -> Spread:
        """The baseline's spread, if a period's can be set against it."""
        if self.snapshot["enriched"] and cohort.all.has_prevalence:
            raise NotEstimable("the baseline is an enriched sample, with another mix of classes")
        if then.size and not then.shares[:-1].any():
            raise NotEstimable("the baseline has no values of it")
        return then

    def figure(self, piece: Slice, name: str | None) -> Json:
        for each in self._slices.get(piece[:2], {}).get("figures", ()):
            if each["classifier"] == name:
                return each
        enriched = name is None and self.snapshot["enriched"]
        raise NotEstimable(
            f"the baseline {'is an enriched sample' if enriched else 'has no such figure'}"
        )

    def change(self, cohort: Cohort, piece: Slice, name: str | None) -> Inference:
        """A period's figure minus the baseline's, allowing for the subjects in both."""
        now, rows = measured(cohort, piece, name)
        self.figure(piece, name)
        if not self.cohort:
            raise NotEstimable("the baseline's rows are needed to find shared subjects")
        [own] = (each for each in self.cohort.slices if each[:2] == piece[:2])
        then, own_rows = measured(self.cohort, own, name)
        return mover(now, then, _shared(cohort, rows, now, self.cohort, own_rows, then))

    def unpaired_change(self, cohort: Cohort, piece: Slice, name: str | None) -> Inference:
        """The same from the baseline's stored limits, as if no subject were in both."""
        now, stored = measured(cohort, piece, name)[0], self.figure(piece, name)
        then = Inference(
            estimate=stored["estimate"], method="stored", note="The baseline has no interval."
        )
        if stored["lower"] is not None:
            then = replace(then, limits=_rescaled(stored, self.snapshot["level"]))
        return replace(mover(now, then, 0), method="unpaired")


def _rescaled(stored: Json, level: float) -> Callable[[float], tuple[float, float]]:
    def limits(alpha: float) -> tuple[float, float]:
        factor, value = critical_value(alpha) / critical_value(1 - level), stored["estimate"]
        lower, upper = (value + factor * (stored[end] - value) for end in ("lower", "upper"))
        return max(lower, 0.0), min(upper, 1.0)

    return limits


def _shared(
    one: Cohort, rows: Ints, first: Inference, other: Cohort, other_rows: Ints, second: Inference
) -> float:
    """The correlation of two cohorts' figures, through the subjects that they share."""
    if one.identifiers is None or other.identifiers is None or not (first.errors and second.errors):
        return 0.0
    sides = []
    for cohort, own, errors in ((one, rows, first.errors()), (other, other_rows, second.errors())):
        assert cohort.identifiers is not None
        subject = cohort.sample.subject
        firsts = own if subject is None else own[np.unique(subject[own], return_index=True)[1]]
        sides.append(pd.Series(errors, cohort.identifiers.iloc[firsts].to_numpy()))
    aligned = sides[0].align(sides[1], fill_value=0)
    return correlation(*(each.to_numpy() for each in aligned))
