"""Fitted models: where an output folder keeps them, and taking them back under `--locked-from`."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from evalcore.analyses.training.settings import Trainable, classifiers_of, trained
from evalcore.errors import InputError, listed
from evalcore.history.earlier_results import Earlier
from evalcore.pipeline.sources import Code
from evalcore.pipeline.steps import Files
from evalcore.store.disk import as_json, digest
from evalcore.study.load import parse_study
from evalcore.study.schema import Study


def _stem(number: int) -> str:
    """Under private/, for the classifier with this place in the plan, from 1."""
    return f"models/{number}"


def model_files(number: int, name: str, classifier: Trainable, model: bytes, code: Code) -> Files:
    facts = {"classifier": name, "sha256": digest(model), **code.public()}
    facts |= classifier.model_dump(include={"features", "scale"})
    facts["trainer"] = PurePath(str(classifier.trainer)).name
    facts["depends_on"] = [PurePath(each).name for each in classifier.depends_on]
    return {f"{_stem(number)}.pickle": model, f"{_stem(number)}.json": as_json(facts)}


def kept_by(lock: Earlier, study: Study, code: Mapping[str, Code]) -> dict[str, bytes]:
    before = classifiers_of(parse_study(lock.manifest["plan"], "--locked-from"))
    models = {name: _model(Path(lock.named), name, study, before) for name in trained(study)}
    # A pickle holds a model's numbers, and takes its code from the trainer's files.
    for name in models:
        known = {file["sha256"] for file in lock.manifest["code"]["files"]}
        if changed := [file.name for file in code[name].files if file.sha256 not in known]:
            raise InputError(
                f"--locked-from: {listed(changed)} has changed since {name!r} was fitted, so the "
                "model might score differently. Restore it, or run without the lock."
            )
    return models


def _model(path: Path, name: str, study: Study, before: dict[str, Trainable]) -> bytes:
    own, old = classifiers_of(study)[name], before.get(name)
    if not (old and old.fitted and old.features == own.features):
        raise InputError(
            f"--locked-from: {path} fitted no classifier {name!r} on these features, and nothing "
            "is fitted under a lock. Restore the plan, or run without the lock."
        )
    stem = path / "private" / _stem(list(before).index(name) + 1)
    with suppress(OSError, ValueError, LookupError, TypeError):
        model = stem.with_suffix(".pickle").read_bytes()
        if json.loads(stem.with_suffix(".json").read_bytes())["sha256"] == digest(model):
            return model
    raise InputError(
        f"--locked-from: {stem}.pickle, the model of {name!r}, is missing or damaged. Name the "
        "output folder with its private/: a seal holds no model."
    )
