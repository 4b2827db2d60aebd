"""Run a model on a two-worker Ray cluster, and kill one worker on the way.

Start this only in a network namespace that has nothing but loopback: even with its dashboard and
statistics off, a starting Ray node asks for cloud metadata.
"""

import json
import os
import signal
import socket
import sys
import threading
import time
from pathlib import Path

import psutil
import ray

import provise

assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "OMP_NUM_THREADS": "1"}
ray.init(
    num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1", object_store_memory=10**8
)
killed, seen = [], set()


def workers():
    ours = psutil.Process().children(recursive=True)
    return [process for process in ours if "ray::_Worker" in " ".join(process.cmdline())]


def kill_one():
    while len(list(Path("on-ray/replies").glob("*.json"))) < 2:
        time.sleep(0.01)
    seen.update(worker.pid for worker in workers())
    killed.append(min(seen))
    os.kill(killed[0], signal.SIGKILL)


threading.Thread(target=kill_one, daemon=True).start()
try:
    address = ray.get_runtime_context().gcs_address
    provise.run("bench", sys.argv[1], ray=address, workers=2, out="on-ray", progress=False)
finally:
    ray.shutdown()
Path("killed.json").write_text(json.dumps({"killed": len(killed), "workers": len(seen)}))
