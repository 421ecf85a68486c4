"""`evalcore verify`: the hashes and, given the inputs, every figure computed again."""

import json
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from evalcore.errors import InputError, listed
from evalcore.workflow.agreement import Agreement
from evalcore.workflow.folder import MANIFEST
from evalcore.workflow.freeze import standing
from evalcore.workflow.plan import refit_files
from evalcore.workflow.software import Software
from evalcore.workflow.storage import as_json
from evalcore.workflow.stored import Damaged, Stored, open_result

#: Relative and absolute. Even on one platform, two processors may differ in the last digits.
SAME_SOFTWARE, OTHER_SOFTWARE = (1e-10, 1e-13), (1e-6, 1e-9)


@dataclass
class Verification:
    #: Files that are not as recorded.
    faults: list[str]
    files: int = 0
    run: str = ""
    #: None if nothing was recomputed.
    agreement: Agreement | None = None
    #: How this installation differs from the one that made the result.
    software: list[str] = field(default_factory=list)
    #: The freezes and the seals that were taken from the manifest.
    replayed: tuple[int, int] = (0, 0)

    @property
    def agrees(self) -> bool:
        return not (self.faults or (self.agreement and self.agreement.differences))


def verify(
    path: Path, data: Sequence[Path] = (), *, run_code: bool = False, cores: int | None = None
) -> Verification:
    for file in data:
        if not file.exists():
            raise InputError(f"--data: {file} does not exist. Correct the path.")
    try:
        with open_result(path) as stored:
            found = Verification([], len(stored.files), stored.manifest["run"])
            if data or any(name.startswith("data/") for name in stored.files):
                _check_layout(stored)
                with tempfile.TemporaryDirectory() as scratch:
                    _recompute(stored, data, Path(scratch), found, run_code, cores)
            return found
    except Damaged as error:
        return Verification(error.faults)


def _check_layout(stored: Stored) -> None:
    """Hashes can be made to fit anything, so what recomputing reads is checked first."""
    from evalcore.workflow.layout import Replayed

    try:
        Replayed.model_validate({**stored.results, **stored.manifest}, strict=True)
    except ValueError:
        raise Damaged(
            stored.path, [f"{MANIFEST} or results.json: evalcore did not write it"]
        ) from None


def _recompute(
    stored: Stored,
    data: Sequence[Path],
    scratch: Path,
    found: Verification,
    run_code: bool,
    cores: int | None,
) -> None:
    from evalcore.report import exports
    from evalcore.report.results import Results
    from evalcore.workflow import replay, stages
    from evalcore.workflow.locked import locked

    manifest = stored.manifest
    coded = [name for name, own in manifest["plan"]["classifiers"].items() if own.get("trainer")]
    if coded and not run_code:
        raise InputError(
            f"The hashes agree, but recomputing would run the trainer of {listed(coded)}. If you "
            "have read that code and trust it, add --run-code."
        )
    given = [each for path in data for each in (path.rglob("*") if path.is_dir() else [path])]
    lock = manifest.get("locked_from")
    models = lock.get("models", {}) if lock and run_code else {}
    code = [*replay.code_of(manifest), *models.values()]
    needed = {"inputs": [*manifest["inputs"], *code, *(lock["inputs"] if lock else ())]}
    inputs = replay.locate(
        needed,
        [*given, *replay.unpack(stored, scratch)]
        if lock or code
        else given or replay.unpack(stored, scratch),
    )
    for name in replay.lacking(needed, inputs):
        found.faults.append(f"{name}: this input was left out of --data, or has changed")
    if found.faults:
        return
    study, records = replay.study_of(manifest), manifest.get("records", {})
    freezes, ledger = records.get("freezes", []), records.get("ledger", [])
    seals = stored.results.get("reuse", [])
    if [seal["run"] for seal in seals] != [line["run"] for line in ledger]:
        found.faults.append("results.json: its earlier seals are not those in the manifest")
    cases, audit = replay.dataset(manifest, study, inputs), stored.results.get("audit")
    if lock:
        development = lock["plan"] and replay.dataset(lock, replay.study_of(lock), inputs)
        cases = locked(cases, lock, development)[0]
    (home := scratch / "code").mkdir()
    fresh = stages.evaluate(
        cases,
        replay.with_code(manifest, study, inputs, home),
        cores,
        seals=seals if freezes or ledger else None,
        freeze=standing(freezes, study, [each["sha256"] for each in replay.code_of(manifest)]),
        # An earlier result that is the baseline is replayed as this one stored it.
        earlier=(manifest["baseline"], {"audit": audit}) if manifest.get("baseline") else None,
        recorded=audit and audit["baseline"]["changed_from"],
        folder=home,
        models={name: inputs[model["sha256"]].read_bytes() for name, model in models.items()},
        refit_scores=refit_files(replay.tables_of(manifest, study, inputs), study),
    )
    then, now = manifest["software"], Software.installed().model_dump()
    if libraries := manifest.get("code", {}).get("libraries"):
        then = then | {"versions": libraries | then["versions"]}
        now["versions"] |= {name: _installed(name) for name in libraries}
    other_release = then["source_sha256"] != now["source_sha256"]
    found.software, found.replayed = _software_changes(then, now), (len(freezes), len(ledger))
    found.agreement = Agreement(
        *(OTHER_SOFTWARE if found.software else SAME_SOFTWARE), other_release
    )
    found.agreement.compare(stored.results, json.loads(as_json(fresh)))
    if found.agrees and not found.software:
        for name, table in exports.tables(Results(stored.results)).items():
            file = f"tables/{name}.csv"
            if file not in stored.files or stored.read(file) != table:
                found.faults.append(f"{file}: it does not follow from results.json")


def _installed(library: str) -> str:
    with suppress(metadata.PackageNotFoundError, ValueError):
        return metadata.version(library)
    return "not installed"


def _software_changes(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    def facts(software: dict[str, Any]) -> dict[str, str]:
        source = {"evalcore's source": software["source_sha256"][:12]}
        return software["versions"] | source | {"platform": software.get("platform", "unrecorded")}

    old, new = facts(then), facts(now)
    return [
        f"{name} {was}, now {new.get(name, 'unused')}"
        for name, was in old.items()
        if was != new.get(name)
    ]
