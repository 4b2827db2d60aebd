"""Measurements, run by `make measure`. Speeds are ratios within one run."""

import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

# A child's peak memory starts from its parent's, so a small process stands between us and it.
LAUNCHER = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


@pytest.fixture
def timed():
    """Run Python with some arguments, for its wall time, CPU time and peak memory."""

    def run(*arguments):
        command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
        started = time.monotonic()
        status, cpu, memory = subprocess.check_output(command, env=os.environ).split()
        ended = time.monotonic()
        assert status == b"0"
        return SimpleNamespace(wall=ended - started, ended=ended, cpu=float(cpu), peak=int(memory))

    return run
