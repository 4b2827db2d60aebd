"""How many requests one model is sent at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition


class Throttle:
    """Halves its width on a rate limit, and widens by one for each round that then succeeds."""

    def __init__(self, widest: int) -> None:
        self._widest, self._width = widest, float(widest)
        self._inside = 0
        self._opens_at = self._narrowed_at = 0.0
        self._changed = Condition()

    @contextmanager
    def turn(self) -> Iterator[float]:
        """Wait for a turn. Yields the time of entry."""
        with self._changed:
            while (pause := self._opens_at - time.monotonic()) > 0 or self._full():
                self._changed.wait(pause if pause > 0 else None)
            self._inside += 1
        try:
            yield time.monotonic()
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    def _full(self) -> bool:
        return self._inside >= int(self._width)

    def widen(self) -> None:
        with self._changed:
            self._width = min(self._widest, self._width + 1 / self._width)

    def narrow(self, entered: float, pause: float) -> None:
        """Requests that were already on their way when it last narrowed say nothing new."""
        with self._changed:
            now = time.monotonic()
            self._opens_at = max(self._opens_at, now + pause)
            if entered > self._narrowed_at:
                self._width, self._narrowed_at = max(1.0, self._width / 2), now
