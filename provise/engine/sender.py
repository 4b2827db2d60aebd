"""Send a request: within the budget and the rate limit, and again after a passing fault."""

import random
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from threading import Event

from tenacity import RetryCallState, Retrying, retry_if_exception

from provise.core.errors import InputError
from provise.core.replies import Check, Reply, UnusableReplyError
from provise.engine.budget import Budget
from provise.engine.throttle import Throttle
from provise.models.base import Model, ProviderError, Request
from provise.models.prices import Prices
from provise.models.specs import ModelSpec
from provise.store.records import Charge

FIRST_WAIT = 1.0  # Seconds. It doubles with each try, so six tries span some twenty seconds.
_LONGEST_WAIT = 60.0
_LONGEST_RETRY_AFTER = 900.0  # Past this, stopping to resume later is kinder than hanging.
_OUTAGE = 24  # Requests in a row that used up their tries, with no success between them.
_SHORTEST_SECRET = 8  # Stand-in keys such as "x" would be blotted out of ordinary words.
_LONGEST_MESSAGE = 600


class Sender:
    """All the requests to one model. No key survives in what it returns or raises."""

    def __init__(
        self, spec: ModelSpec, model: Model, prices: Prices, budget: Budget, concurrency: int
    ) -> None:
        self._spec, self._model, self._prices, self._budget = spec, model, prices, budget
        self._throttle = Throttle(concurrency)
        self._stopped, self._stop_reason = Event(), ""
        self._successes = self._failures_in_a_row = 0
        self._dearest = 0.0

    def stop(self, reason: str) -> None:
        """Send nothing more. Replies that are already stored are still served."""
        self._stop_reason = self._stop_reason or reason
        self._stopped.set()

    @property
    def stop_reason(self) -> str | None:
        return self._stop_reason or None

    def send(self, request: Request, check: Check) -> Reply:
        spent_tries, successes = 0, self._successes

        def out_of_tries(state: RetryCallState) -> bool:
            # A rate limit under which other requests get through is a queue, not a fault.
            nonlocal spent_tries, successes
            queued = _failure(state).fault == "rate_limit" and self._successes > successes
            spent_tries, successes = spent_tries + (not queued), self._successes
            return spent_tries >= self._spec.terms.tries

        def wait(state: RetryCallState) -> float:
            backoff = min(FIRST_WAIT * 2**spent_tries, _LONGEST_WAIT) * random.uniform(0.5, 1)
            asked = _failure(state).retry_after
            return backoff if asked is None else max(asked, 0) + min(backoff, FIRST_WAIT) / 10

        retrying = Retrying(
            retry=retry_if_exception(_is_passing),
            stop=out_of_tries,
            wait=wait,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, request, check)
        except ProviderError as error:
            self._failures_in_a_row += _is_passing(error)
            if self._failures_in_a_row >= _OUTAGE:
                self.stop(f"{_OUTAGE} requests in a row failed, the last with {error}")
            raise

    def _sleep(self, seconds: float) -> None:
        self._stopped.wait(seconds)

    def _attempt(self, request: Request, check: Check) -> Reply:
        self._check_not_stopped()
        limited = self._budget.limit is not None
        # Our allowance for the worst case is an assumption, so a dearer bill replaces it.
        worst = max(self._prices.worst(request) or 0, self._dearest) if limited else 0
        with self._budget.holding(worst), self._throttle.turn() as entered:
            self._check_not_stopped()
            charge = Charge(id=uuid.uuid4().hex, model=str(self._spec), cost=None, worst=worst)
            self._budget.announce(charge)
            try:
                reply = self._prices.priced(self._send_once(request), request.wants)
            except ProviderError as error:
                self._settle(charge, self._cost_of(error, request))
                self._note_failure(error, entered)
                raise
            self._settle(charge, reply.cost)
            self._throttle.widen()
        try:
            check(reply)
        except UnusableReplyError as problem:
            raise ProviderError(self._shown(f"{problem}."), "passing") from None
        self._successes, self._failures_in_a_row = self._successes + 1, 0
        return reply

    def _check_not_stopped(self) -> None:
        if self._stopped.is_set():
            raise ProviderError(f"not sent, after {self._stop_reason}", "every_request")

    def _send_once(self, request: Request) -> Reply:
        started = time.monotonic()
        try:
            reply = self._model.send(replace(request, timeout=self._spec.terms.timeout))
        except ProviderError as error:
            error.args = (self._shown(str(error)),)
            raise
        except InputError:
            raise
        except Exception as error:
            problem = self._shown(f"{type(error).__name__}: {error}")
            raise ProviderError(problem, "this_request") from None
        update = {
            "text": reply.text and self._without_secrets(reply.text),
            "refusal": reply.refusal and self._shown(reply.refusal),
            "latency": round(time.monotonic() - started, 3),
        }
        return reply.model_copy(update=update)

    def _cost_of(self, error: ProviderError, request: Request) -> float | None:
        return 0 if error.billed is None else self._prices.cost(error.billed, request.wants)

    def _note_failure(self, error: ProviderError, entered: float) -> None:
        pause = error.retry_after or 0
        if _is_passing(error) and pause > _LONGEST_RETRY_AFTER:
            error.fault, error.args = "every_request", (f"{error} Try again in {pause:.0f} s.",)
        if error.fault == "every_request":
            self.stop(str(error))
        elif error.fault == "rate_limit":
            self._throttle.narrow(entered, pause)

    def _settle(self, charge: Charge, cost: float | None) -> None:
        self._dearest = max(self._dearest, cost or 0)
        with suppress(OSError):  # The reply in hand matters more than the note of its cost.
            self._budget.charge(charge.model_copy(update={"cost": cost}))

    def _without_secrets(self, text: str) -> str:
        for secret in self._model.secrets:
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return text.encode(errors="replace").decode()  # Half a surrogate pair could not be saved.

    def _shown(self, message: str) -> str:
        return self._without_secrets(message)[:_LONGEST_MESSAGE]


def _is_passing(error: BaseException) -> bool:
    return isinstance(error, ProviderError) and error.fault in ("passing", "rate_limit")


def _failure(state: RetryCallState) -> ProviderError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, ProviderError)
    return error
