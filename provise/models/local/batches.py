"""Serve calls from several threads in one pass."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Batcher(Generic[T, R]):
    """Whoever gets the model next also takes what has queued up meanwhile. None waits for more."""

    def __init__(self, work: Callable[[Sequence[T]], Sequence[R]], most: int) -> None:
        self._work, self._most = work, most
        self._waiting: list[tuple[T, Future[R]]] = []
        self._working = Lock()

    def __call__(self, item: T) -> R:
        own: Future[R] = Future()
        self._waiting.append((item, own))
        while not own.done():
            with self._working:
                if not own.done():
                    self._serve()
        return own.result()

    def _serve(self) -> None:
        batch = [self._waiting.pop(0) for _ in range(min(self._most, len(self._waiting)))]
        try:
            results = self._work([item for item, _ in batch])
        except Exception as error:
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)
