"""Hiding from a job the settings that are not in its key.

A job's key holds the whole of the study that the job is handed, so no setting can leave it stale.
A mask names what to hide, and not what to show, so a new setting can at worst cause a rerun.
"""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from evalcore.study.schema import Study, feature_settings

#: From a setting's value to what a job sees in its place. None stands for the setting's default.
Cover = Callable[[Any], Any] | None
#: By a setting's path, such as `intervals.seed`. `*` stands for each item of a list or mapping.
Mask = Mapping[str, Cover]


def hidden(*paths: str) -> dict[str, Cover]:
    return dict.fromkeys(paths)


def shown(*paths: str) -> dict[str, Cover]:
    """For settings that an earlier mask hides."""
    return dict.fromkeys(paths, lambda value: value)


def if_given(stand_in: Any) -> Cover:
    """Shows only whether there is a value."""
    return lambda value: value and stand_in


def only(*fields: str) -> Cover:
    """Shows these settings of a group."""
    return lambda group: type(group)().model_copy(update={f: getattr(group, f) for f in fields})


def masked(study: Study, mask: Mask) -> Study:
    for path, cover in mask.items():
        study = _covered(study, path.split("."), cover)
    return study


def _covered(value: Any, path: list[str], cover: Cover) -> Any:
    field, *rest = path
    if value is None:
        return None
    if field == "*" and isinstance(value, dict):
        return {name: _covered(each, rest, cover) for name, each in value.items()}
    if field == "*":
        return [_covered(each, rest, cover) for each in value]
    assert isinstance(value, BaseModel)
    if rest:
        seen = _covered(getattr(value, field), rest, cover)
    elif cover:
        seen = cover(getattr(value, field))
    else:
        seen = type(value).model_fields[field].get_default(call_default_factory=True)
    return value.model_copy(update={field: seen})


_OWN_FILES = "truth.file", "classifiers.*.file"


def uncomputed() -> Mask:
    """Hidden from every job up to the results: what only the report prints, and where data lie."""
    return {
        **hidden("title", "date", "report", "dossier", "classifiers.*.version", *_OWN_FILES),
        **hidden(*(path for each in feature_settings() for path in each.presentation)),
        "data": lambda files: {"test": ["file"]} if isinstance(files, dict) else ["file"],
    }


#: For the jobs that must know which files are joined.
JOINED_FILES: Mask = dict.fromkeys(_OWN_FILES, if_given(["file"]))
#: What the author declares of each classifier's development.
DECLARATIONS = hidden(
    "classifiers.*.developed_on", "classifiers.*.parameters", "classifiers.*.training_cases"
)
#: After ingest, `read` only says how the plan's levels are matched with the data's.
READING: Mask = {"read": only("exact")}
#: What is waived decides which cases a figure is restated without. The reason does not.
WAIVERS_REASONS: Mask = {"waive": lambda waived: dict.fromkeys(sorted(waived), "waived")}
