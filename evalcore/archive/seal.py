"""`evalcore seal`: one reproducible zip beside the output folder, and a line in the ledger."""

import hashlib
import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, Any

from evalcore.cases.dataset import from_parquet
from evalcore.errors import EvalcoreError, InputError, listed
from evalcore.history import journal
from evalcore.history.ledger import Ledger, evaluation_id
from evalcore.hygiene.reuse import tested_identifiers
from evalcore.pipeline import replay
from evalcore.pipeline.analysis import note_names
from evalcore.pipeline.origin import Origin
from evalcore.pipeline.plan import Plan
from evalcore.results.result import Result
from evalcore.store.disk import PARTIAL, as_json, digest, file_digest
from evalcore.store.folder import MANIFEST, Folder
from evalcore.store.stored_result import (
    FORMAT,
    SEAL,
    TRAILER_BYTES,
    Damaged,
    Stored,
    open_result,
    trailer,
)

#: By name in the zip: the digest that a file must have, and how to open it.
Members = dict[str, tuple[str, Callable[[], IO[bytes]]]]


@dataclass(frozen=True)
class Sealed:
    bundle: Path
    ledger: Path
    line: journal.Line
    new: bool
    #: What else is in the folder, such as a signed copy of the report.
    left_out: list[str]


def seal(path: Path, *, study_file: Path | None = None, with_data: bool = False) -> Sealed:
    if not path.is_dir():
        raise InputError(f"{path} is not a folder. Name the output folder of a run.")
    try:
        return _seal(path.resolve(), study_file, with_data)
    except Damaged as error:
        raise EvalcoreError(
            f"{error}\nRun the study again, which moves these files to previous/. Sign a copy of a "
            "report, since a signature changes its bytes."
        ) from None


def _seal(path: Path, study_file: Path | None, with_data: bool) -> Sealed:
    with open_result(path) as stored:
        if stored.sealed:
            raise InputError(f"{path} is an unpacked seal. Name the output folder of a run.")
        manifest, study = stored.manifest, replay.study_of(stored.manifest)
        origin = Origin.of(Folder(path), manifest["run"], study_file)
        wanted = replay.sealed_with_data(manifest) if with_data else manifest
        inputs = _inputs(wanted, origin) if with_data or not origin.ingested else {}
        cases = (
            from_parquet(origin.ingested.read("cases.parquet"))
            if origin.ingested
            else replay.dataset(manifest, study, inputs).cases
        )
        ledger, result = Ledger.of(origin.study_file, path), Result(stored.results)
        met = [verdict["met"] for verdict in stored.results["criteria"]]
        hashes = [source["sha256"] for source in manifest["inputs"]]
        with journal.held(ledger.file) as lines:
            scratch = path.with_name(f".{path.name}{PARTIAL}")
            _sweep(scratch, ledger)
            try:
                _pack(scratch, _members(stored, inputs if with_data else {}))
                sha256 = file_digest(scratch)
                bundle = _free_name(path, manifest["run"], with_data, sha256)
                new = not bundle.exists()
                # The ledger comes first: a seal that it lacks would hide a use of the test set.
                line = next((each for each in lines if each["bundle_sha256"] == sha256), None)
                if line is None:
                    line = {
                        "seal": len(lines) + 1,
                        "title": study.title,
                        "date": manifest["plan"]["date"],
                        "run": manifest["run"],
                        "evaluation": evaluation_id(study, hashes),
                        "bundle": bundle.name,
                        "bundle_sha256": sha256,
                        "inputs": hashes,
                        "evaluated": not result.failed,
                        "criteria_met": all(met) if met else None,
                        **ledger.keep(tested_identifiers(cases)),
                    }
                    line = journal.append(ledger.file, lines, line)
                if new:
                    scratch.rename(bundle)
            finally:
                scratch.unlink(missing_ok=True)
    return Sealed(bundle, ledger.file, line, new, Folder(path).foreign(note_names()))


def _sweep(scratch: Path, ledger: Ledger) -> None:
    """Remove what a killed seal has left, which may hold every row. Hold the ledger."""
    of_earlier_releases = scratch.parent.glob(f".{'[0-9a-f]' * 32}{PARTIAL}")
    for left in (scratch, *of_earlier_releases, *ledger.folder.rglob(f"*{PARTIAL}")):
        left.unlink(missing_ok=True)


def _inputs(manifest: dict[str, Any], origin: Origin) -> dict[str, Path]:
    candidates = [origin.study_file.parent / source["name"] for source in manifest["inputs"]]
    found = replay.locate(manifest, candidates + origin.data)
    if replay.lacking(manifest, found):
        with suppress(InputError):  # Only the study file knows of files outside its folder.
            plan = Plan.of(origin.study_file)
            found |= replay.locate(manifest, (s.path for s in (*plan.data, *plan.code.files)))
    if lacking := replay.lacking(manifest, found):
        raise InputError(
            f"The data of this result are missing or have changed: {listed(lacking)}. Put them "
            "back, or run the study again."
        )
    return found


def _free_name(folder: Path, run: str, with_data: bool, sha256: str | None) -> Path:
    """A name that is unused, or that these very bytes have."""
    stem = f"{folder.name}-{run[:12]}" + "-with-data" * with_data
    names = (folder.with_name(f"{stem}{f'-{n}' * (n > 1)}.zip") for n in count(1))
    return next(path for path in names if not path.exists() or file_digest(path) == sha256)


def _members(stored: Stored, inputs: dict[str, Path]) -> Members:
    def made(content: bytes) -> tuple[str, Callable[[], IO[bytes]]]:
        return digest(content), partial(io.BytesIO, content)

    manifest = stored.manifest
    members: Members = {
        name: (sha, partial(stored.open, name)) for name, sha in stored.files.items()
    }
    written = {MANIFEST: as_json(manifest), **replay.companions(manifest)}
    members |= {name: made(content) for name, content in written.items()}
    for number, source in enumerate(
        replay.sealed_with_data(manifest)["inputs"] if inputs else [], 1
    ):
        sha = source["sha256"]
        members[replay.bundled_name(number, source)] = sha, partial(_binary, inputs[sha])
    members = dict(sorted(members.items()))
    digests = {name: sha for name, (sha, _) in members.items()}
    return members | {
        SEAL: made(as_json({"format": FORMAT, "run": manifest["run"], "files": digests}))
    }


def _binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _pack(path: Path, members: Members) -> None:
    """Without compression, times or owners, so that the bytes are the same on any machine."""
    with zipfile.ZipFile(path, "x") as archive:
        archive.comment = bytes(TRAILER_BYTES)
        for name, (expected, opener) in members.items():
            info, sha = zipfile.ZipInfo(name), hashlib.sha256()
            info.create_system, info.external_attr = 3, 0o100644 << 16
            with opener() as source:
                info.file_size = source.seek(0, io.SEEK_END)
                source.seek(0)
                with archive.open(info, "w") as target:
                    while block := source.read(1 << 20):
                        sha.update(block)
                        target.write(block)
            if sha.hexdigest() != expected:
                raise EvalcoreError(f"{name} changed while it was being sealed. Seal again.")
    end = trailer(path)
    with path.open("r+b") as file:
        file.seek(-TRAILER_BYTES, io.SEEK_END)
        file.write(end)
