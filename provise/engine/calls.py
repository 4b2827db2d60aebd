"""The one place where a model is called: cached, paced, paid for and tried again."""

import logging
import random
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Event, Lock
from weakref import WeakValueDictionary

from tenacity import RetryCallState, Retrying, retry_if_exception

from provise.core.errors import InputError, within
from provise.core.hashing import digest
from provise.core.replies import Reply
from provise.engine.budget import Budget
from provise.engine.gate import Gate
from provise.models.base import Medium, Model, ProviderError, Request
from provise.models.prices import Prices
from provise.models.specs import ModelSpec
from provise.store.records import Charge, ModelRecord
from provise.store.replies import ReplyStore, reply_cache
from provise.vision.images import is_whole

log = logging.getLogger(__name__)
DEFAULT_CONCURRENCY = 8
FIRST_WAIT = 1.0  # Seconds. It doubles with each try, so six tries span some twenty seconds.
_LONGEST_WAIT = 60.0
_LONGEST_RETRY_AFTER = 900.0  # Past this, stopping to resume later is kinder than hanging.
_OUTAGE = 24  # Requests in a row that used up their tries, with no success between them.
_SHORTEST_SECRET = 8  # Stand-in keys such as "x" would be blotted out of ordinary words.
_LONGEST_MESSAGE = 600

Check = Callable[[Reply], object]


class UnusableReplyError(Exception):
    """Raised by a `Check`. The request is sent again, and the reply is never cached."""


def _whole_image(reply: Reply) -> None:
    if reply.image is not None and not is_whole(reply.image):
        raise UnusableReplyError("the image is truncated or damaged")


class Caller:
    def __init__(
        self,
        spec: ModelSpec,
        model: Model,
        record: ModelRecord,
        concurrency: int = DEFAULT_CONCURRENCY,
        budget: Budget | None = None,
    ) -> None:
        self.spec, self.model, self.record, self.concurrency = spec, model, record, concurrency
        self.prices, self.budget = Prices(spec, model), budget or Budget()
        self._cache, self._gate = reply_cache(), Gate(concurrency)
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._locking, self._stopped, self._stop_reason = Lock(), Event(), ""
        self._successes = self._failures_in_a_row = 0
        self._dearest = 0.0
        self._cache_works = True
        self._earlier: ReplyStore | None = None

    def require(self, wants: Medium) -> None:
        if wants not in self.model.gives:
            other = "Use --answer text, or a model that draws" if wants == "image" else "Use a VLM"
            raise InputError(f"model {str(self.spec)!r} gives no {wants}. {other}.")

    def connect(self, example: Request) -> None:
        """Check all that can be checked before the first request."""
        self.require(example.wants)
        with within(f"model {str(self.spec)!r}"):
            limited = self.budget.limit is not None and self.model.cached
            if limited and self.prices.worst(example) is None:
                raise InputError(
                    "its price is unknown, so --budget cannot be kept. Add the setting price=USD "
                    "for each request, or input_price and output_price for a million tokens."
                )
            self.model.connect()

    def also_read(self, store: ReplyStore) -> None:
        """Look in another run's store too, before the cache."""
        self._earlier = store

    def stop(self, reason: str) -> None:
        """Send nothing more. Replies that are already stored are still served."""
        self._stop_reason = self._stop_reason or reason
        self._stopped.set()

    @property
    def stop_reason(self) -> str | None:
        return self._stop_reason or None

    def key(self, request: Request) -> str:
        images = [image.digest for image in request.images]
        asked = (request.prompt, images, request.wants, request.schema, request.repeat)
        return digest([self.record.spec, self.record.settings, asked, self.model.variant(request)])

    def is_cached(self, request: Request) -> bool:
        return self._cache.get(_cache_name(self.key(request))) is not None

    def call(
        self, request: Request, store: ReplyStore, name: str, check: Check = _whole_image
    ) -> Reply:
        """The reply, from `store`, the cache or the model. It is in `store` on return."""
        if not self.model.cached:
            store.forget(name)  # If it fails now, an earlier reply must not stand in for it.
            store.put(name, reply := self.model.send(request))
            return reply
        key = self.key(request)
        with self._locking:
            lock = self._locks.setdefault(key, Lock())
        with lock:  # Of two samples that ask the same, the second finds the first one's reply.
            if stored := store.get(name):
                return self.priced(stored, request.wants)
            cached = (self._earlier and self._earlier.get(name)) or self._cache.get(
                _cache_name(key)
            )
            reply = (
                self.priced(cached, request.wants) if cached else self._persevere(request, check)
            )
            try:
                store.put(name, reply)
            finally:
                if not cached and reply.refusal is None:
                    self._remember(key, reply)
        return reply

    def _remember(self, key: str, reply: Reply) -> None:
        try:
            self._cache.put(_cache_name(key), reply)
        except OSError as error:
            if self._cache_works:
                log.warning("The cache cannot be written (%s). Set PROVISE_CACHE_DIR.", error)
            self._cache_works = False

    def priced(self, reply: Reply, wants: Medium) -> Reply:
        """With its cost filled in. The user's own prices replace any other."""
        if reply.cost is None or (self.prices.given and reply.cost > 0):
            cost = self.prices.cost(reply.usage, wants)
            return reply if cost is None else reply.model_copy(update={"cost": cost})
        return reply

    def _persevere(self, request: Request, check: Check) -> Reply:
        spent_tries, successes = 0, self._successes

        def out_of_tries(state: RetryCallState) -> bool:
            # A rate limit under which other requests get through is a queue, not a fault.
            nonlocal spent_tries, successes
            queued = _failure(state).fault == "rate_limit" and self._successes > successes
            spent_tries, successes = spent_tries + (not queued), self._successes
            return spent_tries >= self.spec.terms.tries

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
        self._go_on()
        limited = self.budget.limit is not None
        # Our allowance for the worst case is an assumption, so a dearer bill replaces it.
        worst = max(self.prices.worst(request) or 0, self._dearest) if limited else 0
        with self.budget.holding(worst), self._gate.passage() as entered:
            self._go_on()
            charge = Charge(id=uuid.uuid4().hex, model=self.record.spec, cost=None, worst=worst)
            self.budget.announce(charge)
            try:
                reply = self.priced(self._send(request), request.wants)
            except ProviderError as error:
                self._settle(charge, self._cost_of(error, request))
                self._note_failure(error, entered)
                raise
            self._settle(charge, reply.cost)
            self._gate.widen()
        try:
            check(reply)
        except UnusableReplyError as problem:
            raise ProviderError(self._shown(f"{problem}."), "passing") from None
        self._successes, self._failures_in_a_row = self._successes + 1, 0
        return reply

    def _go_on(self) -> None:
        if self._stopped.is_set():
            raise ProviderError(f"not sent, after {self._stop_reason}", "every_request")

    def _send(self, request: Request) -> Reply:
        started = time.monotonic()
        try:
            reply = self.model.send(replace(request, timeout=self.spec.terms.timeout))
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
        return 0 if error.billed is None else self.prices.cost(error.billed, request.wants)

    def _note_failure(self, error: ProviderError, entered: float) -> None:
        pause = error.retry_after or 0
        if _is_passing(error) and pause > _LONGEST_RETRY_AFTER:
            error.fault, error.args = "every_request", (f"{error} Try again in {pause:.0f} s.",)
        if error.fault == "every_request":
            self.stop(str(error))
        elif error.fault == "rate_limit":
            self._gate.narrow(entered, pause)

    def _settle(self, charge: Charge, cost: float | None) -> None:
        self._dearest = max(self._dearest, cost or 0)
        with suppress(OSError):  # The reply in hand matters more than the note of its cost.
            self.budget.charge(charge.model_copy(update={"cost": cost}))

    def _without_secrets(self, text: str) -> str:
        for secret in self.model.secrets:
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return text.encode(errors="replace").decode()  # Half a surrogate pair could not be saved.

    def _shown(self, message: str) -> str:
        return self._without_secrets(message)[:_LONGEST_MESSAGE]


def _cache_name(key: str) -> str:
    return f"{key[:2]}/{key}"


def _is_passing(error: BaseException) -> bool:
    return isinstance(error, ProviderError) and error.fault in ("passing", "rate_limit")


def _failure(state: RetryCallState) -> ProviderError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, ProviderError)
    return error
