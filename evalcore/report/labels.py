"""What a reader calls a figure, a method, or a rule for a threshold."""

from evalcore.document import numbers
from evalcore.document.numbers import Record, level
from evalcore.outcomes.binary.metrics import METRICS

SPLITS = {"train": "training", "tune": "tuning", "test": "test"}
METHODS = {
    "envelope": "Envelope",
    "mover": "MOVER",
    "delong": "DeLong",
    "obuchowski": "Obuchowski",
    "delong_guarded": "guarded DeLong",
    "obuchowski_guarded": "guarded Obuchowski",
    "bca": "Bootstrap BCa",
    "percentile": "Bootstrap percentile",
    "wilson": "Wilson",
    "clopper_pearson": "Clopper–Pearson",
    "jeffreys": "Jeffreys",
    "hanley_mcneil": "Hanley–McNeil",
    "jackknife": "Jackknife",
}


def measure(record: Record) -> str:
    """The metric and where it was estimated, apart from the threshold and the prevalence."""
    label, at = METRICS[numbers.base_metric(record)].label, record["at"] or {}
    for rate in ("specificity", "sensitivity"):
        if isinstance(at.get(rate), list):
            return f"{label}, {rate} {level(at[rate][0])[:-1]}–{level(at[rate][1])}"
        if rate in at:
            return f"{label} at {_rate(record, rate)} {rate}"
    return f"{label} at a risk of {level(at['risk'])}" if "risk" in at else label


def _rate(record: Record, rate: str) -> str:
    """A point that the plan sets is given in full, and one that calls have set is rounded."""
    value = record["at"][rate]
    matched = record["method"] in ("matched", "orh")
    return f"the calls’ {numbers.percent(value)}" if matched else level(value)


def tuning_rule(tuned: Record) -> str:
    target = tuned["target"] and level(tuned["target"])
    text = {
        "sensitivity": f"Sensitivity at least {target}",
        "specificity": f"Specificity at least {target}",
        "alert_rate": f"Alert rate at most {target}",
        "youden": "Highest Youden’s index",
        "utility": "Highest utility",
    }[tuned["rule"]]
    prevalence = tuned["prevalence"]
    return f"{text} at a prevalence of {numbers.percent(prevalence)}" if prevalence else text
