import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from evalcore import InputError
from evalcore.inference.estimate import Inference, wald_limits
from evalcore.inference.score_intervals import proportion
from evalcore.inference.significance import heterogeneity
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from tests.support.results import find, limits
from tests.support.studies import evaluate


def table(rows=600):
    random = np.random.default_rng(3)
    y = random.random(rows) < 0.4
    return pd.DataFrame(
        {
            "y": y,
            "s": random.normal(size=rows) + y,
            "sex": random.choice(["F", "M", ""], rows, p=[0.2, 0.35, 0.45]),
            "age": random.integers(20, 90, rows),
        }
    )


def test_an_intersection_is_the_rows_in_both_levels_at_every_threshold():
    frame, subgroups = table(), ["sex", {"column": "age", "cuts": [40, 85]}]
    results = evaluate(
        frame, {"threshold": [0, 1]}, subgroups=subgroups, intersections=["sex", "age"]
    )
    for level, rows in {
        "F × <40": frame[(frame.sex == "F") & (frame.age < 40)],
        "unknown × ≥85": frame[(frame.sex == "") & (frame.age >= 85)],
    }.items():
        for threshold in (0, 1):
            record = find(results, "specificity", level=level, at={"threshold": threshold})
            negatives = rows.s[~rows.y]
            assert record["group"] == "sex × age"
            assert record["estimate"] == approx((negatives < threshold).mean())
            assert record["too_small"] == (len(negatives) < 20)
    assert find(results, "auc")["too_small"] is None


def test_levels_are_compared_with_the_largest_known_one_by_newcombes_interval():
    results = evaluate(table(), {"threshold": 0.5}, subgroups=["sex"])
    women, men = (find(results, "sensitivity", level=level) for level in "FM")
    counts = [r[field] for r in (women, men) for field in ("numerator", "denominator")]
    record = find(results, "sensitivity_difference", level="F")
    assert record["versus_level"] == "M"
    assert limits(record) == approx(confint_proportions_2indep(*counts, method="newcomb"))
    family = [r for r in results["estimates"] if r["metric"] == "sensitivity_difference"]
    adjusted = multipletests([r["p"] for r in family], method="holm")[1]
    assert [r["p_adjusted"] for r in family] == approx(adjusted)


def test_two_levels_get_one_p_value():
    subgroups = [{"column": "age", "cuts": [50], "reference": ">= 50"}]
    results = evaluate(table(), subgroups=subgroups)
    difference = find(results, "auc_difference", level="<50")
    assert find(results, "auc_heterogeneity")["p"] == approx(difference["p"])


def test_heterogeneity_of_normal_estimates_is_cochrans_q():
    values, ses = np.array([0.1, 0.4, 0.25, 0.9]), np.array([0.1, 0.2, 0.05, 0.3])
    figures = [
        Inference(estimate=value, method="wald", limits=wald_limits(value, se))
        for value, se in zip(values, ses, strict=True)
    ]
    found, expected = heterogeneity(figures, np.eye(4)), combine_effects(values, ses**2)
    assert [found.estimate, found.p] == approx(list(expected.test_homogeneity()))


@pytest.mark.parametrize(("rate", "sizes"), [(0.5, [200] * 3), (0.95, [10, 20, 50, 300, 30])])
def test_heterogeneity_is_seldom_found_where_there_is_none(rate, sizes):
    random, found = np.random.default_rng(0), []
    for _ in range(600):
        hits = [random.random(size) < rate for size in sizes]
        figures = [proportion(each.mean(), each, BinarySample(each).everyone) for each in hits]
        found.append(heterogeneity(figures, np.eye(len(sizes))).p < 0.05)
    assert np.mean(found) < 0.05 + 2.5 * np.sqrt(0.05 * 0.95 / 600)


def test_subjects_in_both_levels_tie_them_together():
    """Each subject's two eyes have the same score, so the sides cannot differ by chance."""
    one = table(200).assign(id=range(200))
    frame = pd.concat([one.assign(side="left"), one.assign(side="right")])
    tied, apart = (
        find(evaluate(frame, subgroups=["side"], columns=columns), "auc_difference", level="right")
        for columns in ({"subject": "id"}, {})
    )
    assert np.ptp(limits(tied)) < 0.2 * np.ptp(limits(apart))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"subgroups": [{"column": "sex", "reference": "X"}]}, "no level 'X'"),
        ({"subgroups": ["sex"], "intersections": ["sex", "age"]}, "'age' is not under subgroups"),
        ({"subgroups": ["sex"], "intersections": ["sex", "sex"]}, "two or more different"),
    ],
)
def test_faults_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        evaluate(table(), **keys)
