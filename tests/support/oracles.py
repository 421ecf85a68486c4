"""Sets the results of a study against the answers in tests/oracles."""

import json

import pandas as pd
import yaml
from pytest import approx

import evalcore
from tests.support.paths import ORACLES

_STUDIES = yaml.safe_load((ORACLES / "studies.yaml").read_bytes())
#: An estimate is of one classifier on all the cases, unless its answer says otherwise.
_OVERALL = {"versus": None, "level": None, "reader": None}


def study(name):
    """The rows and the plan of a study in studies.yaml."""
    plan = {"truth": "truth", "intervals": {"replicates": 100}} | _STUDIES[name]
    return pd.read_csv(ORACLES / "data" / f"{plan.pop('data')}.csv"), plan


def answers():
    files = sorted((ORACLES / "answers").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def assert_agrees(name, results=None):
    """Check every answer for a study. Without `results`, it is evaluated as studies.yaml has it."""
    results = results or evalcore.evaluate(*study(name), cores=1)
    own = [answer for answer in answers() if answer["study"] == name]
    assert own, f"No answer names the study {name!r}."
    faults = [fault for answer in own for fault in _faults(results, answer)]
    assert not faults, "\n".join(faults)


def _faults(results, answer):
    where = (_OVERALL if answer["list"] == "estimates" else {}) | answer["where"]
    found = [each for each in results[answer["list"]] if where.items() <= each.items()]
    if len(found) != 1:
        yield f"{answer['where']}: {len(found)} records match"
        return
    for path, expected in answer["expected"].items():
        value = _follow(found[0], path.split("."))
        near = None if expected is None else approx(expected, abs=answer["tolerance"], rel=0)
        if value != near:
            yield f"{answer['where']}: {path} is {value}, not {expected} ({answer['source']})"


def _follow(value, steps):
    """A number picks one item of a list, and a name picks that field of all its items."""
    for step in steps:
        if step.isdigit():
            value = value[int(step)]
        elif isinstance(value, list):
            value = [each[step] for each in value]
        else:
            value = value[step]
    return value
