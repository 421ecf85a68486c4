"""The steps of a run as they go, on standard error."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from evalcore.cli.terminal import plain_console
from evalcore.pipeline.pipeline import PROGRESS

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class _Steps(logging.Handler):
    """A bar for each running step on a terminal; elsewhere a line, repeated every 10 seconds."""

    def __init__(self) -> None:
        super().__init__()
        self.console = plain_console(sys.stderr)
        self.tasks: dict[str, TaskID] = {}
        self.printed: dict[str, float] = {}

    @cached_property
    def bars(self) -> "Progress":
        """Made for the first step, since an unchanged rerun has none."""
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}"),
            BarColumn(),
            TimeElapsedColumn(),
        )
        return Progress(
            *columns,
            console=self.console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def emit(self, record: logging.LogRecord) -> None:
        label, share = record.getMessage(), record.__dict__["share"]
        if not self.console.is_terminal:
            if share is not None and record.created > self.printed.get(label, 0) + 10:
                self.printed[label] = record.created
                self.console.print(f"{label} ({share:.0%})" if share else label)
        elif share is None:
            self.bars.remove_task(self.tasks.pop(label))
            self.console.print(label, style="dim")
        elif label in self.tasks:
            self.bars.update(self.tasks[label], total=1.001, completed=share)
        else:
            self.bars.start()
            self.tasks[label] = self.bars.add_task(label, total=None)


@contextmanager
def progress(*, stop_at_once: bool) -> Iterator[None]:
    """Snakemake answers Ctrl-C by waiting for its jobs, but a local run may end at any moment."""
    steps = _Steps()

    def stop(*_: object) -> None:
        steps.console.show_cursor()
        steps.console.print("\nInterrupted. The same command goes on from the finished steps.")
        os._exit(128 + signal.SIGINT)

    usual = signal.getsignal(signal.SIGINT)
    if stop_at_once and usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, stop)
    PROGRESS.setLevel(logging.INFO)
    PROGRESS.propagate = False
    PROGRESS.addHandler(steps)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        PROGRESS.removeHandler(steps)
        if "bars" in vars(steps):
            steps.bars.live.stop()
