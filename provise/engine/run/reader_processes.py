"""Processes that read the drawings of a large run.

Reading is thousands of small array operations. Threads spend a third more CPU handing Python's lock
to each other, and are hardly quicker than one. `multiprocessing` would import the user's script
again, or fork a process that has threads.
"""

import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from subprocess import PIPE, Popen

from provise.core.errors import ProviseError
from provise.core.replies import Reply
from provise.core.workers import cores, keep_freed_memory
from provise.engine.grading import Read, failure, read_reply
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol
from provise.vision.threads import opencv_on_one_thread

DRAWINGS_PER_PROCESS = 100  # Starting one costs about as much as reading thirty.
MOST_PROCESSES = 16  # Each takes about 150 MB, and one process must feed them all.


def can_read_apart(item: Item) -> bool:
    """Another process knows our own components, but not a program's, nor its loaded models."""
    return isinstance(item.protocol, Protocol) and all(
        step.component.method == "deterministic"
        and step.component.function.__module__.startswith("provise.drawings.")
        for step in item.protocol.parser.steps
    )


class Readers:
    """As many as a run's drawings are worth, which may be none."""

    def __init__(self, drawings: int) -> None:
        count = min(cores(), drawings // DRAWINGS_PER_PROCESS, MOST_PROCESSES)
        self._processes = [_started() for _ in range(count if count > 1 else 0)]
        self._idle: SimpleQueue[Popen[bytes]] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)

    def __len__(self) -> int:
        return len(self._processes)

    def read(self, item: Item, reply: Reply, image: Path) -> Read:
        """`image` is the reply's stored file, which is quicker to open than to pass along."""
        process = self._idle.get()
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump((item, reply.model_copy(update={"image": None}), image), process.stdin)
            process.stdin.flush()
            read: Read = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            ended = "the process that reads drawings ended, perhaps for lack of memory."
            return Read(failure("parser", ProviseError(ended)))
        finally:
            self._idle.put(process)
        return read

    def close(self) -> None:
        for process in self._processes:
            with suppress(OSError), process:
                process.kill()


def _started() -> "Popen[bytes]":
    """It finds our modules where we did, is spared Ctrl-C, and ends with us as its input does."""
    command = sys.executable, "-P", "-m", __name__
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    process = Popen(command, stdin=PIPE, stdout=PIPE, env=variables, process_group=0)
    with suppress(OSError, AttributeError):  # Sending requests comes first. Windows has no `nice`.
        os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + 10)
    return process


def _serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # A plug-in may print as it loads.
    keep_freed_memory()
    with opencv_on_one_thread(), suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
        while True:
            item, reply, image = pickle.load(sys.stdin.buffer)
            pickle.dump(read_reply(item, reply.with_image(image.read_bytes()), None), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
