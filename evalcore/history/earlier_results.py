"""Earlier results that a run builds on: an audit's baseline, and the source of a lock."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from evalcore.errors import InputError
from evalcore.store.disk import digest
from evalcore.store.folder import BASELINE_RECORD
from evalcore.store.stored_result import RESULTS, Damaged, open_result
from evalcore.study.classifier import Classifier
from evalcore.study.load import parse_study
from evalcore.study.options import Rule
from evalcore.study.schema import Study

Json = dict[str, Any]


class Earlier(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    """What was read from it while planning, since its files may move once the run starts."""

    path: Path
    manifest: Json
    sha256: str
    #: The parts of its `results.json` that the run needs.
    results: Json
    #: By classifier, the pickled models that a lock keeps.
    models: dict[str, bytes] = {}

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
    earlier = Earlier.of(path, "--locked-from", ("thresholds", "checks", "flow"))
    if any(check["status"] == "fail" for check in earlier.results.pop("checks")):
        raise InputError(f"--locked-from: {path} failed hygiene, so it has nothing to lock.")
    planned = parse_study(earlier.manifest["plan"], "--locked-from")
    _require_comparable(earlier, planned, study)
    before = planned.classifiers
    for name, own in study.classifiers.items():
        old = before.get(name)
        tuned = any(each["classifier"] == name for each in earlier.results["thresholds"] or [])
        if old and old.threshold == own.threshold and not tuned and _has_rule(own):
            raise InputError(
                f"--locked-from: {path} had no test set, so it chose no threshold for {name!r}. "
                "Run without the lock."
            )
        if old is None and _has_rule(own):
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
    earlier.models = {name: _model(path, name, study, before) for name in study.trained}
    return earlier


def _require_comparable(earlier: Earlier, planned: Study, study: Study) -> None:
    """No development row, and no way of recognising one, may be lost on the way."""
    rows, lock = _development_rows(earlier), earlier.manifest.get("locked_from")
    if lock and rows > lock["development_rows"]:
        raise InputError(
            f"--locked-from: {earlier.path.name} is itself locked, and added training or tuning "
            "rows of its own. Name the first result instead, and put those rows in the new data."
        )
    for role in ("case", "subject", "fingerprint") if rows else ():
        if getattr(planned.columns, role) and not getattr(study.columns, role):
            raise InputError(
                f"--locked-from: {earlier.path.name} had columns.{role}, which the checks against "
                "its development data need. Name it in this plan too."
            )


def _development_rows(earlier: Earlier) -> int:
    splits = earlier.results["flow"]["splits"]
    return int(splits["train"]["rows"] + splits["tune"]["rows"])


def _has_rule(classifier: Classifier) -> bool:
    return any(isinstance(cut, Rule) for cut in classifier.threshold)


def model_stem(name: str, classifiers: Iterable[str]) -> str:
    """Where an output folder keeps a fitted model, as a pickle and a JSON file."""
    return f"private/models/{list(classifiers).index(name) + 1}"


def _model(path: Path, name: str, study: Study, before: dict[str, Classifier]) -> bytes:
    own, old = study.classifiers[name], before.get(name)
    if not (old and old.fitted and old.features == own.features):
        raise InputError(
            f"--locked-from: {path} fitted no classifier {name!r} on these features, and nothing "
            "is fitted under a lock. Restore the plan, or run without the lock."
        )
    stem = path / model_stem(name, before)
    with suppress(OSError, ValueError, LookupError, TypeError):
        model = stem.with_suffix(".pickle").read_bytes()
        if json.loads(stem.with_suffix(".json").read_bytes())["sha256"] == digest(model):
            return model
    raise InputError(
        f"--locked-from: {stem}.pickle, the model of {name!r}, is missing or damaged. Name the "
        "output folder with its private/: a seal holds no model."
    )


def without_refits(study: Study) -> Study:
    """Nothing is fitted under a lock, so the error from training is left to the earlier result."""
    classifiers = {
        name: each.model_copy(update={"refit_scores": None})
        for name, each in study.classifiers.items()
    }
    return study.model_copy(update={"training": None, "classifiers": classifiers})


def locked_facts(earlier: Earlier) -> Json:
    """The manifest's account of a lock. Development data come from the first result of a chain."""
    origin = earlier.manifest.get("locked_from") or earlier.manifest
    developed = _development_rows(earlier)
    return earlier.public() | {
        "development_rows": developed,
        "thresholds": earlier.results["thresholds"] or [],
        "models": {
            name: {"name": f"the model of {name}", "sha256": digest(model), "size": len(model)}
            for name, model in earlier.models.items()
        },
        "plan": origin["plan"] if developed else None,
        "inputs": origin["inputs"] if developed else [],
    }


def recorded_baseline(output: Path | None) -> str | None:
    with suppress(OSError, UnicodeError):
        return ((output / BASELINE_RECORD).read_text("ascii").strip() or None) if output else None
    return None
