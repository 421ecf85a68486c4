import pandas as pd
import pytest

from evalcore import InputError
from tests.support.results import find
from tests.support.studies import evaluate, scored

UTILITIES = {"tp": 1, "fp": -1, "tn": 0, "fn": 0}
TUNE = scored([4, 6, 8, 9, 10], [1, 2, 3, 5, 7], split="tune")
TEST = scored([5.5, 20, 30], [0, 6.5, 9.5], split="test")
BOTH = pd.concat([TUNE, TEST])


def run(threshold, frame=BOTH, direction="higher", columns=None, **keys):
    classifier = {"threshold": threshold, "direction": direction}
    return evaluate(frame, classifier, columns={"split": "split", **(columns or {})}, **keys)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"sensitivity": 0.8}, 6),
        ({"sensitivity": 0.81}, 4),
        ({"specificity": 0.8, "split": "tune"}, 6),
        ({"specificity": 0.6}, 4),
        ({"specificity": 1}, 8),
        ({"alert_rate": 0.4}, 7),
        # At a prevalence of 10%, 8 alerts on 6% of cases and 7 on 24%.
        ({"alert_rate": 0.2, "prevalence": 0.1}, 8),
        ("youden", 8),
        # A true positive gains what a false one loses, so the slope is the odds of a negative.
        ({"utility": True, "prevalence": 0.9}, 4),
        ("utility", 8),
    ],
)
def test_a_rule_is_applied_to_the_tuning_split_and_locked(rule, expected, sign):
    direction = "higher" if sign > 0 else "lower"
    results = run(rule, BOTH.assign(s=BOTH.s * sign), direction, utilities=UTILITIES)
    [chosen] = results["thresholds"]
    assert (chosen["threshold"], chosen["split"], chosen["n"]) == (sign * expected, "tune", 10)
    record = find(results, "specificity", at={"threshold": sign * expected})
    assert record["numerator"] == (TEST.s[TEST.y == 0] < expected).sum()


def test_rules_that_agree_make_one_operating_point():
    results = run([8, "youden", {"specificity": 1}, 2])
    assert [table["at"]["threshold"] for table in results["confusion"]] == [8, 2]
    assert [each["rule"] for each in results["thresholds"]] == ["youden", "specificity"]


def test_weights_reach_the_rule():
    frame = BOTH.assign(w=1 + 5 * (BOTH.s == 4))
    [chosen] = run({"sensitivity": 0.8}, frame, columns={"weight": "w"})["thresholds"]
    assert (chosen["threshold"], chosen["weighted"]) == (4, True)


@pytest.mark.parametrize(
    ("rule", "frame", "keys", "message"),
    [
        ("youden", TEST, {}, "0 positive and 0 negative"),
        ({"alert_rate": 0.01}, BOTH, {}, "would call no case positive"),
        (
            "youden",
            BOTH.assign(w=BOTH.s.where(BOTH.s != 4)),
            {"columns": {"weight": "w"}},
            "1 of the 10",
        ),
        ("utility", BOTH, {}, "needs `utilities`"),
        (
            "utility",
            BOTH,
            {"utilities": UTILITIES, "prevalence": [0.1, 0.2]},
            "several prevalences",
        ),
        ({"alert_rate": 0.5}, BOTH, {"sampling": "enriched"}, "depends on prevalence"),
        ({"sensitivity": 0.9, "specificity": 0.9}, BOTH, {}, "exactly one of"),
        ({"specificty": 0.9}, BOTH, {}, "Did you mean 'specificity'"),
        (5, BOTH, {"utilities": UTILITIES | {"fp": 10}}, "costs as negative"),
        (5, BOTH, {"prevalence": 5}, "Write 5% as 0.05"),
    ],
)
def test_a_rule_that_cannot_be_applied_says_why(rule, frame, keys, message):
    with pytest.raises(InputError, match=message):
        run(rule, frame, **keys)


def test_the_training_split_gets_its_own_auc():
    results = run(5, pd.concat([TUNE.assign(split="train"), TEST]))
    record = find(results, "auc_resubstitution")
    assert (record["split"], record["n"], record["estimate"]) == ("train", 10, 22 / 25)
