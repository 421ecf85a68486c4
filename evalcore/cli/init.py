"""`evalcore init`: looking at the data, to propose a study file."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcore.cases.proposal import Profile, Proposal, propose
from evalcore.cases.unnamed_splits import usual_split
from evalcore.cli.study_text import study_text
from evalcore.errors import InputError, each, listed
from evalcore.files.column import Wanted
from evalcore.files.formats import read_file
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.reading import read_data
from evalcore.study.fields import label_form, one_line
from evalcore.study.files import read_bytes
from evalcore.study.keys import Read


@dataclass(frozen=True)
class WrittenStudy:
    proposal: Proposal
    #: What the user must settle before the study runs.
    unsettled: str | None


def init(
    files: Sequence[Path], study: Path, *, truth: str | None, positive: list[str], read: Read
) -> WrittenStudy:
    if study.exists() or study.is_symlink():
        raise InputError(f"{study} exists, and is never overwritten. Name another file with -o.")
    tables = each(lambda path: read_file(read_bytes(path), path.name, None, read), files)
    splits = _splits(files)
    # With a file per split, the test split's file says what there is to evaluate.
    tested = [t for at, t in enumerate(tables) if not splits or splits[at] == "test"]
    names = [name for name in tested[0] if all(name in table for table in tested)]
    if truth:
        truth = names[Wanted([one_line(truth)]).locate(names, files[0].name)[one_line(truth)]]
    profiles = [Profile(n, [t[n] for t in tables if n in t], read.decimal) for n in names]
    proposal = propose(profiles, files[0].name, truth)
    if splits:
        proposal.roles.pop("split", None)
    known = set(map(label_form, proposal.truth.labels))
    if strange := [label for label in positive if label_form(label) not in known]:
        raise InputError(
            f"--positive: no row has the label {listed(strange)}. The labels of "
            f"{proposal.truth.name!r} are {listed(proposal.truth.labels)}."
        )

    paths = [
        Path(os.path.relpath(p.parent.resolve() / p.name, study.parent.resolve())) for p in files
    ]
    text = study_text(proposal, [path.as_posix() for path in paths], splits, positive, read)
    study.parent.mkdir(parents=True, exist_ok=True)
    with study.open("x", encoding="utf-8") as file:
        file.write(text)
    try:
        read_data(Plan.of(study))
    except InputError as error:
        return WrittenStudy(proposal, str(error))
    return WrittenStudy(proposal, None)


def _splits(files: Sequence[Path]) -> list[str]:
    """The split of each file, if their names say so, like train.csv and scores_test.csv."""
    words = (re.findall(r"[^\W\d_]+", path.name) for path in files)
    found = [{split for word in each if (split := usual_split(word))} for each in words]
    if len(files) == 1 or not any(each - {"test"} for each in found):
        return []
    if any(len(each) != 1 for each in found) or {"test"} not in found:
        raise InputError(
            f"The names {listed(path.name for path in files)} suggest splits, but not which file "
            "is which. Give only the test file, then write `data: {train: ..., test: ...}`."
        )
    return [each.pop() for each in found]
