"""Calling a function in a process of its own, so that it can use a core while other jobs run."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def in_own_process(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Jobs are threads, of which only one runs Python at a time."""
    # Unlike multiprocessing, this needs no shared memory, which some containers lack.
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
    argv = [sys.executable, "-P", "-c", code, *sys.path]
    call = pickle.dumps((function, args, kwargs))
    done = subprocess.run(argv, input=call, capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"
        raise RuntimeError(cause[-2000:])
    return pickle.loads(done.stdout)


def serve() -> None:
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    pickle.dump(function(*args, **kwargs), sys.stdout.buffer)
