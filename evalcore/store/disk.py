"""Digests, JSON and atomic writes."""

import hashlib
import json
import uuid
from pathlib import Path
from typing import Any

PARTIAL = ".partial"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str | None:
    """None if there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def as_json(value: Any, indent: int | None = 1) -> bytes:
    """Strict JSON: a NaN or an infinity is an error, never output."""
    return (json.dumps(value, indent=indent, allow_nan=False, ensure_ascii=False) + "\n").encode()


def key_of(*parts: Any) -> str:
    return digest(json.dumps(parts).encode())[:32]


def content_digest(value: Any) -> str:
    """The digest of a JSON value, whatever the order of its keys."""
    return digest(json.dumps(value, sort_keys=True).encode())


def write(path: Path, content: bytes, scratch: Path) -> None:
    """Write in `scratch`, then rename, so that `path` is never seen half-written."""
    write_through(scratch / f"{uuid.uuid4().hex}{PARTIAL}", path, content)


def partial_of(path: Path) -> Path:
    """Where a file that has one writer at a time is written first, so that kills pile none up."""
    return path.with_name(f".{path.name}{PARTIAL}")


def write_through(partial: Path, path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
