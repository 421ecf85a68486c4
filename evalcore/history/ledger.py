"""The ledger of sealed evaluations, which the study files of one folder share.

evalcore-ledger/ledger.jsonl    a line per seal; it holds no identifier
evalcore-ledger/private/        the key, the keyed digests of each seal's test identifiers, and
                                the trace of each run that a freeze records
"""

import hmac
import os
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evalcore import resources
from evalcore.errors import InputError
from evalcore.files.numerals import other_spellings
from evalcore.history import journal
from evalcore.history.deviations import fixed
from evalcore.history.journal import Line
from evalcore.store.disk import (
    content_digest,
    digest,
    file_digest,
    partial_of,
    write,
    write_through,
)
from evalcore.store.folder import LEDGER
from evalcore.study.schema import Study

DIGEST_BYTES = 16
#: What a later result's manifest repeats. A title could be that of another study.
_PUBLISHED = ("seal", "date", "run", "evaluation", "bundle_sha256", "inputs", "criteria_met")
Identifiers = Mapping[str, Iterable[str]]


def keyed_digests(key: bytes, role: str, identifiers: Iterable[str]) -> set[bytes]:
    """HMAC-SHA-256 of each identifier. Without the key, guessing identifiers reveals nothing."""
    return {
        hmac.digest(key, f"{role}\0{each}".encode(), "sha256")[:DIGEST_BYTES]
        for each in identifiers
    }


def evaluation_id(study: Study, inputs: Iterable[str]) -> str:
    """The same for the same analysis of the same bytes, whatever the wording or the software."""
    # Without defaults, so that a key which a later release adds changes no identity.
    given = study.model_dump(mode="json", exclude_defaults=True)
    for part in (given["truth"], *given["classifiers"].values()):
        part.pop("file", None)
    plan = {key: given[key] for key in fixed(study) if key in given and key != "waive"}
    return content_digest([plan, sorted(set(inputs))])


@dataclass(frozen=True)
class Ledger:
    folder: Path

    @classmethod
    def of(cls, study_file: Path, output: Path | None) -> "Ledger":
        """A bundled example's ledger lies beside its output, and not in the installation."""
        home = output if output and resources.is_example(study_file) else study_file
        return cls(home.absolute().parent.resolve() / LEDGER)

    @property
    def file(self) -> Path:
        return self.folder / "ledger.jsonl"

    @property
    def _private(self) -> Path:
        return self.folder / "private"

    def earlier(self, evaluation: str) -> list[Line]:
        """The first seal of each other evaluation that gave figures, as a manifest keeps it.

        `identifiers` lists only the digests that can be matched here.
        """
        first: dict[str, Line] = {}
        for line in journal.read(self.file):
            if line["evaluated"] and line["evaluation"] != evaluation:
                first.setdefault(line["evaluation"], line)
        return [
            {key: line[key] for key in _PUBLISHED} | {"identifiers": self._usable(line)}
            for line in first.values()
        ]

    def _usable(self, line: Line) -> dict[str, str]:
        with suppress(PermissionError):  # Another user's key.
            if line["key_sha256"] == file_digest(self._private / "key"):
                named = line["identifiers"].items()
                return {role: sha for role, sha in named if file_digest(self._private / sha) == sha}
        return {}

    def holds(self, name: str) -> bool:
        return os.access(self._private / name, os.R_OK)

    def store(self, content: bytes) -> str:
        """Keep something private under its digest, which is its name."""
        name = digest(content)
        self._write(name, content)
        return name

    def kept(self, name: str) -> bytes:
        content = (self._private / name).read_bytes()
        if digest(content) != name:
            raise InputError(f"{self._private / name} is damaged. Restore it, or delete it.")
        return content

    def _write(self, name: str, content: bytes) -> None:
        self._private.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.holds(".gitignore"):
            write(self._private / ".gitignore", b"*\n", self._private)
        write_through(partial_of(self._private / name), self._private / name, content)

    def keep(self, identifiers: Identifiers) -> Line:
        """Store the digests, and give the fields of a line that name them. Hold the journal."""
        if not (self._private / "key").exists():
            self._write("key", secrets.token_bytes(32))
        key, names = (self._private / "key").read_bytes(), {}
        for role, values in identifiers.items():
            names[role] = self.store(b"".join(sorted(keyed_digests(key, role, values))))
        return {"key_sha256": digest(key), "identifiers": names}

    def match(self, earlier: list[Line], identifiers: Identifiers, inputs: set[str]) -> list[Line]:
        """For each earlier seal, how many of these identifiers it had too, by role."""
        roles = [role for role in identifiers if any(role in e["identifiers"] for e in earlier)]
        key = (self._private / "key").read_bytes() if roles else b""
        own = {role: keyed_digests(key, role, identifiers[role]) for role in roles}

        def shared(role: str, name: str) -> Line:
            """A seal may hold an identifier as it was typed, such as 1000.00 for 1000."""
            theirs = self._digests(name)
            others = other_spellings(
                identifiers[role], lambda each: keyed_digests(key, role, [each]) <= theirs
            )
            count = len(own[role] & theirs) + len(keyed_digests(key, role, others) & theirs)
            return {"count": min(count, len(own[role])), "total": len(own[role])}

        return [
            {
                **{field: line[field] for field in ("seal", "date", "run", "criteria_met")},
                "same_file": bool(inputs.intersection(line["inputs"])),
                "shared": {
                    role: shared(role, name)
                    for role in roles
                    if (name := line["identifiers"].get(role))
                },
            }
            for line in earlier
        ]

    def _digests(self, name: str) -> set[bytes]:
        content = self.kept(name)
        return {content[at : at + DIGEST_BYTES] for at in range(0, len(content), DIGEST_BYTES)}
