"""Threads, for waiting on models and for work that OpenCV and numpy do outside Python's lock.

They never keep the process alive, so that Ctrl-C does not wait for a reply.
"""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_GRACE = 2.0  # Seconds for threads to finish a write, or leave OpenCV, before we go.


def cores() -> int:
    """The cores that this process may use, which under Slurm are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_freed_memory() -> None:
    """Spare the kernel from handing out, page by page, the same buffers for every image.

    glibc returns freed memory at once, unless it has seen a larger block freed. Its limit for that
    is 32 MB. Elsewhere this does nothing.
    """
    bytes(30 << 20)


class Workers(Generic[T]):
    """Runs `work` on each thing put in, `width` at a time, and hands any exception to `failed`."""

    def __init__(
        self, width: int, work: Callable[[T], None], failed: Callable[[BaseException], None]
    ) -> None:
        self._work, self._failed = work, failed
        self._waiting: SimpleQueue[T | None] = SimpleQueue()
        self._closed = Event()
        self._threads = [Thread(target=self._serve, daemon=True) for _ in range(width)]
        for thread in self._threads:
            thread.start()

    def put(self, thing: T) -> None:
        self._waiting.put(thing)

    def close(self) -> list[Thread]:
        """Drop what has not begun. Returns the threads, which end as their work does."""
        self._closed.set()
        for _ in self._threads:
            self._waiting.put(None)
        return self._threads

    def _serve(self) -> None:
        while (thing := self._waiting.get()) is not None and not self._closed.is_set():
            try:
                self._work(thing)
            except BaseException as error:
                self._closed.set()  # At once, or the next request would be paid for and lost.
                self._failed(error)


def close_all(*groups: Workers[Any]) -> None:
    """Wait a moment, and no longer, for work that has begun."""
    deadline = time.monotonic() + _GRACE
    for thread in [thread for workers in groups for thread in workers.close()]:
        thread.join(max(0, deadline - time.monotonic()))


def parallel_map(work: Callable[[T], R], things: Iterable[T], width: int | None = None) -> list[R]:
    """`map`, on `width` threads or else on every core.

    The first failure, in the order of `things`, is raised. That or Ctrl-C drops the rest.
    """

    def run(job: tuple[T, Future[R]]) -> None:
        thing, result = job
        try:
            result.set_result(work(thing))
        except BaseException as error:
            result.set_exception(error)

    results: list[Future[R]] = []
    workers = Workers(width or cores(), run, failed=lambda error: None)  # `run` never raises.
    try:
        for thing in things:
            results.append(Future())
            workers.put((thing, results[-1]))
        return [result.result() for result in results]
    finally:
        close_all(workers)
