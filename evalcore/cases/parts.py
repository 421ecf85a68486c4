"""Which columns are read from which of a study's files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from evalcore.cases.unnamed_splits import SplitWatch
from evalcore.errors import each
from evalcore.files.column import Table, Wanted
from evalcore.files.formats import read_file
from evalcore.study.fields import Split, plain
from evalcore.study.schema import Study, file_key

DATA, TRUTH = "data", "truth.file"


class File(Protocol):
    @property
    def name(self) -> str: ...

    def read(self) -> bytes: ...


@dataclass(frozen=True, eq=False)
class FileTable:
    """One file's columns, under the key of the plan that names the file."""

    table: Table
    key: str = DATA
    #: The split that the plan gives the whole file.
    split: Split | None = None
    #: Reads the file's bytes again.
    content: Callable[[], bytes] = bytes

    def __len__(self) -> int:
        return len(next(iter(self.table.values())).rows)

    def describes(self, name: str, study: Study) -> bool:
        """Whether it holds this column as a fact about the case, and not as its own scores."""
        return name in self.table and name in _facts(self.key, study)


def scored_in(key: str, study: Study) -> list[str]:
    """The classifiers whose scores are in the files of a key."""
    return [
        name
        for name, classifier in study.classifiers.items()
        if key == (file_key(name) if classifier.file else DATA) and not classifier.fitted
    ]


def _scores(key: str, study: Study) -> list[str]:
    return [c for name in scored_in(key, study) for c in study.classifiers[name].score_columns]


def _holds_truth(key: str, study: Study) -> bool:
    """Not where a file's scores have the name that the truth has in another."""
    home = TRUTH if study.truth.file else DATA
    return key == home or plain(study.truth.column) not in map(plain, _scores(key, study))


def _facts(key: str, study: Study) -> list[str]:
    """The columns about a case that the files of a key may hold.

    A classifier's own file need hold none. Those that bear on a leak are read if it does, so that
    they can be compared.
    """
    columns = study.columns
    names = [columns.case, columns.split, columns.subject]
    names += [columns.reader, columns.repeat] * (key != TRUTH)
    if study.audit:
        names += [columns.period or columns.date]
    names += [study.truth.column] * _holds_truth(key, study)
    if key in (DATA, TRUTH):
        names += [columns.weight, columns.site, columns.date, columns.fingerprint]
        names += [*(subgroup.column for subgroup in study.subgroups), *study.carried]
    return list(dict.fromkeys(name for name in names if name))


def _wanted(key: str, split: Split | None, study: Study, held: Sequence[str] = ()) -> Wanted:
    """`held` are the facts that the files of this key supply, where that is not known before."""
    columns, facts = study.columns, _facts(key, study)
    supplied = facts if key == DATA and not study.truth.file else held
    required = [columns.case, *supplied, *_scores(key, study)]
    required.append({DATA: columns.classifier, TRUTH: study.truth.column}.get(key))
    # A reader study's ratings may all be in classifiers' own files.
    occasions = () if key == DATA and _scores(key, study) else (columns.reader, columns.repeat)
    names = [name for name in required if name and name not in occasions]
    if split in (None, "test"):
        return Wanted(names, facts)
    # Development files are often only lists of cases. They need what the checks compare.
    compared = [columns.case, columns.subject, columns.fingerprint, columns.site, columns.date]
    if split == "train" and key == DATA:
        compared += [
            f for each in study.classifiers.values() if each.trainer for f in each.features
        ]
    needed = [name for name in names if name in compared] or names[:1]
    return Wanted(needed, [*names, *facts])


def read_rerun(
    files: Mapping[str, Sequence[tuple[File, Split | None]]], study: Study
) -> tuple[list[FileTable], Study]:
    """New data that have no split column are all test data, whatever the plan's had."""
    if column := study.columns.split:
        wanted = Wanted([study.columns.case or study.truth.column], [column])
        if not any(
            column in read_file(f.read(), f.name, wanted, study.read) for f, _ in files[DATA]
        ):
            columns = study.columns.model_copy(update={"split": None})
            study = study.model_copy(update={"columns": columns})
    return read_parts(files, study), study


def read_parts(
    files: Mapping[str, Sequence[tuple[File, Split | None]]], study: Study
) -> list[FileTable]:
    watch = SplitWatch(study)

    def read(key: str, file: File, split: Split | None, held: Sequence[str] = ()) -> FileTable:
        wanted = _wanted(key, split, study, held)
        if split == "test" or not study.has_splits:
            wanted = replace(wanted, watch=watch)
        return FileTable(
            read_file(file.read(), file.name, wanted, study.read), key, split, file.read
        )

    named = [(key, file, split) for key in study.case_files for file, split in files[key]]
    parts = each(lambda place: read(*place), named)
    watch.refuse(by_file=study.has_splits)
    if not study.truth.file:
        return parts

    # A fact may be in the data or with the truth, but then in every file there.
    held = {
        key: {
            n for part in parts if part.key == key for n in part.table if part.describes(n, study)
        }
        for key in (DATA, TRUTH)
    }
    held[DATA] |= set(_facts(DATA, study)) - held[TRUTH]
    held[DATA].discard(study.truth.column)

    def complete(at: int) -> None:
        key, file, split = named[at]
        facts = sorted(held.get(key, ()))
        if not set(_wanted(key, split, study, facts).required) <= set(parts[at].table):
            read(key, file, split, facts)  # which says what is missing, and offers the nearest

    each(complete, range(len(parts)))
    return parts
