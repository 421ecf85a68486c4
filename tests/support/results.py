"""Looking things up in results.json."""

from pytest import approx


def find(results, metric, classifier="s", **fields):
    """The one record that matches; the primary one unless a method is named."""
    wanted = {"metric": metric, "classifier": classifier, "versus": None, "level": None} | fields
    if "method" not in fields:
        wanted["primary"] = True
    [record] = [r for r in results["estimates"] if all(r[k] == v for k, v in wanted.items())]
    return record


def limits(record):
    return [record["lower"], record["upper"]]


def check(results, name):
    [found] = [each for each in results["checks"] if each["id"] == name]
    return found


def exactly(expected):
    return approx(expected, abs=1e-9, rel=0)
