"""Seeded properties that hold for any data."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import evalcore
from evalcore.analysis import resampled
from tests.helpers import find

SEEDS = range(6)
CLASSIFIERS = {"a": {"score": "a", "threshold": 0.5}, "b": {"score": "b", "threshold": 0.5}}
DESIGNS = [
    {},
    {"case": "id"},
    {"subject": "patient"},
    {"weight": "w"},
    {"subject": "patient", "weight": "w"},
]


def table(seed, rows=150):
    random = np.random.default_rng(seed)
    y = random.random(rows) < 0.35
    return pd.DataFrame(
        {
            "id": range(rows),
            "y": y,
            "a": (random.normal(size=rows) + 1.2 * y).round(seed % 3),
            "b": np.where(random.random(rows) < 0.05, np.nan, random.normal(size=rows) + y),
            "patient": random.integers(0, rows // 3 + 1, rows),
            "w": random.lognormal(size=rows),
            "site": random.choice(["x", "y", "z"], rows),
        }
    )


def evaluate(frame, cores=None, **keys):
    plan = {"truth": "y", "classifiers": CLASSIFIERS, "subgroups": ["site"]} | keys
    return evalcore.evaluate(frame, {"intervals": {"replicates": 200}} | plan, cores=cores)


def numbers(results, metrics=None):
    """The figures in a flat list, with -9 for None, for comparing within rounding error."""
    fields = ("estimate", "se", "lower", "upper", "p")
    return [
        -9 if r[f] is None else r[f]
        for r in results["estimates"]
        if not metrics or r["metric"] in metrics
        for f in fields
    ]


@pytest.mark.parametrize("columns", DESIGNS)
@pytest.mark.parametrize("seed", SEEDS)
def test_row_order_and_cores_change_nothing(seed, columns):
    frame = table(seed)
    shuffled = frame.sample(frac=1, random_state=seed)
    assert evaluate(frame, 1, columns=columns) == evaluate(shuffled, 3, columns=columns)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_monotone_transform_changes_nothing(seed):
    frame = table(seed)
    classifiers = {name: {"score": name, "threshold": 0.5**3} for name in "ab"}
    cubed = evaluate(frame.assign(a=frame.a**3, b=frame.b**3), classifiers=classifiers)
    assert numbers(cubed) == numbers(evaluate(frame))


@pytest.mark.parametrize("columns", [{"case": "id"}, {"subject": "patient", "weight": "w"}])
@pytest.mark.parametrize("seed", SEEDS)
def test_swapping_classes_and_direction_keeps_the_auc(seed, columns):
    frame = table(seed)
    lower = {name: {"score": name, "direction": "lower"} for name in "ab"}
    swapped = evaluate(frame.assign(y=~frame.y), classifiers=lower, columns=columns)
    expected = numbers(evaluate(frame, columns=columns), ["auc"])
    assert numbers(swapped, ["auc"]) == approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_scaling_weights_changes_nothing(seed):
    frame, columns = table(seed), {"weight": "w", "subject": "patient"}
    scaled = evaluate(frame.assign(w=frame.w * 1e200 / 7), columns=columns)
    assert numbers(scaled) == approx(numbers(evaluate(frame, columns=columns)), rel=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
def test_equal_weights_are_no_weights(seed):
    frame = table(seed).assign(w=2.5)
    weighted = evaluate(frame, columns={"weight": "w"})
    assert numbers(weighted) == approx(numbers(evaluate(frame)), rel=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
def test_repeating_each_subjects_row_adds_no_evidence(seed):
    frame, columns = table(seed), {"subject": "id"}
    repeated = evaluate(pd.concat([frame] * 4), columns=columns)
    assert numbers(repeated) == approx(numbers(evaluate(frame, columns=columns)), rel=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
def test_adding_a_classifier_or_subgroup_moves_no_interval(seed):
    frame, columns = table(seed), {"case": "id"}
    alone = evaluate(frame, classifiers={"b": CLASSIFIERS["b"]}, subgroups=[], columns=columns)
    together = evaluate(frame, columns=columns)["estimates"]
    assert all(record in together for record in alone["estimates"])


def test_batching_changes_nothing(monkeypatch):
    expected = evaluate(table(1))
    monkeypatch.setattr(resampled, "_BATCH_SIZE", 500)
    assert evaluate(table(1)) == expected


@pytest.mark.parametrize("method", ["envelope", "delong", "percentile", "bca"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_difference_is_significant_when_its_interval_leaves_out_zero(seed, method):
    frame = table(seed)
    options = {"method": method, "replicates": 20_000}
    p = evalcore.compare(frame.y, frame.a, frame.b, **options).p
    # A bootstrap's p-value is in steps, so the levels stay a little to either side of it.
    for alpha in (p * 0.9, p * 1.1):
        if alpha < 0.5:
            result = evalcore.compare(frame.y, frame.a, frame.b, level=1 - alpha, **options)
            assert (result.lower > 0 or result.upper < 0) == (p < alpha)
    assert evalcore.compare(frame.y, frame.b, frame.a, **options).p == approx(p, abs=0.03)


@pytest.mark.parametrize("seed", range(120))
def test_tiny_samples_give_sound_records(seed):
    frame = table(seed, rows=2 + seed % 11)
    results = evaluate(
        frame,
        columns=DESIGNS[seed % len(DESIGNS)],
        sampling=("cohort", "enriched")[seed % 2],
        subgroups=["site"] * (frame.site.nunique() < len(frame)),
        waive={"class_counts": "A test."},
    )
    json.dumps(results, allow_nan=False)
    primaries = [r for r in results["estimates"] if r["primary"]]
    figures = {
        repr([r[k] for k in ("classifier", "versus", "level", "metric", "at")])
        for r in results["estimates"]
    }
    assert len(primaries) == len(figures)
    for record in results["estimates"]:
        lower, upper = record["lower"], record["upper"]
        if record["metric"] == "auc_all_equal":
            assert record["note"] if record["p"] is None else 0 <= record["p"] <= 1
        elif None in (record["estimate"], lower, upper):
            assert record["note"]
        else:
            assert (-1 if record["versus"] else 0) <= lower < upper
            assert upper <= 1 or record["metric"].startswith("lr_")
            assert lower <= record["estimate"] <= upper or record["method"] in ("bca", "percentile")


@pytest.mark.parametrize("columns", DESIGNS[:1] + DESIGNS[2:])
@pytest.mark.parametrize("method", ["envelope", "delong", "bca"])
def test_the_functions_agree_with_a_study(method, columns):
    frame = table(2)
    options = {"method": method, "replicates": 200} | {k: frame[v] for k, v in columns.items()}
    results = evaluate(frame, columns=columns, intervals={"auc": method, "replicates": 200})
    for result, record in (
        (evalcore.auc(frame.y, frame.a, **options), find(results, "auc", "a")),
        (
            evalcore.compare(frame.y, frame.a, frame.b, **options),
            find(results, "auc", "a", versus="b"),
        ),
    ):
        assert result.method == record["method"]
        expected = numbers({"estimates": [record]})
        assert numbers({"estimates": [vars(result)]}) == approx(expected, rel=1e-12)
