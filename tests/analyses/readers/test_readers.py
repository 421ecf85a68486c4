"""Reader studies, against MRMCaov, scikit-learn and the definitions."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import evalcore
from evalcore.errors import InputError
from tests.end_to_end.test_reference import REFERENCE, exactly
from tests.helpers import check, command, limits, run, write_study
from tests.helpers import find as find_any

COLUMNS = {"case": "case", "reader": "reader"}


def find(results, metric, classifier="a", **fields):
    return find_any(results, metric, classifier, **{"reader": None} | fields)


def readings(readers=4, size=36, seed=0):
    """A row per reader and case, with ratings in modalities a, b and c, and a standalone score."""
    random = np.random.default_rng(seed)
    y = (np.arange(size) % 5 < 2).astype(int)
    hard = random.normal(size=size) + 1.5 * y
    frame = pd.DataFrame({"case": range(size), "y": y, "ai": hard + random.normal(size=size)})
    frame = frame.assign(who=frame.case // 3, w=1 + frame.case % 4, sex=list("FM") * (size // 2))
    rate = lambda noise: np.clip(np.rint(2 + hard + random.normal(0, noise, size)), 1, 5)  # noqa: E731
    return pd.concat(
        frame.assign(reader=f"r{n}", a=rate(0.5 + n / 3), b=rate(1.2), c=rate(0.8))
        for n in range(readers)
    ).reset_index(drop=True)


def plan(names="ab", columns=None, **keys):
    classifiers = {name: {"score": name, "threshold": 3} for name in names}
    keys = {"classifiers": classifiers, "intervals": {"replicates": 100}, **keys}
    return {"truth": "y", "columns": COLUMNS | (columns or {}), **keys}


def evaluate(frame, *args, **keys):
    return evalcore.evaluate(frame, plan(*args, **keys), cores=1)


@pytest.mark.skipif(not REFERENCE.is_dir(), reason="the reference data are absent")
@pytest.mark.parametrize("covariance", ["jackknife", "delong", "unbiased"])
def test_van_dyke(covariance):
    reference = json.loads((REFERENCE / "vandyke.json").read_bytes())
    expected, frame = reference["orh"][covariance], pd.read_csv(REFERENCE / "vandyke.csv")
    keys = {"truth": "truth", "columns": COLUMNS | {"classifier": "modality"}}
    keys["classifiers"] = {name: {"score": "rating"} for name in "12"}
    results = evalcore.evaluate(frame, keys | {"readers": {"covariance": covariance}})
    found = find(results, "auc", "1", versus="2", method="orh")
    assert [found[key] for key in ("estimate", "se", "df", "p")] == exactly(
        [expected[key] for key in ("difference_1_minus_2", "se", "ddf", "p")]
    )
    assert limits(found) == exactly(expected["ci"])
    assert find(results, "auc_modalities_equal", None)["estimate"] == exactly(expected["F"])
    for name, value in expected["variance_components"].items():
        metric = f"auc_{name.replace('var_', 'variance_')}"
        assert find(results, metric, None)["estimate"] == approx(value, rel=1e-9)
    for name in "12":
        own = find(results, "auc", name, method="orh")
        single = expected["single_modality"][f"modality_{name}"]
        assert [own["estimate"], own["se"], own["df"], *limits(own)] == exactly(
            [single["auc"], single["se"], single["df"], *single["ci"]]
        )
        each = [find(results, "auc", name, reader=reader)["estimate"] for reader in "12345"]
        assert each == exactly(reference["reader_auc"][f"modality_{name}"])
    keys["readers"] = {"covariance": covariance, "effect": "fixed"}
    found, fixed = (
        find(evalcore.evaluate(frame, keys), "auc", "1", versus="2"),
        expected["fixed_readers"],
    )
    assert [found["se"], found["p"], *limits(found)] == exactly(
        [fixed["se"], fixed["p"], *fixed["ci"]]
    )


def figure(metric, y, score, w):
    if metric == "auc":
        pairs = (np.sign(score[y == 1, None] - score[y == 0]) + 1) / 2
        return np.average(pairs, weights=np.outer(w[y == 1], w[y == 0]))
    own = y == (metric == "sensitivity")
    return np.average((score[own] >= 3) == y[own], weights=w[own])


def by_definition(frame, names, metric):
    """Hillis's denominator and its degrees of freedom, from leaving out each subject in turn."""
    cases = frame.drop_duplicates("case")
    y, w, who = (cases[name].to_numpy() for name in ("y", "w", "who"))
    scores = np.concatenate([frame[name].to_numpy().reshape(-1, len(y)) for name in names])
    t, r = len(names), len(scores) // len(names)

    def figures(kept):
        return [figure(metric, y[kept], each[kept], w[kept]) for each in scores]

    values = np.reshape(figures(who >= 0), (t, r))
    left_out = np.array([figures(who != subject) for subject in set(who)])
    matrix = np.cov(left_out.T, ddof=0) * (len(left_out) - 1)
    same_modality, same_reader = np.kron(np.eye(t), np.ones((r, r))), np.tile(np.eye(r), (t, t))
    cov2, cov3 = (matrix[(same_modality == s) & (same_reader == 0)].mean() for s in (1, 0))
    rest = values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()
    square = np.square(rest).sum() / ((t - 1) * (r - 1))
    d = square + r * max(cov2 - cov3, 0)
    return values.mean(1), np.sqrt(2 * d / r), d**2 * (t - 1) * (r - 1) / square**2


@pytest.mark.parametrize("seed", range(3))
def test_three_modalities_and_a_standalone_with_subjects_and_weights(seed):
    frame, columns = readings(seed=seed), {"subject": "who", "weight": "w"}
    results = evaluate(frame, ["a", "b", "c", "ai"], columns, readers={"standalone": "ai"})
    for metric in ("auc", "sensitivity", "specificity"):
        for other, names in (("b", "abc"), ("ai", ["a", "ai"])):
            means, se, df = by_definition(frame, names, metric)
            found = find(results, metric, versus=other)
            assert [found["estimate"], found["se"]] == approx([means[0] - means[1], se])
            assert found["df"] <= min(df, 11) + 1e-9
    own = frame.drop_duplicates("case")
    alone = find(results, "auc", "ai")
    assert alone["estimate"] == approx(roc_auc_score(own.y, own.ai, sample_weight=own.w))
    assert (alone["method"], alone["n"]) == ("envelope", 36)


def test_intervals_p_values_and_criteria_agree():
    frame = readings()
    goals = [{"classifier": "a", "versus": "b", "metric": "auc", "above": -0.5}]
    goals += [{"classifier": "a", "metric": "sensitivity", "group": "sex", "above": 0.99}]
    results = evaluate(frame, criteria=goals, subgroups="sex", comparison={"margins": {"auc": 0.5}})
    means, se, df = by_definition(frame.assign(w=1, who=frame.case), "ab", "auc")
    found, difference = find(results, "auc", versus="b"), means[0] - means[1]
    assert limits(found) == approx(stats.t.interval(0.95, df, difference, se))
    assert found["p"] == approx(2 * stats.t.sf(abs(difference) / se, df))
    assert found["non_inferior"]
    women = find(evaluate(frame[frame.sex == "F"]), "sensitivity")
    assert limits(find(results, "sensitivity", level="F")) == approx(limits(women))
    verdicts = [(each["limit"], each["met"], each["method"]) for each in results["criteria"]]
    assert verdicts[:2] == [
        (found["lower"], True, "orh"),
        (approx(women["lower"]), False, "orh_logit"),
    ]


def test_layouts_and_row_order_change_nothing():
    frame = readings()
    wide = evaluate(frame, ["a", "b", "ai"], readers={"standalone": "ai"})
    long = frame.melt(["case", "y", "reader"], ["a", "b"], "modality", "score")
    alone = frame.drop_duplicates("case").assign(modality="ai", score=lambda f: f.ai, reader=None)
    long = pd.concat([long, alone[list(long)]]).sample(frac=1, random_state=0)
    classifiers = {name: {"score": "score", "threshold": 3} for name in ("a", "b", "ai")}
    found = evaluate(long, columns={"classifier": "modality"}, classifiers=classifiers)
    assert found["estimates"] == wide["estimates"]


def test_agreement_is_cohens_kappa():
    frame = readings(readers=2).assign(session=2)
    again = readings(readers=2, seed=0).assign(a=lambda f: f.c, session=10)[:20]
    columns = {"repeat": "session", "weight": "w"}
    results = evaluate(pd.concat([again, frame]), "a", columns)
    first, second, w = frame.a[:36].to_numpy(), frame.a[36:].to_numpy(), frame.w[:36].to_numpy()
    for suffix, reader, x, y in (("", None, first, second), ("_within", "r0", first[:20], again.a)):
        own = {"sample_weight": w[: len(x)]}
        expected = {
            "weighted_kappa": cohen_kappa_score(
                x, y, labels=range(1, 6), weights="quadratic", **own
            ),
            "kappa": cohen_kappa_score(x >= 3, y >= 3, **own),
            "reader_agreement": np.average((x >= 3) == (y >= 3), weights=w[: len(x)]),
        }
        for metric, value in expected.items():
            found = find(results, metric + suffix, reader=reader)
            assert found["lower"] < found["estimate"] == approx(value)
    assert find(results, "auc") == find(evaluate(frame, "a", columns), "auc")


def test_agreement_of_many_readers_is_over_their_pairs():
    frame = readings()
    pairs = list(combinations(frame.a.to_numpy().reshape(4, -1) >= 3, 2))
    seen = np.mean([x == y for x, y in pairs])
    chance = np.mean([x[:, None] == y for x, y in pairs])
    results = evaluate(frame, "a")
    assert find(results, "reader_agreement")["estimate"] == approx(seen)
    assert find(results, "kappa")["estimate"] == approx((seen - chance) / (1 - chance))


@pytest.mark.parametrize(
    ("blank", "design"),
    [
        (
            lambda f: [f.index == 5, f.index < 0],
            "missing readings: reader 'r0' lacks 1 of 36 cases",
        ),
        (lambda f: [f.reader < "r2", f.reader >= "r2"], "readers nested within modalities"),
        (lambda f: [f.case < 18, f.case >= 18], "cases nested within modalities"),
        (lambda f: [f.case % 4 != f.index // 36] * 2, "cases nested within readers"),
        (lambda f: [(f.case < 18) == (f.reader < "r2")] * 2, "split-plot"),
    ],
)
def test_other_designs_are_refused_by_name(blank, design):
    frame = readings()
    for name, rows in zip("ab", blank(frame), strict=True):
        frame.loc[rows, name] = np.nan
    with pytest.raises(InputError, match=f"not fully crossed.*{design}"):
        evaluate(frame)


def test_hygiene_sees_through_readers():
    frame = readings()
    assert check(evaluate(frame), "duplicate_cases")["status"] == "pass"
    assert check(evaluate(pd.concat([frame, frame[:1]])), "duplicate_cases")["status"] == "fail"
    frame.loc[0, "y"] = 0
    assert check(evaluate(frame), "label_conflict")["status"] == "fail"
    backwards = evaluate(readings().assign(a=lambda f: -f.a))
    assert check(backwards, "direction")["status"] == "warn"


def test_what_a_panel_cannot_give_says_so():
    one = find(evaluate(readings(readers=1)), "auc")
    assert one["lower"] is None and "one reader" in one["note"]
    perfect = find(evaluate(readings().assign(a=lambda f: 5 * f.y)), "auc")
    assert perfect["estimate"] == 1 and "for new cases only" in perfect["note"]
    frame = readings().assign(ai=lambda f: f.ai.mask(f.case == 0))
    results = evaluate(frame, ["a", "ai"], readers={"standalone": "ai"})
    assert "no score for 1 of the panel" in find(results, "auc", versus="ai")["note"]
    with pytest.raises(InputError, match="only auc, sensitivity and specificity"):
        evaluate(readings(), "a", criteria=[{"metric": "ppv", "above": 0.5}])
    with pytest.raises(InputError, match="threshold as a number"):
        evaluate(readings(), classifiers={"a": {"score": "a", "threshold": "youden"}})
    with pytest.raises(InputError, match="different values for one case"):
        evaluate(readings(), readers={"standalone": "b"})


def test_report_of_a_study_with_readers_only(tmp_path):
    frame = readings().replace({"reader": {"r0": "<b>x</b>", "r1": "=1+1"}})
    # The first case was read only in the later session.
    later = frame.assign(session=10, a=frame.c)
    frame = pd.concat([frame[frame.case > 0].assign(session=9), later[later.case < 20]])
    keys = plan(columns={"repeat": "session"}, subgroups="sex")
    assert run(write_study(tmp_path, frame, keys)) == evalcore.evaluate(frame, keys)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x</b>" not in page
    assert 'id="readers"' in page and 'id="discrimination"' not in page
    assert "'=1+1" in (tmp_path / "out" / "tables" / "readers.csv").read_text("utf-8")


def twice(first, second):
    """Every case read in two sessions, the second time perfectly."""
    frame = readings()
    return pd.concat([frame.assign(s=first), frame.assign(s=second, a=1 + 4 * frame.y)])


@pytest.mark.parametrize(
    "sessions",
    [
        *[(9, 10), ("S2", "S 11"), ("Day -7", "Day -1"), ("2024Q4", "2025Q1")],
        *[("test", "retest"), ("Pre", "Post"), ("1st read", "2nd read"), ("Read A", "Read B")],
        *[("28/01/2026", "03/03/2026"), ("2024-01-05T09:00:00Z", "2024-01-05T14:00:00Z")],
    ],
)
def test_performance_rests_on_the_earlier_session(sessions):
    found = find(evaluate(twice(*sessions), "a", {"repeat": "s"}), "auc")["estimate"]
    each = [roc_auc_score(own.y, own.a) for _, own in readings().groupby("reader")]
    assert found == approx(np.mean(each))


@pytest.mark.parametrize(
    "sessions",
    [("spring", "autumn"), ("25012024", "03022024"), ("1/25/24 9:00", "1/25/24 14:00"), ("1", "")],
)
def test_sessions_in_no_clear_order_are_refused(sessions):
    with pytest.raises(InputError, match="Number the sessions"):
        evaluate(twice(*sessions), "a", {"repeat": "s"})


@pytest.mark.parametrize("rows", [3, slice(0, 35)])
@pytest.mark.parametrize("names", ["a", "ab", ["a", "ai"]])
def test_a_second_reading_does_not_pass_for_a_blank_first(names, rows):
    frame = twice(1, 2).reset_index(drop=True)
    frame.loc[rows, "a"] = np.nan
    standalone = {"standalone": list(names[1:]) * ("ai" in names)}
    with pytest.raises(InputError, match=r"first reading that is missing.* row 3 "):
        evaluate(frame, names, {"repeat": "s"}, readers=standalone)


def test_blanks_of_a_crossover_are_no_missing_readings():
    frame = readings()
    early = frame.case % 2 == 0
    halves = [
        frame.assign(s=session, a=frame.a.where(read), b=frame.b.where(~read))
        for session, read in ((1, early), (2, ~early))
    ]
    halves[1].loc[[0, 2, 4], "a"] = 1  # A few were read again.
    crossed = evaluate(pd.concat(halves), columns={"repeat": "s"})
    assert find(crossed, "auc", versus="b") == find(evaluate(frame), "auc", versus="b")


def test_readers_who_find_every_case_have_wilsons_interval():
    frame = readings().assign(a=lambda table: table.a.mask(table.y == 1, 5))
    wilson = stats.binomtest(15, 15).proportion_ci(method="wilson")
    assert limits(find(evaluate(frame, "a"), "sensitivity")) == approx([wilson.low, 1])


def test_one_reader_who_turned_the_scale_round_is_named():
    frame = readings().assign(a=lambda table: table.a.mask(table.reader == "r2", 6 - table.a))
    found = check(evaluate(frame), "direction")
    assert (found["status"], "reader “r2” in “a”" in found["message"]) == ("warn", True)


def nearly_the_same_modalities():
    """Five readers and 50 cases of each class. In `a`, each score changes only a little."""
    random = np.random.default_rng(4)
    frame = pd.DataFrame({"case": range(100), "y": np.arange(100) % 2})
    hard = random.normal(size=100) + 2 * frame.y + 2
    frame = pd.concat(
        frame.assign(reader=f"r{n}", b=hard + random.normal(0, 0.5, 100)) for n in range(5)
    )
    return frame.assign(a=frame.b + random.normal(0, 0.05, 500))


MARGIN = {
    "criteria": [{"classifier": "a", "versus": "b", "metric": "auc", "above": -0.02}],
    "comparison": {"margins": {"auc": 0.02}},
}


def test_a_modality_is_not_shown_within_a_margin_that_unseen_failures_could_exceed():
    # Failing on 2.5% of positives loses more than the margin, and 50 positives hold no such
    # failure in 0.975 ** 50 = 28% of studies.
    results = evaluate(nearly_the_same_modalities(), **MARGIN)
    usual = find(results, "auc", versus="b")
    wider = find(results, "auc", versus="b", method="orh_guarded")
    assert wider["lower"] < -0.02 < usual["lower"]
    assert (usual["method"], usual["non_inferior"], results["passed"]) == ("orh", False, False)
    [verdict] = results["criteria"]
    assert (verdict["limit"], verdict["met"]) == (wider["lower"], False)


def test_a_plan_can_choose_the_plain_interval_for_its_verdicts():
    results = evaluate(nearly_the_same_modalities(), readers={"interval": "orh"}, **MARGIN)
    assert find(results, "auc", versus="b")["non_inferior"]
    assert results["passed"]


def test_a_verdict_on_the_guarded_limit_is_explained_and_verifies(tmp_path):
    study = write_study(tmp_path, nearly_the_same_modalities(), plan(**MARGIN))
    run(study, expect=4)
    page = (tmp_path / "out" / "report.html").read_text()
    assert "‡ The guarded limit" in page
    assert "lacks a result counted against" not in page
    command("verify", tmp_path / "out", "--data", tmp_path / "scores.csv", expect=0)


def test_a_reader_under_a_second_code_is_refused():
    frame = readings(size=60)
    twice = pd.concat([frame, frame[frame.reader == "r1"].assign(reader="r9")])
    with pytest.raises(InputError, match=r"'r1', 'r9' gave the same score in all 120 readings"):
        evaluate(twice)


def test_a_check_that_passes_owns_up_to_a_perfect_reader():
    frame = readings()
    frame["a"] = frame.a.mask(frame.reader == "r0", 1 + 4 * frame.y)
    found = check(evaluate(frame), "too_good")
    assert found["status"] == "pass"
    assert found["message"].endswith("apart from those of single readers.")


def test_the_demo_meets_its_criterion(tmp_path):
    command("demo", "readers", "-o", tmp_path, "--no-pdf", expect=0)
    [verdict] = json.loads((tmp_path / "results.json").read_bytes())["criteria"]
    assert (verdict["versus"], verdict["met"]) == ("Unaided", True)
