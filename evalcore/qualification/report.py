"""Judging the cases, and writing the validation report."""

import math
import shutil
from itertools import count
from pathlib import Path
from typing import Any

from evalcore.errors import InputError
from evalcore.pipeline.software import Software, tree_digest
from evalcore.qualification import cases, coverage
from evalcore.qualification.page import qualification_page
from evalcore.store import disk as storage
from evalcore.writers.pdf import render_pdf

FORMAT = 1
FILES = JSON, HTML, PDF = [f"qualification.{kind}" for kind in ("json", "html", "pdf")]
Json = dict[str, Any]


def qualification() -> Json:
    groups = [_judged(*group) for group in (*cases.groups(), coverage.group())]
    return {
        "format": FORMAT,
        "passed": all(group["passed"] for group in groups),
        "software": Software.installed().model_dump(),
        "cases_sha256": tree_digest(cases.DATA, list(cases.DATA.iterdir())),
        "groups": groups,
    }


def _judged(title: str, known: list[Json], observe: Any) -> Json:
    try:
        values, error = observe(), None
    except Exception as failure:  # A broken installation is a finding, and belongs in the report.
        values, error = [None] * len(known), f"It stopped with {type(failure).__name__}: {failure}"
    judged = []
    for case, value in zip(known, values, strict=True):
        observed = value if value is not None and math.isfinite(value) else None
        passed = observed is not None and abs(observed - case["expected"]) <= case["tolerance"]
        judged.append(case | {"observed": observed, "passed": passed})
    passed = bool(judged) and all(case["passed"] for case in judged)
    return {"title": title, "passed": passed, "error": error, "cases": judged}


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the report.")


def write(results: Json, folder: Path, *, pdf: bool) -> list[Path]:
    """An earlier report moves to previous/1, previous/2 and so on."""
    _retire(folder)
    page = qualification_page(results)
    storage.write(folder / JSON, storage.as_json(results), folder)
    storage.write(folder / HTML, page.encode(), folder)
    if pdf:
        storage.write(folder / PDF, render_pdf(page, [])[0], folder)
    return [folder / name for name in FILES if (folder / name).exists()]


def _retire(folder: Path) -> None:
    """All of it is copied before any is removed, so that a kill cannot split it."""
    if not (present := [folder / name for name in FILES if (folder / name).exists()]):
        return
    earlier = next(path for n in count(1) if not (path := folder / "previous" / str(n)).exists())
    copy = storage.partial_of(earlier)
    copy.mkdir(parents=True, exist_ok=True)
    for path in present:
        shutil.copy2(path, copy)
    copy.rename(earlier)
    for path in present:
        path.unlink()
