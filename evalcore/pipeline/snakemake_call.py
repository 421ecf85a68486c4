"""Calling Snakemake from the command.

`parse_args` and `args_to_api` give profiles and every executor's options, but are not documented
API. That is why Snakemake's major version is pinned.
"""

import io
import os
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from evalcore import resources
from evalcore.errors import EvalcoreError, InputError
from evalcore.pipeline import home, slurm
from evalcore.store.folder import PLAN_FILE

#: Options with which Snakemake only says what it would do, or what it did.
_INSPECTIONS = (
    "dryrun",
    "dag",
    "rulegraph",
    "filegraph",
    "d3dag",
    "summary",
    "detailed_summary",
    "list_rules",
    "list_target_rules",
    "lint",
)


class Call:
    """Snakemake, set to make every step's output. It works in the cache: rules see only keys."""

    def __init__(self, cache: Path, cores: int | None, options: Sequence[str]) -> None:
        temporary_caches = home.stand_in()
        argv = ["rendered", "--snakefile", str(resources.SNAKEFILE), "--cores", str(cores or "all")]
        argv += ["--workflow-profile", str(resources.PROFILE)]
        with nullcontext() if options else _without_executor_plugins():
            self._parser, self._args = _parsed([*argv, *slurm.with_bundled_profile(options)])
        args = self._args
        if args.config or args.configfile or args.directory:
            raise InputError(
                "evalcore sets Snakemake's config and directory. Change the study file or -o."
            )
        args.config, args.directory = [f"plan={PLAN_FILE}"], cache.absolute()
        args.drop_metadata = True  # The keys make these records needless.
        if args.report:
            args.report = Path(args.report).absolute()
        if args.executor in (None, "local"):
            args.max_jobs_per_timespan = None  # The limiter would add a second at exit.
        self.cluster = args.executor not in (None, "local", "dryrun")
        asks = any(getattr(args, option) for option in _INSPECTIONS)
        reports = bool(args.report) and not args.report_after_run
        self.inspects = args.executor == "dryrun" or asks or reports
        if self.cluster and temporary_caches:
            raise EvalcoreError(
                "Jobs on a cluster share a cache, and the home folder cannot be written. Set "
                "XDG_CACHE_HOME to a folder of yours that every node sees."
            )
        self._environment = dict(os.environ)
        if args.executor == "slurm":
            self._environment = slurm.environment(os.environ)
            with _environment(self._environment):
                slurm.adjust(args)

    def __call__(self, log: Path) -> bool:
        from snakemake.cli import args_to_api

        file = log.open("w", encoding="utf-8", buffering=1)
        with file, redirect_stderr(file), redirect_stdout(file), _environment(self._environment):
            return bool(args_to_api(self._args, self._parser))


def _parsed(argv: list[str]) -> tuple[Any, Any]:
    # Importing Snakemake takes longer than a whole cached run.
    from snakemake.cli import parse_args

    # A profile for the user's own workflows is not meant for this one.
    unprofiled = {name: value for name, value in os.environ.items() if name != "SNAKEMAKE_PROFILE"}
    try:
        with redirect_stderr(io.StringIO()) as said, _environment(unprofiled):
            return parse_args(argv)
    except SystemExit as stop:
        if not stop.code:  # --help or --version
            raise
        last = said.getvalue().strip().rpartition("\n")[2]
        raise InputError(f"Correct the arguments after --. {last}") from None


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    def become(wanted: Mapping[str, str]) -> None:
        for name in os.environ.keys() - wanted.keys():
            del os.environ[name]
        os.environ.update(wanted)

    usual = dict(os.environ)
    become(variables)
    try:
        yield
    finally:
        become(usual)


@contextmanager
def _without_executor_plugins() -> Iterator[None]:
    """Snakemake imports every plugin that it finds, and Slurm's then waits for the controller."""
    usual = pkgutil.iter_modules

    def others(*args: Any, **keys: Any) -> Iterator[pkgutil.ModuleInfo]:
        found = usual(*args, **keys)
        return (each for each in found if not each.name.startswith("snakemake_executor_plugin_"))

    pkgutil.iter_modules = others
    try:
        yield
    finally:
        pkgutil.iter_modules = usual
