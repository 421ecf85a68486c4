"""A threshold is on the scale of its scores, or it is refused."""

import numpy as np
import pytest

from evalcore import InputError
from evalcore.cases.scales import check_scales
from evalcore.study.load import parse_study
from evalcore.study.schema import Study
from tests.support.commands import command
from tests.support.paths import TRAINERS
from tests.support.results import find
from tests.support.saving import load
from tests.support.studies import evaluate, plan, scored, write_study

PERCENT = ["42.1%", "7%", "50%", "81%"]
SHARES = [0.421, 0.07, 0.5, 0.81]
HUNDRED = np.linspace(0.2, 99, 40)


def checked(folder, scores, keys):
    half = len(scores) // 2
    data, study = load(folder, {"a": scored(scores[half:], scores[:half])}, keys)
    check_scales(data, study)
    return study.classifiers["s"].threshold


@pytest.mark.parametrize("scores", [PERCENT, SHARES])
def test_a_percentage_is_its_share_wherever_the_plan_is_on_the_scores_scale(scores):
    results = evaluate(
        scored(scores[2:], scores[:2]),
        {"threshold": ["7%", "50 %"], "scale": "probability"},
        criteria={"metric": "specificity", "threshold": "7%", "above": 0.5},
        calibration={"risks": "10%"},
        intervals={"replicates": 100},
    )
    # A score that equals the threshold is called positive.
    assert find(results, "specificity", at={"threshold": 0.07})["estimate"] == 0
    assert find(results, "sensitivity", at={"threshold": 0.5})["estimate"] == 1
    assert results["criteria"][0]["estimate"] == 0


@pytest.mark.parametrize("typed", ["7%", "0.35%", "100%", "-12.5%", "0%"])
def test_a_percentage_is_written_back_as_typed(typed):
    keys = plan({"threshold": typed}, data="a", subgroups=[{"column": "g", "cuts": typed}, "h"])
    study = parse_study(keys, "plan")
    again = Study.model_validate_json(study.model_dump_json())
    assert again == study and again.model_dump()["classifiers"]["s"]["threshold"] == [typed]
    # A ledger knows an evaluation by this dump, so a key that is not set must stay out of it.
    groups = again.model_dump(exclude_defaults=True)["subgroups"]
    assert groups == [{"column": "g", "cuts": [typed]}, {"column": "h"}]


@pytest.mark.parametrize(
    ("scores", "classifier", "message"),
    [
        (PERCENT, {"threshold": 50}, "percentages from 7% to 81%.*`50%`"),
        (PERCENT, {"threshold": 1}, "`1%`"),
        (["20%", "140%"], {"threshold": 50}, "`50%`"),
        (["0.2%", "3%"], {"threshold": 0.5, "scale": "probability"}, "`0.5%`"),
        (SHARES, {"threshold": [0.5, 50]}, "lies in 0 to 1, so 50"),
        (SHARES, {"threshold": -2, "direction": "lower"}, "lies in 0 to 1"),
        (SHARES, {"threshold": 50, "scale": "probability"}, "between 0 and 1"),
        (SHARES, {"threshold": "150%", "scale": "probability"}, "between 0 and 1"),
        ([7, 42.1], {"threshold": "50%"}, "no % sign"),
        (HUNDRED, {"threshold": 0.5}, "looks like a probability"),
        (HUNDRED, {"threshold": 500}, "every case alike"),
        ([1, 2, 3, 4, 5] * 4, {"threshold": 0.5}, "looks like a probability"),
        (HUNDRED / 10 - 5, {"threshold": 50, "scale": "logit"}, "every case alike"),
        ([-1, 1], {"threshold": "50%", "scale": "logit"}, "no percentage"),
        ([0, 1], {"threshold": 0}, "calls of 0 and 1"),
        ([0, 1], {"threshold": 0, "scale": "probability"}, "calls of 0 and 1"),
        (["no", "yes"], {"threshold": 2}, "calls of 0 and 1"),
        ([0, 1], {"threshold": 1, "direction": "lower"}, "calls of 0 and 1"),
        (["low", "high"], {"threshold": 3, "ratings": ["low", "high"]}, "not one of the ratings"),
        (["low", "high"], {"threshold": "50%", "ratings": ["low", "high"]}, "not one of the"),
        (SHARES, {"threshold": 50, "range": [0, 10]}, "outside `range`"),
        (HUNDRED, {"threshold": 0.5, "range": [0, 1]}, "the scores run from 0.2 to 99"),
    ],
)
def test_a_threshold_off_the_scale_is_refused(tmp_path, scores, classifier, message):
    with pytest.raises(InputError, match=message):
        checked(tmp_path, scores, plan(classifier))


@pytest.mark.parametrize(
    ("scores", "classifier"),
    [
        (PERCENT, {"threshold": 0.5}),
        (["10%", "30%"], {"threshold": 0.5}),
        (["20%", "160%"], {"threshold": 1.5}),
        (HUNDRED / 1000, {"threshold": 0.5}),
        (HUNDRED, {"threshold": 100}),
        (HUNDRED**2 / 100, {"threshold": 0.5}),
        (HUNDRED, {"threshold": 0.5, "range": [0, 100]}),
        (SHARES, {"threshold": 4, "range": [0, 100]}),
        (SHARES, {"threshold": -1, "scale": "logit"}),
        ([0, 1], {"threshold": 0.5}),
        ([0, 1], {"threshold": 0, "direction": "lower"}),
    ],
)
def test_a_possible_threshold_stands_even_if_no_score_reaches_it(tmp_path, scores, classifier):
    assert checked(tmp_path, scores, plan(classifier)) == [classifier["threshold"]]


def test_cuts_of_a_column_of_percentages_need_their_sign():
    frame = scored([2, 4], [1, 3], ltv=["40%", "90%"] * 2)
    with pytest.raises(InputError, match=r"cuts of 'ltv'.*`80%`"):
        evaluate(frame, subgroups={"column": "ltv", "cuts": 80})
    results = evaluate(frame, subgroups={"column": "ltv", "cuts": "80%"})
    assert [find(results, "auc", level=level)["n"] for level in ("<80%", "≥80%")] == [2, 2]


def test_a_fitted_classifiers_threshold_is_checked_once_it_has_scores():
    frame = scored([5, 6, 7, 8], [1, 2, 3, 4], part=["train", "test"] * 4)
    trainer = f"{TRAINERS}:Neighbour"
    fitted = {"score": None, "trainer": trainer, "features": "s", "threshold": 50}
    with pytest.raises(InputError, match=r"s\.threshold: .*0 (to|and) 1"):
        evaluate(frame, fitted, columns={"split": "part"})


def test_the_command_refuses_it_too(tmp_path):
    study = write_study(tmp_path, scored(["140%"], ["20%"]), plan({"threshold": 50}))
    assert "`50%`" in command("run", study, "-o", tmp_path / "out", expect=2).stderr
