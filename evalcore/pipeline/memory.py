"""When a process that runs the steps frees its memory."""

import atexit
import ctypes
import gc
import platform
import sys


def collect_seldom(new_objects: int = 20_000) -> None:
    """Searching the libraries' objects for cycles, also at exit, adds a third to a small run."""
    gc.set_threshold(new_objects)
    atexit.register(gc.freeze)


def release() -> None:
    """Allocators keep what a thread has freed, and the next step may run in another thread."""
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
