"""Earlier results that a run builds on: an audit's baseline, and the source of a lock."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from evalcore.errors import InputError
from evalcore.study.analyses import Rule
from evalcore.study.load import parse_study
from evalcore.study.schema import Study
from evalcore.workflow.stored import RESULTS, Damaged, open_result

Json = dict[str, Any]


class Earlier(BaseModel):
    """What was read from it while planning, since its files may move once the run starts."""

    path: Path
    manifest: Json
    sha256: str
    #: The parts of its `results.json` that the run needs.
    results: Json

    @classmethod
    def of(cls, path: Path, key: str, keep: Iterable[str]) -> "Earlier":
        try:
            with open_result(path) as stored:
                results = {name: stored.results.get(name) for name in keep}
                sha256, manifest = stored.files[RESULTS], stored.manifest
        except (Damaged, InputError) as error:
            raise InputError(f"{key}: {error}") from None
        return cls(path=path.absolute(), manifest=manifest, sha256=sha256, results=results)

    def public(self) -> Json:
        return {"run": self.manifest["run"], "results_sha256": self.sha256}


def as_baseline(path: Path) -> Earlier:
    earlier = Earlier.of(path, "audit.baseline_result", ("audit", "snapshot", "estimates"))
    results = earlier.results
    results["audit"] = results["audit"] and {"baseline": results["audit"]["baseline"]}
    results["estimates"] = [
        each for each in results["estimates"] if each["metric"] == "auc" and not each["period"]
    ]
    return earlier


def as_lock(path: Path, study: Study) -> Earlier:
    """The earlier result, if the plan's classifiers make the calls that they made there."""
    if study.trained or study.training:
        key = f"classifiers.{study.trained[0]}.trainer" if study.trained else "training"
        raise InputError(
            f"--locked-from: nothing is fitted under a lock, and the plan has {key}. Score the new "
            "cases with the model that the earlier result keeps in private/models/, name those "
            "scores in `score`, and remove `trainer` and `training`."
        )
    earlier = Earlier.of(path, "--locked-from", ("thresholds", "checks", "flow"))
    if any(check["status"] == "fail" for check in earlier.results.pop("checks")):
        raise InputError(f"--locked-from: {path} failed hygiene, so it has nothing to lock.")
    before = parse_study(earlier.manifest["plan"], "--locked-from").classifiers
    for name, own in study.classifiers.items():
        old = before.get(name)
        if old is None and any(isinstance(cut, Rule) for cut in own.threshold):
            raise InputError(
                f"--locked-from: {path} has no classifier {name!r}, so there is no threshold to "
                "keep. Give it one as a number, or remove it."
            )
        for key in ("threshold", "direction", "scale", "ratings") if old else ():
            if getattr(old, key) != getattr(own, key):
                raise InputError(
                    f"--locked-from: classifiers.{name}.{key} is not as it was in {path}. Restore "
                    "it, or run without the lock."
                )
    return earlier


def locked_facts(earlier: Earlier) -> Json:
    """The manifest's account of a lock. Development data come from the first result of a chain."""
    origin = earlier.manifest.get("locked_from") or earlier.manifest
    splits = earlier.results["flow"]["splits"]
    developed = splits["train"]["rows"] + splits["tune"]["rows"] > 0
    return earlier.public() | {
        "thresholds": earlier.results["thresholds"] or [],
        "plan": origin["plan"] if developed else None,
        "inputs": origin["inputs"] if developed else [],
    }


#: In an audit's output folder: the digest that its baseline had when it was first published.
BASELINE_RECORD = "baseline.sha256"


def recorded_baseline(output: Path | None) -> str | None:
    with suppress(OSError, UnicodeError):
        return ((output / BASELINE_RECORD).read_text("ascii").strip() or None) if output else None
    return None
