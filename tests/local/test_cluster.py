import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import provise
from tests.support.packages import counting_package

ONLY_LOOPBACK = [
    "unshare",
    "--net",
    "--map-root-user",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


def comparable(run):
    return [(r | {"latency": None}, (run.path / r["reply"]).read_bytes()) for r in run.results]


def test_two_workers_with_one_killed_give_what_one_process_gives(tiny_editor, monkeypatch):
    if not shutil.which("unshare") or subprocess.call([*ONLY_LOOPBACK, "true"]):
        pytest.skip("Ray is started only in a network namespace, and none can be made here")
    bench, model = counting_package(size=12), f"diffusers:{tiny_editor},num_inference_steps=8"
    script = Path(__file__).with_name("cluster_run.py")
    subprocess.run([*ONLY_LOOPBACK, sys.executable, script, model], check=True, timeout=600)
    assert json.loads(Path("killed.json").read_text()) == {"killed": 1, "workers": 2}
    # The number of threads changes the order of sums, so the last bit of a pixel.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("PROVISE_CACHE_DIR", "other")
    subprocess.run(
        [sys.executable, "-m", "provise", "run", bench, "--model", model, "--out", "alone"],
        check=True,
    )
    assert comparable(provise.Run(Path("on-ray"))) == comparable(provise.Run(Path("alone")))


def test_no_cluster_is_ever_started_for_the_user(tiny_editor):
    with pytest.raises(provise.InputError, match="ray start"):
        provise.run(counting_package(), f"diffusers:{tiny_editor}", ray="local")
