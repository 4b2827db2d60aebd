"""When so many requests in a row have failed that sending more would only waste time or money."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition

_MOST_FAILED = 24
_MOST_WASTED_AT_FIRST = 5  # While no reply has been of use, the set-up itself is in doubt.


class FailureStreak:
    """Counts requests since the last usable reply, and calls `stop` when there are too many."""

    def __init__(self, stop: Callable[[str], None]) -> None:
        self.has_worked = False
        self._stop = stop
        self._failed: set[object] = set()
        self._wasted: set[object] = set()
        self._last = ""
        self._in_flight = 0
        self._changed = Condition()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Failures come faster than replies, so those in flight are heard before we stop."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._too_long() and self._in_flight))
            if self._too_long():
                self._stop(f"{len(self._failed)} requests in a row failed, the last: {self._last}")
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def _too_long(self) -> bool:
        at_first = not self.has_worked and len(self._wasted) >= _MOST_WASTED_AT_FIRST
        return at_first or len(self._failed) >= _MOST_FAILED

    def succeeded(self) -> None:
        with self._changed:
            self.has_worked = True
            self._failed.clear()
            self._wasted.clear()
            self._changed.notify_all()

    def failed(self, request: object, reason: str, *, wasted: bool) -> None:
        """`wasted` if a reply came, and so was paid for, but was of no use."""
        with self._changed:
            self._last = reason
            self._failed.add(request)
            if wasted:
                self._wasted.add(request)
