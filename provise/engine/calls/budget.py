"""A limit on spending, shared by every model of a run."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from threading import Condition

from provise.core.errors import IncompleteError, InputError
from provise.store.records import Charge

_ROUNDING = 1e-9


class OverBudgetError(IncompleteError):
    """A request was not sent, because its worst case would pass the limit."""


class Budget:
    """Each request's worst case is held before it is sent, and settled at its real cost."""

    def __init__(self, limit: float | None = None) -> None:
        if limit is not None and not limit >= 0:
            raise InputError("--budget must be an amount in US dollars, 0 or more.")
        self.limit = limit
        self._spent = 0.0
        self._held: list[float] = []
        self._set_aside: dict[object, float] = {}
        self._unnoted: list[Charge] = []  # Such as the agent's, from before the run had a folder.
        self._note: Callable[[Charge], None] = self._unnoted.append
        self._changed = Condition()

    def resume(self, earlier: Iterable[Charge], note: Callable[[Charge], None]) -> None:
        """Count what the run has spent so far, and pass each new charge to `note`."""
        latest = {charge.id: charge for charge in self._unnoted}.values()
        self._spent, self._note = sum(charge.counted for charge in (*earlier, *latest)), note
        for charge in latest:
            note(charge)
        self._unnoted = []

    @contextmanager
    def holding(self, worst: float) -> Iterator[None]:
        """For one request, once there is room for it."""
        with self._changed:
            self._wait_for_room(worst, self._held)
            self._held.append(worst)
        try:
            yield
        finally:
            with self._changed:
                self._held.remove(worst)
                self._changed.notify_all()

    def set_aside(self, sample: object, worst: float, *, begun: bool) -> None:
        """Make room for all of a sample's requests, so that none is left half paid for.

        A sample that is not yet `begun` waits for room as a request does. Its requests are still
        held one by one.
        """
        with self._changed:
            if not begun:
                self._wait_for_room(worst, self._set_aside.values())
            self._set_aside[sample] = worst

    def release(self, sample: object) -> None:
        with self._changed:
            if self._set_aside.pop(sample, None) is not None:
                self._changed.notify_all()

    def _wait_for_room(self, worst: float, reserved: Collection[float]) -> None:
        """Wait while the amounts that are `reserved` may yet leave room; raise once they cannot."""
        while self.limit is not None:
            if self._spent + sum(reserved) + worst <= self.limit + _ROUNDING:
                return
            if not reserved:
                raise OverBudgetError(
                    f"not sent, to stay within the budget of ${self.limit:g}. "
                    "Run the command again with a higher --budget."
                )
            self._changed.wait()

    def announce(self, charge: Charge) -> None:
        """Note a request that is about to be sent. If we die first, it counts at its worst."""
        with self._changed:
            self._note(charge)

    def charge(self, charge: Charge) -> None:
        if self.limit is None:  # With no limit to keep, an unknown cost is reported as unknown.
            charge = charge.model_copy(update={"worst": 0})
        with self._changed:
            self._spent += charge.counted
            self._note(charge)
