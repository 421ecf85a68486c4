"""Blank outcomes, scores and predicted rates earn no green light. All data are simulated."""

import numpy as np
import pytest

from tests.support.audits import audit, current, faults, lights, quarter

RATED = {"predicted": "rate", "covariates": "region"}


def period(number, shift=1.5, blank=0.0):
    frame = quarter(number, 5000, shift).assign(rate=lambda f: f.s)
    frame["region"] = np.where(frame.id % 2, "north", "south")
    for seed, column in enumerate(("y", "s", "rate")):
        kept = np.random.default_rng([1, number, seed]).random(len(frame)) >= blank
        frame[column] = frame[column].where(kept)
    return frame


def without(frame, column, rows):
    return frame.assign(**{column: frame[column].mask(frame.index.isin(rows))})


def missed(frame, count):
    return frame[frame.y == 1].nsmallest(count, "s").index


@pytest.mark.parametrize("blank", [0.01, 0.05])
def test_a_steady_share_of_blanks_stays_green(blank):
    results = audit(*(period(n, blank=blank) for n in range(2)), settings=RATED)
    assert {each["light"] for each in results["audit"]["lights"]} == {"green"}


@pytest.mark.parametrize(("column", "kind"), [("y", "no_outcomes"), ("s", "no_scores")])
def test_blanking_the_missed_events_clears_no_red_light(column, kind):
    poor = period(2, shift=1.1)
    results = audit(period(0), period(1, shift=1.1), without(poor, column, missed(poor, 200)))
    assert (lights(results, "auc"), current(results)["auc"]) == (["red", "grey"], "red")
    assert faults(results) == [(kind, "2025Q3")]


def test_green_must_hold_with_blank_scores_at_their_worst():
    """The blanks are too few to be a clear rise, and yet they hide a fall."""
    first, poor = period(0, blank=0.05), period(1, shift=1.37, blank=0.05)
    hidden = audit(first, without(poor, "s", missed(poor, 40)))
    [light] = (each for each in hidden["audit"]["lights"] if each["measure"] == "auc")
    assert (light["limit"] < 0.04, light["light"], faults(hidden)) == (True, "grey", [])


def test_green_must_hold_if_no_event_was_predicted_where_the_rate_is_blank():
    def light(share):
        frame = period(0)
        frame = without(frame, "rate", frame.index[frame.id % 100 < share])
        return current(audit(frame, settings=RATED))["calibration"]

    # With 40% blank, events could be 1/0.6 times those predicted.
    assert (light(5), light(40)) == ("green", "grey")


@pytest.mark.parametrize(
    ("column", "measure"), [("y", "prevalence"), ("s", "psi"), ("rate", "calibration")]
)
def test_a_level_that_has_lost_its_values_is_red(column, measure):
    frames = [
        period(n).assign(region=lambda f: np.where(f.id < 60, "isle", "main")) for n in (0, 1)
    ]
    results = audit(frames[0], without(frames[1], column, range(60)), settings=RATED)
    assert (current(results)[measure], current(results)["data"]) == ("grey", "red")
    assert "100% of those with region isle, against 0%" in results["audit"]["faults"][0]["message"]
    always = audit(*(without(each, column, range(60)) for each in frames), settings=RATED)
    assert set(current(always).values()) == {"green"}


def test_blanks_that_move_into_one_level_are_seen():
    first, second = period(0), period(1)
    second = without(second, "y", second.index[second.region == "north"][:500])
    results = audit(without(first, "y", range(500)), second, subgroups="region")
    assert (current(results)["auc"], current(results)["data"]) == ("grey", "grey")
