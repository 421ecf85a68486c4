"""A freeze fixes the files of each trainer, by their digests."""

from collections.abc import Collection
from pathlib import Path

from evalcore.analyses.training.fitting.code import declared, dependencies, is_pattern
from evalcore.analyses.training.settings import Trainable, classifiers_of, trained
from evalcore.history.extension import HistoryExtension
from evalcore.history.journal import Line
from evalcore.store.disk import file_digest
from evalcore.study.schema import Study


class TrainingHistory(HistoryExtension):
    narrow = ("training",)

    def frozen_code(self, study: Study, folder: Path) -> Line:
        run = {name: classifiers_of(study)[name] for name in trained(study)}
        return {
            "trainers": {name: _digests(name, each, folder) for name, each in run.items()},
            "open_ended": [name for name, each in run.items() if _can_gain_files(each, folder)],
        }

    def code_digests(self, line: Line) -> list[str | None]:
        return [sha256 for own in line.get("trainers", {}).values() for sha256 in own]

    def recoded(self, line: Line, digests: Collection[str | None]) -> list[str]:
        trainers = line.get("trainers", {})
        names = [name for name, own in trainers.items() if not set(own) <= set(digests)]
        if set(digests).difference(self.code_digests(line)):
            names += line.get("open_ended", [])
        return names


def _digests(name: str, classifier: Trainable, folder: Path) -> list[str | None]:
    paths, _ = dependencies(str(classifier.trainer), folder, f"classifiers.{name}.trainer")
    return [file_digest(path) for path in (*paths, *declared(classifier.depends_on, folder))]


def _can_gain_files(classifier: Trainable, folder: Path) -> bool:
    named = classifier.depends_on
    return any(is_pattern(each, folder) or (folder / each).is_dir() for each in named)


EXTENSION = TrainingHistory()
