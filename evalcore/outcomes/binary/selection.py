"""Taking the test set, or a development split, out of the canonical tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from evalcore.cases.clusters import clusters
from evalcore.cases.dataset import Dataset, covariate
from evalcore.cases.labels import MOST_LEVELS, UNKNOWN, reading_order
from evalcore.cases.scales import check_thresholds
from evalcore.cases.spellings import may_differ
from evalcore.errors import InputError, suggestion
from evalcore.inference.arrays import Bools
from evalcore.inference.sample import Sample
from evalcore.outcomes.binary.tuning import tuned
from evalcore.outcomes.binary.views import Evaluated, Group, Scores
from evalcore.study.fields import Percent, label_form, plain
from evalcore.study.options import Rule
from evalcore.study.schema import Study, Subgroup

CROSSED = " × "


def select(
    data: Dataset, study: Study, holding: Callable[[str], Dataset] | None = None
) -> Evaluated:
    """The test set, with every threshold settled. `holding` finds other splits kept elsewhere."""
    # Hygiene has checked the others. These had no scores then.
    fitted = [name for name, each in study.classifiers.items() if each.fitted]
    check_thresholds(data, study.only(fitted))
    holding = holding or (lambda _: data)
    split = cache(lambda name: split_of(data if name == "test" else holding(name), study, name))
    test, classifiers = split("test"), []
    tuning: list[dict[str, Any]] = []
    for position, (name, classifier) in enumerate(study.classifiers.items()):
        scores, thresholds = test.classifiers[position], []
        for threshold in classifier.threshold:
            if isinstance(threshold, Rule) and data.locked is not None:
                kept = [each for each in data.locked if each["classifier"] == name]
                tuning.append(kept[sum(each["classifier"] == name for each in tuning)])
                threshold = tuning[-1]["threshold"]
            elif isinstance(threshold, Rule):
                source = split(threshold.split)
                _check_weights(holding(threshold.split), threshold.split)
                view = source.view(source.classifiers[position])
                tuning.append(tuned(threshold, view, study, f"classifiers.{name}.threshold"))
                threshold = tuning[-1]["threshold"]
            thresholds.append(float(threshold))
        thresholds = thresholds or scores.implied_thresholds
        distinct = list(dict.fromkeys(thresholds))
        classifiers.append(replace(scores, thresholds=distinct, planned=thresholds))
    groups = groups_of(data, study, data.analysed, crossed=True)
    return replace(
        test,
        classifiers=classifiers,
        groups=_with_unlabelled(groups, data, study) if study.criteria else groups,
        tuning=tuning,
        train=split("train") if study.has_splits and not study.audit else None,
    )


def _with_unlabelled(groups: list[Group], data: Dataset, study: Study) -> list[Group]:
    unlabelled = data.in_test & (data.cases["excluded"] == "no_truth").to_numpy()
    if not unlabelled.any():
        return groups
    wider = groups_of(data, study, data.analysed | unlabelled, crossed=True)
    known = ([x for x in each.levels if UNKNOWN not in x.split(CROSSED)] for each in wider)
    return [
        replace(group, unlabelled=[level for level in levels if level not in group.levels])
        for group, levels in zip(groups, known, strict=True)
    ]


def _check_weights(data: Dataset, split: str) -> None:
    blank = data.cases["weight"][data.in_split(split) & data.usable].isna()
    if blank.any() and not blank.all():
        raise InputError(
            f"columns.weight: {blank.sum():,} of the {len(blank):,} rows of the {split} split have "
            "no weight, and a threshold is chosen there. Give all of them one, or none."
        )


def groups_of(data: Dataset, study: Study, rows: Bools, *, crossed: bool = False) -> list[Group]:
    """The plan's subgroup columns on some rows, and the site if it is not among them."""
    cases, site = data.cases, study.columns.site
    # An audit compares no levels, and a period may lack the reference.
    ignored = {"reference": None} if study.audit else {}
    planned = [
        each.model_copy(update={"exact": study.exact(each.column), **ignored})
        for each in study.subgroups
    ]
    groups = [_group(each, cases[covariate(each.column)][rows]) for each in planned]
    named = [plain(each.column) for each in study.subgroups]
    if site and plain(site) not in named and cases["site"].nunique() <= MOST_LEVELS:
        sites = cases["site"][rows]
        sites = sites.cat.set_categories(sites.cat.categories.union([UNKNOWN])).fillna(UNKNOWN)
        groups.append(_group(Subgroup(column=site, exact=study.exact(site)), sites))
    by_name = {group.name: group for group in groups}
    intersections = study.intersections if crossed else []
    return groups + [_crossed([by_name[name] for name in names]) for names in intersections]


def split_of(data: Dataset, study: Study, split: str) -> Evaluated:
    """The rows of one split that are not excluded, without thresholds or subgroups."""
    return rows_of(data, study, data.in_split(split) & data.usable)


def rows_of(data: Dataset, study: Study, rows: Bools) -> Evaluated:
    weight = data.cases["weight"].to_numpy()[rows]
    weighted = study.columns.weight and not np.isnan(weight).any()
    sample = Sample(data.positive[rows], weight if weighted else None, clusters(data, rows))
    classifiers = [
        Scores(name, data.score(name)[rows], each.direction, scale=each.scale)
        for name, each in study.classifiers.items()
    ]
    enriched = study.sampling == "enriched"
    # Either sign alone is also seen under partial verification.
    by_class = enriched and sample.weights_apart
    return Evaluated(
        replace(sample, weighted_by_class=by_class),
        classifiers,
        enriched=enriched,
        agreement=not study.truth.reference_standard,
    )


def _group(subgroup: Subgroup, values: pd.Series) -> Group:
    """The levels that occur in the test set, in reading order, with the unknown level last."""
    if subgroup.cuts:
        cuts = [
            cut.typed if isinstance(cut, Percent) else repr(cut).removesuffix(".0")
            for cut in subgroup.cuts
        ]
        between = [f"{low} to <{high}" for low, high in pairwise(cuts)]
        names = [f"<{cuts[0]}", *between, f"≥{cuts[-1]}", UNKNOWN]
        codes = np.where(values.isna(), len(names) - 1, np.digitize(values, subgroup.cuts))
        used = np.unique(codes).tolist()
    else:
        codes, distinct = values.factorize()
        names = list(distinct)
        used = sorted(range(len(names)), key=lambda code: reading_order(names[code]))
    position = np.zeros(len(names), np.int16)
    position[used] = range(len(used))
    levels = [names[code] for code in used]
    reference, exact = _reference(subgroup, levels), subgroup.exact
    return Group(subgroup.column, levels, position[codes], reference, exact=exact)


def find_level(typed: str, levels: list[str], exact: bool | None = None) -> str | None:
    """The level that the plan means. Case is ignored only as it is among the levels themselves."""

    def form(text: str) -> str:
        return (text if exact else label_form(text)).replace(">=", "≥").replace(" ", "")

    if typed in levels:
        return typed
    found = [level for level in levels if form(level) == form(typed)]
    if found and exact is None and may_differ([typed, found[0]]):
        raise InputError(
            f"The plan names the level {typed!r}, and the test set has {found[0]!r}, which may be "
            "another thing. Spell it as the data do, or give its subgroup `exact: true` or `false`."
        )
    return found[0] if len(found) == 1 else None


def _reference(subgroup: Subgroup, levels: list[str]) -> str | None:
    if subgroup.reference is None:
        return None
    if found := find_level(subgroup.reference, levels, subgroup.exact):
        return found
    raise InputError(
        f"subgroups: the test set has no level {subgroup.reference!r} of {subgroup.column!r} to be "
        f"the reference. {suggestion(subgroup.reference, levels)}"
    )


def _crossed(groups: list[Group]) -> Group:
    """The combinations of levels that occur."""
    name = CROSSED.join(group.name for group in groups)
    codes, levels = groups[0].codes, groups[0].levels
    for group in groups[1:]:
        size = len(group.levels)
        used, codes = np.unique(codes.astype(np.int32) * size + group.codes, return_inverse=True)
        if len(used) > MOST_LEVELS:
            raise InputError(
                f"intersections: {name} has over {MOST_LEVELS} combinations. Cross fewer levels."
            )
        levels = [f"{levels[code // size]}{CROSSED}{group.levels[code % size]}" for code in used]
    said = {group.exact for group in groups}
    exact = next(each for each in (True, None, False) if each in said)
    return Group(name, levels, codes.astype(np.int16), exact=exact)


def in_reading_order(levels: list[str]) -> list[str]:
    return sorted(levels, key=reading_order)
