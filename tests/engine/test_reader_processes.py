"""A large run's drawings are read in other processes, with the same results."""

import os
import signal
import subprocess
import sys

import pytest

import provise
from provise.engine.run import reader_processes
from tests.support.packages import counting_package

BENCH, MODEL = "synth,per_task=1", "control:noisy"


@pytest.fixture
def started(monkeypatch):
    """The processes, of which even a small run now has two."""
    processes, start = [], reader_processes._started
    monkeypatch.setattr(reader_processes, "DRAWINGS_PER_PROCESS", 1)
    monkeypatch.setattr(reader_processes, "cores", lambda: 2)
    monkeypatch.setattr(
        reader_processes, "_started", lambda: processes.append(start()) or processes[-1]
    )
    return processes


@pytest.mark.slow
def test_the_results_are_those_of_threads_and_no_process_is_left(request):
    in_threads = provise.run(BENCH, MODEL, out="threads")
    processes = request.getfixturevalue("started")
    assert provise.run(BENCH, MODEL, out="processes").results == in_threads.results
    assert [process.returncode is not None for process in processes] == [True, True]


def test_a_process_that_dies_gives_errors_and_the_run_resumes(started, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", "false")
        run = provise.run(counting_package(), "control:oracle", out="run")
    assert {(r["outcome"], r["stage"]) for r in run.results} == {("error", "parser")}
    monkeypatch.setattr(reader_processes, "DRAWINGS_PER_PROCESS", 100)
    assert provise.run("bench", "control:oracle", out="run").overall == 100


def test_a_process_ends_when_its_parent_is_killed():
    script = (
        "from provise.engine.run.reader_processes import _started; import os\n"
        "process = _started(); os.kill(os.getpid(), 9)"
    )
    # Its error stream is inherited, so this returns only once the child has gone too.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")


@pytest.mark.slow
def test_a_users_module_in_the_working_folder_is_not_imported(started, tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    assert os.fspath(tmp_path) not in sys.path
    assert provise.run(counting_package(), "control:oracle").overall == 100
