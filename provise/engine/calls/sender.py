"""Send a request: within the budget and the rate limit, and again after a passing fault."""

import random
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Event, Lock

from tenacity import RetryCallState, Retrying, retry_if_exception

from provise.core.errors import InputError
from provise.core.replies import Check, Reply, UnusableReplyError
from provise.core.secrets import redacted
from provise.engine.calls.budget import Budget
from provise.engine.calls.streaks import FailureStreak
from provise.engine.calls.throttle import Throttle
from provise.models.base import DeadLinkError, Fault, Model, NoReplyError, ProviderError, Request
from provise.models.prices import Prices
from provise.models.specs import ModelSpec
from provise.store.records import Charge
from provise.store.reply_store import ReplyStore
from provise.vision.image_faults import Flaw, flaw_in

FIRST_WAIT = 1.0  # Seconds. It doubles with each try, so six tries span some twenty seconds.
_LONGEST_WAIT = 60.0
_LONGEST_RETRY_AFTER = 900.0  # Past this, stopping to resume later is kinder than hanging.
_SUSPECT_AFTER = 3  # Useless replies to one request. One or two may be bad luck.
_LONGEST_MESSAGE = 600
_ASK_ANEW = "It is kept in the run's folder, and is not bought again. A new --out asks anew."


@dataclass
class PendingRequest:
    """One request on its way, with the place of its reply."""

    request: Request
    check: Check
    store: ReplyStore
    name: str
    useless_replies: int = 0
    unexplained_stops: int = 0


def unreadable(problem: str) -> ProviderError:
    """For a reply that came whole. Another would most likely come in the same form."""
    return ProviderError(f"{problem}. {_ASK_ANEW}", "this_request", billed={})


class Sender:
    """All the requests to one model. No key survives in what it raises."""

    def __init__(
        self, spec: ModelSpec, model: Model, prices: Prices, budget: Budget, concurrency: int
    ) -> None:
        self._spec, self._model, self._prices, self._budget = spec, model, prices, budget
        self._throttle = Throttle(concurrency)
        self._stopped = Event()
        self.stop_reason: str | None = None
        self.streak = FailureStreak(self.stop)
        self._successes = 0
        self._dearest = 0.0
        self._decoding, self._has_decoded = Lock(), False

    def stop(self, reason: str) -> None:
        """Send nothing more. Replies that are already stored are still served."""
        self.stop_reason = self.stop_reason or reason
        self._stopped.set()

    def worst(self, request: Request) -> float:
        """Our allowance for a request's cost is an assumption, so a dearer bill replaces it."""
        return max(self._prices.worst(request) or 0, self._dearest)

    def send(self, pending: PendingRequest, linked: Reply | None = None) -> Reply:
        """A usable reply. Any other that was paid for is in its store by then.

        `linked` is an earlier reply whose image is yet to be downloaded.
        """
        ticket = object()

        def attempt() -> Reply:
            nonlocal linked
            earlier, linked = linked, None
            with self.streak.attempt():
                try:
                    reply = self._accepted(pending, self._whole_reply(pending, earlier))
                except ProviderError as error:
                    self._note_failure(pending, error)
                    if pending.useless_replies >= _SUSPECT_AFTER:
                        self.streak.failed(ticket, str(error), wasted=True)
                    raise
                self._successes += 1
                self.streak.succeeded()
                return reply

        try:
            return self._with_retries(attempt)
        except ProviderError as error:
            wasted = bool(pending.useless_replies) and not self._model.free
            # A kind of input that a model turns down at no cost must not hold up the other kinds.
            if wasted or _is_passing(error) or not (self.streak.has_worked or self._model.free):
                self.streak.failed(ticket, str(error), wasted=wasted)
            raise

    def _with_retries(self, attempt: Callable[[], Reply]) -> Reply:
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

        return Retrying(
            retry=retry_if_exception(_is_passing),
            stop=out_of_tries,
            wait=wait,
            sleep=self._sleep,
            reraise=True,
        )(attempt)

    def _sleep(self, seconds: float) -> None:
        self._stopped.wait(seconds)

    def _whole_reply(self, pending: PendingRequest, linked: Reply | None) -> Reply:
        if linked:
            with suppress(DeadLinkError):  # Then the image is lost.
                return self._downloaded(pending.request, linked)
        reply = self._buy(pending.request)
        if not reply.image_link:
            return reply
        pending.store.put(pending.name, reply)
        return self._downloaded(pending.request, reply)

    def _downloaded(self, request: Request, reply: Reply) -> Reply:
        def attempt() -> Reply:
            image = self._exchange(replace(request, image_link=reply.image_link)).image or b""
            if flaw_in(image, decoding=False) is Flaw.CUT_SHORT:
                raise ProviderError(f"{Flaw.CUT_SHORT.value}.", "passing")
            return reply.with_image(image)

        try:
            return self._with_retries(attempt)
        except ProviderError as error:
            problem = f"the image could not be downloaded: {error} A resume tries its link again."
            fault: Fault = "every_request" if error.fault == "every_request" else "this_request"
            kind = DeadLinkError if isinstance(error, DeadLinkError) else ProviderError
            raise kind(problem, fault, billed={}) from None

    def _buy(self, request: Request) -> Reply:
        self._check_not_stopped()
        worst = self.worst(request)
        with self._budget.holding(worst), self._throttle.turn() as entered:
            self._check_not_stopped()
            charge = Charge(id=uuid.uuid4().hex, model=str(self._spec), cost=None, worst=worst)
            self._budget.announce(charge)
            try:
                reply = self._prices.priced(self._exchange(request), request.wants)
            except ProviderError as error:
                cost = 0 if error.billed is None else self._prices.cost(error.billed, request.wants)
                self._settle(charge, cost)
                if error.fault == "rate_limit" and not _is_long_wait(error):
                    self._throttle.narrow(entered, error.retry_after or 0)
                raise
            self._settle(charge, reply.cost)
            self._throttle.widen()
        return reply

    def _accepted(self, pending: PendingRequest, reply: Reply) -> Reply:
        """Raise if the reply is of no use, and keep it all the same."""
        flaw = None if reply.image is None else self._flaw_in(reply.image)
        if problem := lasting_problem(reply, flaw):
            pending.store.put(pending.name, reply)
            raise unreadable(problem)
        try:
            if flaw:
                raise UnusableReplyError(flaw.value)
            pending.check(reply)
        except UnusableReplyError as unusable:
            pending.store.discard(pending.name, reply)
            came_whole = flaw is Flaw.UNDECODABLE
            fault: Fault = "this_request" if came_whole else "passing"
            raise ProviderError(_shown(f"{unusable}."), fault, billed={}) from None
        return reply

    def _flaw_in(self, image: bytes) -> Flaw | None:
        """Decoding would slow the asking threads, so it ends with the first good image."""
        with self._decoding:
            if not self._has_decoded:
                self._has_decoded = (flaw := flaw_in(image, decoding=True)) is None
                return flaw
        return flaw_in(image, decoding=False)

    def _check_not_stopped(self) -> None:
        if self._stopped.is_set():
            raise ProviderError(f"not sent, after {self.stop_reason}", "every_request")

    def _exchange(self, request: Request) -> Reply:
        started = time.monotonic()
        try:
            reply = self._model.send(replace(request, timeout=self._spec.terms.timeout))
        except ProviderError as error:
            error.args = (_shown(str(error)),)
            raise
        except InputError:
            raise
        except Exception as error:
            problem = _shown(f"{type(error).__name__}: {error}")
            raise ProviderError(problem, "this_request") from None
        update = {
            "refusal": reply.refusal and _shown(reply.refusal),
            "latency": round(time.monotonic() - started, 3),
        }
        return reply.model_copy(update=update)

    def _note_failure(self, pending: PendingRequest, error: ProviderError) -> None:
        pending.useless_replies += error.billed is not None and not isinstance(error, NoReplyError)
        pending.unexplained_stops += error.fault == "unexplained"
        if error.fault == "unexplained" and pending.unexplained_stops > 1:
            error.fault = "this_request"
        if _is_passing(error) and _is_long_wait(error):
            error.fault = "every_request"
            error.args = (f"{error} Try again in {error.retry_after:.0f} s.",)
        if error.fault == "every_request":
            self.stop(str(error))

    def _settle(self, charge: Charge, cost: float | None) -> None:
        self._dearest = max(self._dearest, cost or 0)
        with suppress(OSError):  # The reply in hand matters more than the note of its cost.
            self._budget.charge(charge.model_copy(update={"cost": cost}))


def _shown(message: str) -> str:
    """Shortened in the middle, since advice stands at the end."""
    text, half = str(redacted(message)), _LONGEST_MESSAGE // 2
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]}…{text[1 - half :]}"


def lasting_problem(reply: Reply, flaw: Flaw | None) -> str | None:
    """Why a reply that came whole cannot be read, if it cannot."""
    return flaw.value if flaw in (Flaw.TOO_LARGE, Flaw.OTHER_FORMAT) else reply.unreadable


def _is_passing(error: BaseException) -> bool:
    passing = ("passing", "rate_limit", "unexplained")
    return isinstance(error, ProviderError) and error.fault in passing


def _is_long_wait(error: ProviderError) -> bool:
    return (error.retry_after or 0) > _LONGEST_RETRY_AFTER


def _failure(state: RetryCallState) -> ProviderError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, ProviderError)
    return error
