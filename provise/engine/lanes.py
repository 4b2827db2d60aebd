"""Worker threads that never keep the process alive, so that Ctrl-C does not wait for a reply."""

import time
from collections.abc import Callable, Iterable, Sequence
from queue import SimpleQueue
from threading import Event, Thread
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Lane(Generic[T]):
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


def close_lanes(lanes: Iterable[Lane[T]], patience: float) -> None:
    """Wait up to `patience` seconds in all for work that has begun."""
    deadline = time.monotonic() + patience
    for thread in [thread for lane in lanes for thread in lane.close()]:
        thread.join(max(0, deadline - time.monotonic()))


def together(work: Callable[[T], R], things: Sequence[T], width: int) -> list[R]:
    """`map`, for work that waits on a model."""
    done: SimpleQueue[tuple[int, R] | BaseException] = SimpleQueue()
    lane = Lane[int](min(width, len(things)), lambda n: done.put((n, work(things[n]))), done.put)
    results = {}
    try:
        for number in range(len(things)):
            lane.put(number)
        for _ in things:
            if isinstance(finished := done.get(), BaseException):
                raise finished
            results[finished[0]] = finished[1]
    finally:
        lane.close()
    return [results[number] for number in range(len(things))]
