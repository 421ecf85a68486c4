"""Fits in a process of their own.

A trainer may print, exit, crash or use global random state, and sums in linear algebra vary with
the number of threads. Apart and on one thread, it gives the same bytes wherever it runs.
"""

import importlib
import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evalcore.analyses.training.fitting import estimator
from evalcore.analyses.training.fitting.code import declared, dependencies, located
from evalcore.analyses.training.fitting.watch import Watch
from evalcore.errors import EvalcoreError, InputError, listed
from evalcore.inference.arrays import Bools, Floats, Ints

_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "NUMBA_NUM")


@dataclass(frozen=True, eq=False)
class FitOrder:
    #: How often each training row enters the fit.
    counts: Ints
    seed: int
    #: The training rows to score, and whether those outside that split are scored too.
    scored: Bools
    scores_others: bool
    keeps_model: bool = False


@dataclass(frozen=True, eq=False)
class Request:
    """Only the training rows come with their truth, so no other can enter a fit."""

    key: str
    trainer: str
    folder: Path
    scale: str
    train: pd.DataFrame
    truth: Bools
    weight: Floats | None
    others: pd.DataFrame
    fits: list[FitOrder]
    #: The files besides the trainer's imports that the plan says it reads.
    depends_on: Sequence[str]
    #: A pickled model, which then scores the other rows in place of any fit.
    model: bytes | None = None


@dataclass(frozen=True, eq=False)
class FitResult:
    #: For the training rows, NaN where none was asked for; then perhaps for the others.
    scores: Floats | None = None
    selected: list[bool] | None = None
    model: bytes | None = None
    error: str | None = None
    traceback: str | None = None
    #: By path, the state of the folders that its process listed and of the files it asked after.
    looked: dict[str, str | None] = field(default_factory=dict)


def load(trainer: str, folder: Path) -> Callable[[], Any]:
    home, name, function = located(trainer, folder)
    sys.path.insert(0, str(home))
    if not name.endswith(".py"):
        return getattr(importlib.import_module(name), function)
    spec = importlib.util.spec_from_file_location(name.removesuffix(".py"), home / name)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)  # Pickle looks up the trainer's classes there.
    spec.loader.exec_module(module)
    return getattr(module, function)


def attempt(make: Callable[[], Any], request: Request, fit: FitOrder) -> FitResult:
    rows = np.repeat(np.arange(len(request.truth)), fit.counts)
    # In the order of cases, a learner that is sensitive to order might meet one class first.
    np.random.default_rng(fit.seed).shuffle(rows)
    train = request.train.take(rows).reset_index(drop=True)
    weight = None if request.weight is None else request.weight[rows]
    others = request.others if fit.scores_others else request.others[:0]
    tables = [request.train[fit.scored].reset_index(drop=True), others]
    try:
        model = estimator.fitted(make, train, request.truth[rows], weight, fit.seed)
        # Scored apart, since an estimator may standardise whatever it is given at once.
        scores = [estimator.scored(model, t.copy(), request.scale) for t in tables if len(t)]
    except MemoryError:
        raise  # It says nothing of the procedure, and would not recur on another machine.
    except (Exception, SystemExit) as error:
        return FitResult(error=_described(error), traceback=traceback.format_exc())
    saved = None
    if fit.keeps_model:
        with suppress(Exception):
            saved = pickle.dumps(model)
    asked = np.append(fit.scored, np.ones(len(others), bool))
    placed = np.full(len(asked), np.nan)
    placed[asked] = np.hstack([[], *scores])
    return FitResult(placed, estimator.selected(model, list(train)), saved)


def rescored(request: Request) -> FitResult:
    assert request.model
    estimator.seed_globally(0)
    try:
        scores = estimator.scored(pickle.loads(request.model), request.others, request.scale)
    except Exception as error:
        return FitResult(error=_described(error))
    return FitResult(scores, model=request.model)


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")


def run(request: Request) -> list[FitResult]:
    environment = {f"{name}_THREADS": "1" for name in _THREADS} | {"PYTHONHASHSEED": "0"}
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
    known, _ = dependencies(request.trainer, request.folder, request.key)
    known += declared(request.depends_on, request.folder)
    with tempfile.TemporaryDirectory() as scratch:
        asked, answered = Path(scratch, "request"), Path(scratch, "outcomes")
        asked.write_bytes(pickle.dumps((request, [path.resolve() for path in known])))
        # Compiled files are judged by time and size, so an edit could go unseen: none is written.
        argv = [sys.executable, "-B", "-P", "-c", f"from {__name__} import serve; serve()", scratch]
        done = subprocess.run(
            argv,
            cwd=request.folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        if done.returncode or not answered.exists():
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise EvalcoreError(
                f"{request.key}: the process that fits it ended with status {done.returncode}. It "
                f"may have crashed or run out of memory. {said}".strip()
            )
        outcomes = pickle.loads(answered.read_bytes())
    if isinstance(outcomes, str):
        raise InputError(f"{request.key}: {outcomes}")
    return outcomes


def serve() -> None:
    scratch = Path(sys.argv.pop())
    request, known = pickle.loads((scratch / "request").read_bytes())
    started = (scratch / "request").stat().st_mtime
    module = located(request.trainer, request.folder)[1].removesuffix(".py")
    answer = _answer(request, Watch(Path.cwd(), module, known, started))
    (scratch / "outcomes").write_bytes(pickle.dumps(answer))


def _answer(request: Request, watch: Watch) -> list[FitResult] | str:
    with watch.calls():
        try:
            make = load(request.trainer, request.folder)
        except (Exception, SystemExit) as error:
            return f"it cannot be loaded. {_described(error)}. Correct the trainer."
        outcomes = [rescored(request)] if request.model else []
        outcomes += [attempt(make, request, fit) for fit in request.fits[:1]]
    outcomes += [attempt(make, request, fit) for fit in request.fits[1:]]
    unknown, looked = watch.finish()
    if unknown:
        verb = "ran" if all(name.endswith(".py") for name in unknown) else "read"
        return (
            f"it {verb} {listed(unknown)}, which no plain import leads to, so an edit there would "
            "go unseen. List each such file, or its folder, in depends_on."
        )
    return [replace(each, looked=looked) for each in outcomes]
