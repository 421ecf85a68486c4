"""One step's outputs, at `<cache>/<step>/<key>/`, or `<instance>-<key>` if it has several jobs."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalcore.errors import EvalcoreError
from evalcore.store.disk import as_json, digest, file_digest, write

RECEIPT = "receipt.json"
#: An output that says what the machine lacked. Its entry serves one run, and is then made again.
PROBLEM = "problem.json"
#: An output that says what a user's code looked at, which no key can hold before it has run.
LOOKED = "looked.json"


@dataclass(frozen=True)
class Entry:
    """The receipt lists each file's digest. It is written last, and is what Snakemake tracks."""

    cache: Path
    step: str
    key: str
    #: Which of the step's jobs this is. It is only for people to read: the key tells jobs apart.
    instance: str = ""

    @property
    def folder(self) -> Path:
        readable = re.sub(r"[^A-Za-z0-9.-]+", "_", self.instance)[:40]
        return self.cache / self.step / (f"{readable}-{self.key}" if readable else self.key)

    @property
    def receipt(self) -> Path:
        return self.folder / RECEIPT

    def digests(self) -> dict[str, str]:
        return json.loads(self.receipt.read_bytes())["files"]

    def intact(self) -> bool:
        try:
            files = self.digests()
            return PROBLEM not in files and all(
                file_digest(self.folder / name) == expected for name, expected in files.items()
            )
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def read(self, name: str) -> bytes:
        content = (self.folder / name).read_bytes()
        if digest(content) != self.digests()[name]:
            raise EvalcoreError(f"The cached file {self.folder / name} is damaged. Run again.")
        return content

    def json(self, name: str) -> Any:
        return json.loads(self.read(name))

    def store(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            write(self.folder / name, content, self.cache)
        digests = {name: digest(content) for name, content in files.items()}
        write(self.receipt, as_json({"files": digests}), self.cache)

    def discard(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)
