"""`evalcore verify`: the hashes and, given the inputs, every number and verdict made again."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from evalcore.archive.verification import Verification
from evalcore.errors import InputError
from evalcore.store.disk import as_json
from evalcore.store.folder import MANIFEST
from evalcore.store.stored_result import RESULTS, Damaged, Stored, open_result


def verify(
    path: Path, data: Sequence[Path] = (), *, run_code: bool = False, cores: int | None = None
) -> Verification:
    for file in data:
        if not file.exists():
            raise InputError(f"--data: {file} does not exist. Correct the path.")
    try:
        with open_result(path) as stored:
            found = Verification([], len(stored.files), stored.manifest["run"], _foreign(stored))
            if data or any(name.startswith("data/") for name in stored.files):
                # Only recomputing needs the numerical libraries.
                from evalcore.archive.examination import examine

                _check_layout(stored)
                with tempfile.TemporaryDirectory() as scratch:
                    examine(stored, data, Path(scratch), found, run_code, cores)
            return found
    except Damaged as error:
        return Verification(error.faults)


def _foreign(stored: Stored) -> list[str]:
    if not stored.foreign(()):
        return []
    # Loading the features takes longer than checking the hashes, so it waits for a need.
    from evalcore.pipeline.analysis import note_names

    return stored.foreign(note_names())


def _check_layout(stored: Stored) -> None:
    """Hashes can be made to fit anything, so what recomputing reads is checked first."""
    from evalcore.archive.stored_layout import check_manifest, check_results

    for name, check, content in (
        (MANIFEST, check_manifest, stored.manifest),
        (RESULTS, check_results, stored.results),
    ):
        try:
            check(content)
            # A key that is there twice would show a reader one value, and a program another.
            sound = name == MANIFEST or as_json(content) == stored.read(name)
        except ValueError:
            sound = False
        if not sound:
            raise Damaged(stored.path, [f"{name}: evalcore did not write it"])
