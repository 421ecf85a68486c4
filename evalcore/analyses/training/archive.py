"""What `verify` knows of trainers."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, Field

from evalcore.analyses.training.changes import CHANGES
from evalcore.analyses.training.settings import trained
from evalcore.archive.comparing.releases import Json
from evalcore.archive.extension import ArchiveExtension, Spellings
from evalcore.errors import listed
from evalcore.study.fields import label_form
from evalcore.study.schema import Study


class _FrozenTrainers(BaseModel):
    trainers: dict[str, list[str | None]] = Field(default_factory=dict)


class _TrainerRecords(BaseModel):
    freezes: list[_FrozenTrainers] = Field(default_factory=list)


class _TrainerManifest(BaseModel):
    records: _TrainerRecords = _TrainerRecords()


class TrainingArchive(ArchiveExtension):
    changes = CHANGES
    manifest_layout = _TrainerManifest

    def code_named_by(self, plan: Json) -> str | None:
        names = [name for name, own in plan["classifiers"].items() if own.get("trainer")]
        return f"the trainer of {listed(names)}" if names else None

    def runs_code(self, study: Study) -> bool:
        return bool(trained(study))

    def misreadings(self, study: Study, spellings: Spellings) -> Iterator[str]:
        columns = {column for name in trained(study) for column in study.classifiers[name].features}
        for column in sorted(columns):
            words = [each for each in spellings(column) if re.search(r"[^\d.,eE+-]", each)]
            logical = {each.lower() for each in words} & {"true", "false"}
            if logical or len(set(map(label_form, words))) < len(words):
                yield f"how the text of {column!r} reaches a trainer"


EXTENSION = TrainingArchive()
