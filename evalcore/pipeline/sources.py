"""A user's data and code, as they were when the run was planned."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from evalcore.analyses.training.fitting.code import declared, dependencies
from evalcore.errors import InputError, each, listed
from evalcore.history.earlier_results import (
    Earlier,
)
from evalcore.store.disk import digest, file_digest
from evalcore.study import files
from evalcore.study.classifier import Classifier


def published_name(path: Path, folder: Path) -> str:
    """A path from the study's folder or, for one outside it, only its last part."""
    tidy = Path(os.path.normpath(folder / path))
    return tidy.relative_to(folder).as_posix() if tidy.is_relative_to(folder) else path.name


class Source(BaseModel):
    """A user's file. `name` is what is published: it holds no path outside the study's folder."""

    path: Path
    name: str
    sha256: str
    size: int

    @classmethod
    def of(cls, path: Path, folder: Path, most: int = files.MOST_DATA_BYTES) -> "Source":
        if any("\ud800" <= character <= "\udfff" for character in str(path)):
            raise InputError(f"The path {str(path)!a} is not valid Unicode. Rename it.")
        with files.reading(path, most=most):
            sha256, size = file_digest(path), path.stat().st_size
        return cls(path=path, name=published_name(path, folder), sha256=sha256 or "", size=size)

    def read(self) -> bytes:
        """The bytes that were hashed, or an error."""
        content = files.read_bytes(self.path)
        if digest(content) != self.sha256:
            raise InputError(f"{self.name} changed during the run. Run again once it is complete.")
        return content

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"path"})


class Code(BaseModel):
    """A trainer's files, its own first, and the versions of the libraries that they import."""

    files: list[Source]
    libraries: dict[str, str]

    @classmethod
    def of(cls, name: str, classifier: Classifier, folder: Path) -> "Code":
        assert classifier.trainer
        paths, libraries = dependencies(classifier.trainer, folder, f"classifiers.{name}.trainer")
        paths += declared(classifier.depends_on, folder)
        return cls(files=[Source.of(path, folder) for path in paths], libraries=libraries)

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """The files are run from where they lie, so they must be those that were hashed."""
        each(Source.read, self.files)
        yield
        each(Source.read, self.files)

    def require_as_in(self, earlier: Earlier, name: str) -> None:
        """A pickle holds a model's numbers, and takes its code from these files."""
        known = {file["sha256"] for file in earlier.manifest["code"]["files"]}
        if changed := [file.name for file in self.files if file.sha256 not in known]:
            raise InputError(
                f"--locked-from: {listed(changed)} has changed since {name!r} was fitted, so the "
                "model might score differently. Restore it, or run without the lock."
            )

    def public(self) -> dict[str, Any]:
        return {"files": [file.public() for file in self.files], "libraries": self.libraries}
