"""A note in the cache of where a result came from, since no published file may hold a path."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evalcore.errors import InputError
from evalcore.pipeline.pipeline import Pipeline
from evalcore.store.cache import Entry
from evalcore.store.disk import as_json, write
from evalcore.store.folder import ORIGIN, PLAN_FILE, Folder


def note_origin(pipeline: Pipeline, folder: Folder) -> None:
    """The relative path survives moving a project, and the absolute one moving only the result."""
    paths = [str(pipeline.plan.study_file)]
    with suppress(ValueError):  # On another drive.
        paths.insert(0, os.path.relpath(paths[0], folder.path.resolve()))
    run, ingest = pipeline.plan.provenance()["run"], pipeline.entry("ingest").key
    used = map(pipeline.entry, pipeline.steps())
    entries = [f"{entry.step}/{entry.folder.name}" for entry in used]
    data = [str(source.path) for source in pipeline.plan.data]
    note = {"run": run, "study": paths, "data": data, "ingest": ingest, "entries": entries}
    write(folder.cache / ORIGIN, as_json(note), folder.cache)


@dataclass(frozen=True)
class Origin:
    study_file: Path
    #: The canonical tables, if the cache still has them.
    ingested: Entry | None
    #: Where the data were, which after `--data` the study file does not say.
    data: list[Path]

    @classmethod
    def of(cls, folder: Folder, run: str, study_file: Path | None) -> "Origin":
        places, ingested, data = [], None, []
        with suppress(OSError, ValueError, LookupError, TypeError):
            note = json.loads((folder.cache / ORIGIN).read_bytes())
            if note["run"] == run:
                places = [(folder.path / path).resolve() for path in note["study"]]
                entry = Entry(folder.cache, "ingest", note["ingest"])
                ingested = entry if entry.intact() else None
                data = [Path(path) for path in note["data"]]
        if study_file and not study_file.is_file():
            raise InputError(f"--study: {study_file} is not a file. Name the study file.")
        found = study_file or next(filter(Path.is_file, places), None) or _by_data(folder)
        if found is None:
            raise InputError(
                f"{folder.path} does not say where its study file is, so the ledger cannot be "
                "found. Name the file with --study."
            )
        return cls(found, ingested, data)


def _by_data(folder: Folder) -> Path | None:
    """A result of release 0.1.0 has no note, but its data's paths lead to the study's folder.

    A name with no folder in it may be that of a file elsewhere, so the study file must be there.
    """
    with suppress(OSError, ValueError, LookupError, TypeError):
        source = json.loads((folder.cache / PLAN_FILE).read_bytes())["data"][0]
        home = Path(source["path"]).parents[source["name"].count("/")]
        for path in sorted(home.iterdir()):
            plan = path.suffix in (".yaml", ".yml", ".json") and path.is_file()
            if plan and b"classifiers" in path.read_bytes():
                return path
    return None
