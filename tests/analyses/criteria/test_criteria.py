import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from evalcore import InputError
from tests.support.commands import run
from tests.support.direct import run_here
from tests.support.results import find
from tests.support.studies import CALLS, evaluate, plan, scored, three_classifiers, write_study

LOWER = proportion_confint(44, 51, method="wilson")[0]


def goal(above=None, metric="sensitivity", **keys):
    return {"metric": metric, "above": above, **keys}


def verdicts(frame, *criteria, classifier=None, **keys):
    return evaluate(frame, classifier, criteria=list(criteria), **keys)["criteria"]


THREE = {name: {"score": name, "threshold": 1, "scale": "logit"} for name in "stu"}


def test_a_level_without_any_label_misses_a_criterion_on_every_level():
    frame = three_classifiers()
    frame = frame.assign(y=frame.y.astype(float).where(frame.site == "A"))
    found = verdicts(frame, goal(0.6, "auc", group="site"), subgroups=["site"])
    assert [(each["level"], each["met"]) for each in found] == [("A", True), ("B", False)]


def test_a_criterion_is_judged_on_the_limit_and_not_the_estimate():
    missed, met = verdicts(CALLS, goal(0.8), goal(0.74))
    assert (missed["estimate"], missed["limit"]) == approx((44 / 51, LOWER))
    assert [missed[key] for key in ("classifier", "versus", "bound", "met")] == [
        "s",
        None,
        0.8,
        False,
    ]
    assert met["met"]
    [equal] = verdicts(CALLS, goal(met["limit"]))
    assert not equal["met"]


def test_a_fixed_order_ends_at_the_first_miss():
    criteria = goal(0.9, "specificity"), goal(0.8), goal(0.5)
    assert [each["met"] for each in verdicts(CALLS, *criteria)] == [True, False, True]
    ordered = verdicts(CALLS, *criteria, acceptance={"order": "fixed"})
    assert [(each["tested"], each["met"]) for each in ordered] == [
        (True, True),
        (True, False),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("frame", "criterion", "keys"),
    [
        (scored([0.3], [0.1, 0.2]), goal(0.01, "ppv"), {"classifier": {"threshold": 0.5}}),
        (CALLS, goal(0.01, "ppv"), {"sampling": "enriched"}),
        (scored([4, 5, 6], [1, 2, 3]), goal(0.1, "auc"), {"intervals": {"auc": "percentile"}}),
        (CALLS.assign(g="x"), goal(0.1, group="g", level="absent"), {"subgroups": "g"}),
    ],
)
def test_a_figure_without_a_limit_does_not_meet_its_criterion(frame, criterion, keys):
    [verdict] = verdicts(frame, criterion, **keys)
    assert (verdict["limit"], verdict["met"]) == (None, False)
    assert verdict["note"]


@pytest.mark.parametrize("word", [None, "Equivocal ", "ERROR"])
def test_a_classifier_does_not_pass_by_abstaining(word):
    frame = scored([1] * 44 + [word] * 7, [1] + [0] * 168)
    classifier = {"equivocal": "equivocal", "failed": "error"}
    results = evaluate(frame, classifier, criteria=goal(0.8))
    [verdict] = results["criteria"]
    assert (verdict["estimate"], verdict["limit"]) == approx((1, LOWER))
    assert (verdict["worst_case"], verdict["met"]) == (True, False)
    counts = {kind: each["positives"] for kind, each in results["flow"]["no_result"]["s"].items()}
    assert counts == {"equivocal": 7 * (word == "Equivocal "), "failed": 7 * (word == "ERROR")}
    assert results["confusion"][0]["no_result"] == 7
    [lenient] = verdicts(
        frame, goal(0.8), classifier=classifier, acceptance={"missing": "excluded"}
    )
    assert lenient["met"]


def test_a_number_can_be_the_code_for_no_result():
    frame = scored([0.9, -1, 0.8], [0.1, 0.2, -1.0])
    results = evaluate(frame, {"failed": -1, "scale": "probability"})
    assert (find(results, "auc")["n"], results["flow"]["no_result"]["s"]["failed"]["rows"]) == (
        4,
        2,
    )


@pytest.mark.parametrize(
    "intervals", [{}, {"auc": "bca", "proportion": "percentile", "replicates": 200}]
)
def test_a_verdict_has_the_limit_of_the_primary_record(intervals):
    criteria = [
        goal(0.5, "auc"),
        goal(-0.1, "auc", versus=["t", "u"]),
        goal(-0.1, versus="u"),
        goal(0.5, group="site"),
        goal(0.01, "ppv", prevalence=0.1),
        goal(0.5, "partial_auc_mcclish"),
        goal(0.1, "net_benefit", risk=0.2),
        goal(None, "brier", below=0.2),
        goal(0.5, "calibration_slope", below=4),
    ]
    results = evaluate(
        three_classifiers(),
        classifiers=THREE,
        criteria=[each | {"classifier": "s"} for each in criteria],
        subgroups="site",
        prevalence=0.1,
        columns={"subject": "id"},
        intervals=intervals,
    )
    assert [each["number"] for each in results["criteria"]] == [1, 2, 2, 3, 4, 4, 5, 6, 7, 8, 9, 9]
    for verdict in results["criteria"]:
        record = find(
            results, verdict["metric"], **{k: verdict[k] for k in ("versus", "level", "at")}
        )
        assert verdict["limit"] == record["lower" if verdict["side"] == "above" else "upper"]


def test_a_difference_runs_from_the_criterions_classifier_whatever_the_plans_order():
    criterion = goal(-0.5, "auc", classifier="t", versus="s")
    results = evaluate(three_classifiers(), classifiers=THREE, criteria=criterion)
    assert results["criteria"][0]["limit"] == approx(-find(results, "auc", versus="t")["upper"])


def test_a_threshold_is_named_by_value_rating_or_rule():
    frame = three_classifiers().assign(split=["tune", "test"] * 200)
    classifier = {"threshold": [0.5, "youden", {"specificity": 0.8}, {"specificity": 0.9}]}
    criteria = [goal(0.1, threshold=name) for name in ("0.50", "youden", "specificity 0.9")]
    results = evaluate(frame, classifier, criteria=criteria, columns={"split": "split"})
    tuned = [each["threshold"] for each in results["thresholds"]]
    assert [each["at"]["threshold"] for each in results["criteria"]] == [0.5, tuned[0], tuned[2]]
    rated = {"ratings": ["low", "mid", "high"], "threshold": ["mid", "high"]}
    [verdict] = verdicts(
        scored(["high", "mid"], ["low"]), goal(0.1, threshold="High"), classifier=rated
    )
    assert verdict["numerator"] == 1


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        (goal(80), "Write 80% as 0.8"),
        (goal(), "it has no goal"),
        (goal(0.5, "sensitivty"), "Did you mean 'sensitivity'"),
        (goal(0.5, classifier="z"), "no classifier 'z'"),
        (goal(0.5), "set `threshold` to one of"),
        (goal(0.5, threshold=7), "set `threshold` to one of"),
        (goal(0.5, "auc", threshold=0), "does not depend on a threshold"),
        (goal(0.5, "auc", prevalence=0.1), "not estimated at 'prevalence'"),
        (goal(0.5, "auc", group="sex"), "not a subgroup column"),
        (goal(0.5, "auc", level="A"), "needs `group`"),
        (goal(0.5, "auc", versus="s"), "named twice"),
        (goal(None, "brier", below=0.2), "needs probabilities"),
        (goal(0.5, "utility", threshold=0), "needs `utilities`"),
        (goal(0.5, "partial_auc", specificity=0.9), "write the range"),
        (goal(0.5, "positive_percent_agreement"), "no reference standard"),
    ],
)
def test_a_criterion_that_cannot_be_judged_is_refused(criterion, message):
    with pytest.raises(InputError, match=message):
        verdicts(three_classifiers(), criterion, classifier={"threshold": [0, 1]})


def test_against_a_comparator_there_is_only_agreement():
    truth = {"column": "y", "reference_standard": False}
    results = evaluate(CALLS, truth=truth, criteria=goal(0.7, "positive_percent_agreement"))
    names = {"auc", "positive_percent_agreement", "negative_percent_agreement"}
    assert {record["metric"] for record in results["estimates"]} == names
    assert find(results, "positive_percent_agreement")["lower"] == approx(LOWER)
    assert results["criteria"][0]["metric"] == "positive_percent_agreement"
    with pytest.raises(InputError, match="needs a reference standard"):
        evaluate(CALLS, truth=truth, criteria=goal(0.7, "ppv"))


def test_a_waived_overlap_adds_the_figures_without_it():
    frame = pd.concat(
        [
            scored([9], [0], split="train", id=["a", "z"]),
            scored([9, 2, 4], [1, 3], split="test", id=list("abcde")),
        ]
    )
    columns, waive = {"split": "split", "subject": "id"}, {"subject_overlap": "Known."}
    results = evaluate(frame, columns=columns, waive=waive)
    areas = [find(results, metric)["estimate"] for metric in ("auc", "auc_without_overlap")]
    assert areas == approx([5 / 6, 3 / 4])


def test_the_site_is_a_subgroup_and_the_splits_are_described():
    frame = three_classifiers().assign(split=["train"] * 100 + ["test"] * 300, age=np.arange(400))
    keys = {
        "columns": {"split": "split", "site": "site"},
        "subgroups": {"column": "age", "cuts": 50},
    }
    results = evaluate(frame, **keys)
    assert find(results, "auc", level="A")["n"] == (frame.site[100:] == "A").sum()
    train, test = results["population"]
    assert (train["levels"]["age"], test["levels"]["age"]) == (
        {"<50": 50, "≥50": 50},
        {"<50": 0, "≥50": 300},
    )
    assert train["quartiles"]["age"] == [24.75, 49.5, 74.25]


def test_failed_hygiene_lists_every_criterion_as_not_met(tmp_path):
    frame = scored([3, 4, 5], [1, 2, 6], id=[1, 2, 3, 4, 5, 1], split=["test"] * 5 + ["train"])
    goals = [{"metric": "auc", "above": 0.1, "below": 0.9}, {"metric": "gini", "above": -0.9}]
    keys = plan(columns={"case": "id", "split": "split"}, criteria=goals)
    results = run_here(write_study(tmp_path, frame, keys), expect=3)
    assert results["passed"] is False
    found = [(v["number"], v["side"], v["tested"], v["met"]) for v in results["criteria"]]
    assert found == [
        (1, "above", False, False),
        (1, "below", False, False),
        (2, "above", False, False),
    ]
    sound = evaluate(frame[:5], criteria=goals)["criteria"]
    assert [list(each) for each in results["criteria"]] == [list(each) for each in sound]


@pytest.mark.parametrize(("goals", "code"), [([], 0), ([0.5], 0), ([0.5, 0.999], 4)])
def test_passed_is_true_exactly_when_the_command_exits_0(tmp_path, goals, code):
    keys = plan(criteria=[{"metric": "auc", "above": each} for each in goals])
    results = run(write_study(tmp_path, scored(range(20, 60), range(40)), keys), expect=code)
    assert results["passed"] is (code == 0)


@pytest.mark.parametrize(
    ("goal", "fault"),
    [
        ({"metric": "brier", "versus": "b", "above": -0.02}, "Write `below: 0.02`"),
        ({"metric": "lr_negative", "above": 0.1}, "Write `below: 0.1`"),
        ({"metric": "auc", "above": -0.02}, "cannot be missed"),
    ],
)
def test_a_goal_that_asks_nothing_of_a_classifier_is_refused(goal, fault):
    each = {"score": "s", "scale": "probability", "threshold": 0.5}
    keys = {"classifiers": {"s": each, "b": each}, "criteria": [goal | {"classifier": "s"}]}
    with pytest.raises(InputError, match=fault):
        evaluate(scored([0.4, 0.7, 0.9], [0.1, 0.3, 0.6]), **keys)
