"""After a fault, the message is clear, nothing is half-written, and the next run is clean."""

import resource
import signal
import subprocess
import sys
import time

import pytest

from tests.support.commands import command, published, run
from tests.support.studies import SIMULATED_PLAN, simulated, write_study


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    study = write_study(tmp_path_factory.mktemp("clean"), simulated(), SIMULATED_PLAN)
    run(study)
    return published(study.parent / "out")


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path, simulated(), SIMULATED_PLAN)


def started(study, until):
    """A run that has got as far as making this path in its cache."""
    out = study.parent / "out"
    process = subprocess.Popen(
        [sys.executable, "-m", "evalcore", "run", study, "-o", out, "--no-pdf"],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (out / ".cache" / until).exists() and process.poll() is None:
        time.sleep(0.002)
    return process


def assert_recovers(study, clean):
    assert published(study.parent / "out") == {}
    run(study)
    assert published(study.parent / "out") == clean


@pytest.mark.parametrize(
    ("sent", "code", "message"), [(signal.SIGINT, 130, "Interrupted."), (signal.SIGKILL, -9, "")]
)
def test_a_stopped_run_recovers(study, clean, sent, code, message):
    with started(study, "metrics") as process:
        process.send_signal(sent)
        said = process.communicate()[1]
    assert (process.returncode, message in said, "Traceback" in said) == (code, True, False)
    assert_recovers(study, clean)


@pytest.mark.parametrize("room", [100, 30_000])
def test_a_write_that_finds_no_room(study, clean, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = command("run", study, "-o", study.parent / "out", expect=1, preexec_fn=limit)
    assert "File too large" in done.stderr
    assert_recovers(study, clean)


def test_an_input_that_changes_during_a_run(study, clean):
    data = study.parent / "scores.csv"
    with started(study, "plan.json") as process:
        process.send_signal(signal.SIGSTOP)
        kept = data.read_bytes()
        data.write_bytes(kept[: kept.rindex(b"\n", 0, -1)])
        process.send_signal(signal.SIGCONT)
        said = process.communicate()[1]
    assert (process.returncode, "changed" in said) == (2, True)
    data.write_bytes(kept)
    assert_recovers(study, clean)


WATCHED = """
import os, socket, sys
def watch(event, arguments):
    if event.startswith("socket.") and event not in ("socket.__new__", "socket.gethostname"):
        if event != "socket.bind" or arguments[1] != ("::1", 0):  # urllib3 probes IPv6 on import.
            os._exit(99)
sys.addaudithook(watch)
from evalcore.cli.main import main
main()
"""


def test_no_network_connection_is_opened(study):
    argv = [sys.executable, "-c", WATCHED, "run", study, "-o", study.parent / "out"]
    assert subprocess.run(argv, capture_output=True, check=False).returncode == 0
    assert "report.pdf" in published(study.parent / "out")
