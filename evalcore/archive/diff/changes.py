"""What changed between two results: data, plan, software, verdicts and figures."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from evalcore.archive.diff.naming import named
from evalcore.archive.extension import features
from evalcore.document import numbers
from evalcore.document.old_pages import render_page
from evalcore.inference import catalogue
from evalcore.results.queries import STATUS, Record, Results

#: A result's manifest and its `results.json`.
Stored = tuple[Record, Record]
ABSENT = "none"
MOST_ON_PAGE = 1000


@dataclass(frozen=True)
class ChangedValue:
    what: str
    before: str
    after: str


@dataclass(frozen=True)
class Topic:
    title: str
    changes: list[ChangedValue]
    summary: str


@dataclass(frozen=True)
class ResultComparison:
    runs: tuple[str, str]
    titles: tuple[str, str]
    software: Record
    topics: list[Topic]


def changes(first: Stored, second: Stored) -> ResultComparison:
    readers: dict[str, Callable[[Record, Record], dict[str, str]]] = {
        "Data": _data,
        "Plan": _plan,
        "Software": _software,
        "Verdicts": _verdicts,
    }
    topics = []
    for title, read in readers.items():
        old, new = read(*first), read(*second)
        found = [
            ChangedValue(key, old.get(key, ABSENT), new.get(key, ABSENT))
            for key in old | new
            if old.get(key) != new.get(key)
        ]
        summary = f"{numbers.counted(len(found), 'change')}." if found else "no change."
        topics.append(Topic(title, found, summary))
    return ResultComparison(
        (first[0]["run"], second[0]["run"]),
        (first[0]["plan"]["title"], second[0]["plan"]["title"]),
        second[0]["software"],
        [*topics, _figures(Results(first[1]), Results(second[1]))],
    )


def _data(manifest: Record, results: Record) -> dict[str, str]:
    files = {
        f"File {each['name']}": f"{each['sha256'][:12]} ({each['size']:,} bytes)"
        for each in manifest["inputs"]
    }
    flow = results["flow"]
    stages = {"Read": flow["read"], **{f"Split {k}": v for k, v in flow["splits"].items()}}
    counts = {
        name: f"{numbers.sample(each)}, {each['positives']:,} positive"
        for name, each in (stages | {"Test set": flow["analysed"]}).items()
    }
    earlier = {"Locked from run": (manifest.get("locked_from") or {}).get("run")}
    for feature in features():
        earlier |= feature.sources(Results(results))
    return files | counts | {name: sha[:12] for name, sha in earlier.items() if sha}


def _plan(manifest: Record, _: Record) -> dict[str, str]:
    def leaves(value: Any, key: str) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict):
            for name, inner in value.items():
                yield from leaves(inner, f"{key}.{name}".removeprefix("."))
        elif isinstance(value, list) and any(isinstance(each, dict) for each in value):
            for number, inner in enumerate(value, 1):
                yield from leaves(inner, f"{key}[{number}]")
        elif value is not None and value != []:
            yield key, json.dumps(value, ensure_ascii=False)

    authored = {
        f"Author’s file {each['name']}": each["sha256"][:12] for each in manifest["author_files"]
    }
    return dict(leaves({**manifest["plan"], "data": None}, "")) | authored


def _software(manifest: Record, _: Record) -> dict[str, str]:
    software = manifest["software"]
    digests = {
        f"evalcore’s {part}": software[f"{part}_sha256"][:12] for part in ("source", "templates")
    }
    return software["versions"] | digests | {"platform": software.get("platform", "unrecorded")}


def _verdicts(_: Record, content: Record) -> dict[str, str]:
    results = Results(content)
    found = {name: word for each in features() for name, word in each.verdicts(results).items()}
    return found | {f"Check {each['id']}": STATUS[each["status"]] for each in results.checks}


def _figures(first: Results, second: Results) -> Topic:
    """Primary records. Those of the whole test set come first, then the added and the removed."""
    old, new = (_by_name(each) for each in (first, second))
    moved, same = [], 0
    for name in _in_order(old, new):
        one, other = old.get(name), new.get(name)
        if one and other and _equal(one, other):
            same += 1
        else:
            moved.append(ChangedValue(name, *_shown(one, other)))
    added, removed = len(new.keys() - old), len(old.keys() - new)
    counts = f"{len(moved) - added - removed:,} changed, {added:,} added, {removed:,} removed"
    return Topic("Figures", moved, f"{counts} and {same:,} the same.")


def _in_order(old: dict[str, Record], new: dict[str, Record]) -> list[str]:
    both = old | new

    def rank(name: str) -> tuple[bool, bool, bool]:
        record = both[name]
        minor = record["metric"] not in ("threshold", *catalogue.headline())
        return name not in old or name not in new, bool(record["group"]), minor

    return sorted(both, key=rank)


def _by_name(results: Results) -> dict[str, Record]:
    rules = {
        (each["classifier"], each["threshold"]): f"by {each['rule']} {each['target'] or ''}".strip()
        for each in results.tuning
    }
    blank = dict.fromkeys(("lower", "upper", "p", "group", "versus", "denominator"))
    cuts = {
        f"threshold, {name}, {rule}": blank | {"metric": "threshold", "estimate": cut}
        for (name, cut), rule in rules.items()
    }
    records = (each for each in results.content["estimates"] if each["primary"])
    return cuts | {named(each, rules): each for each in records}


def _equal(one: Record, other: Record) -> bool:
    """Up to the last digits, which differ between machines."""
    pairs = ((one[key], other[key]) for key in ("estimate", "lower", "upper", "p"))
    return all(
        a == b or (None not in (a, b) and math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12))
        for a, b in pairs
    )


def _shown(*records: Record | None) -> list[str]:
    """As a report would print them or, if those read alike, in full."""

    def printed(record: Record) -> str:
        if record["metric"] == "threshold":
            return repr(record["estimate"])
        if numbers.has_interval(record) or record["p"] is None:
            return numbers.inline(record)
        return f"{numbers.value(record)} ({numbers.p_phrase(record['p'], 0.95)})"

    texts = [printed(each) if each else ABSENT for each in records]
    if texts[0] != texts[1]:
        return texts
    keys = ("estimate", "lower", "upper", "p")
    return [
        "; ".join(f"{each[k]:.10g}" for k in keys if each[k] is not None)
        for each in records
        if each
    ]


def render_changes(found: ResultComparison) -> str:
    provenance = {"software": found.software, "run": found.runs[1]}
    return render_page("changes.html", provenance, found=found, most=MOST_ON_PAGE)
