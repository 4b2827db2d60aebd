"""The one place where a model is called. A reply that is already stored is not bought again."""

import logging
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from weakref import WeakValueDictionary

from provise.core.errors import InputError, within
from provise.core.hashing import digest
from provise.core.replies import Check, Reply, UnusableReplyError
from provise.core.secrets import remember
from provise.engine.calls.budget import Budget
from provise.engine.calls.sender import PendingRequest, Sender, lasting_problem, unreadable
from provise.models.base import Medium, Model, ProviderError, Request
from provise.models.failures import PROVIDER_FAULTS
from provise.models.prices import Prices
from provise.models.specs import ModelSpec
from provise.store.locks import taking_turns
from provise.store.migrations import is_false_refusal, model_without_code
from provise.store.records import ModelRecord
from provise.store.reply_store import ReplyStore, reply_cache, without_secrets
from provise.vision.image_faults import Flaw, flaw_in

log = logging.getLogger(__name__)
DEFAULT_CONCURRENCY = 8


def _any_reply(reply: Reply) -> None:
    pass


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
        self.sender = Sender(spec, model, self.prices, self.budget, concurrency)
        self._cache = reply_cache()
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._locking = Lock()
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
            unknown = self.model.billed and self.prices.worst(example) is None
            if unknown and self.budget.limit is not None:
                raise InputError(
                    "its price is unknown, so --budget cannot be enforced. Add the setting "
                    "price=USD for each request, or input_price and output_price for a million "
                    "tokens."
                )
            self.model.connect()
        remember(self.model.secrets)

    def also_read(self, store: ReplyStore) -> None:
        """Look in another run's store too, before the cache."""
        self._earlier = store

    def key(self, request: Request) -> str:
        return self._key(self.record, request)

    def _key(self, record: ModelRecord, request: Request) -> str:
        images = [image.digest for image in request.images]
        asked = (request.prompt, images, request.wants, request.schema, request.repeat)
        return digest([record.spec, record.settings, asked, self.model.variant(request)])

    def is_cached(self, request: Request) -> bool:
        return self._cache.get(_cache_name(self.key(request))) is not None

    def set_aside(
        self, sample: object, request: Request, store: ReplyStore, name: str, later: float
    ) -> None:
        """Before `call`: make room in the budget for it, and for what its reply costs `later`.

        The room is kept until `budget.release(sample)`.
        """
        paid = not self.model.cached or store.get(name) is not None or self.is_cached(request)
        worst = later if paid else later + self.sender.worst(request)
        self.budget.set_aside(sample, worst, begun=paid)

    def call(
        self, request: Request, store: ReplyStore, name: str, check: Check = _any_reply
    ) -> Reply:
        """The reply, from `store`, the cache or the model. It is in `store` on return."""
        if not self.model.cached:
            return self._unbought(request, store, name)
        key = self.key(request)
        with self._locking:
            lock = self._locks.setdefault(key, Lock())
        with lock:  # Of two samples that ask the same, the second finds the first one's reply.
            own = store.get(name)
            if own and (problem := lasting_problem(own, flaw := _flaw(own))):
                raise unreadable(problem)
            pending = PendingRequest(request, check, store, name)
            if own and not own.image_link:
                if not is_false_refusal(own, PROVIDER_FAULTS) and _serves(own, flaw, check):
                    self.sender.streak.has_worked = True
                    return self.prices.priced(own, request.wants)
                store.discard(name, own)
            return self._from_elsewhere(pending, key) or self._bought(pending, key, own)

    def _unbought(self, request: Request, store: ReplyStore, name: str) -> Reply:
        """From a model that costs nothing. `folder_for` has checked what the store holds."""
        if (reply := store.usable(name)) is None:
            reply = self.model.send(request)
            if (flawed := store.get(name)) and flawed != reply:
                store.discard(name, flawed)
            reply = store.put(name, reply)
        if reply.unreadable or reply.image_link:
            raise ProviderError("the stored reply holds no answer to read.", "this_request")
        return reply

    def _from_elsewhere(self, pending: PendingRequest, key: str) -> Reply | None:
        earlier = self._earlier and self._earlier.get(pending.name)
        reply = earlier or self._cache.get(_cache_name(key)) or self._by_name_alone(pending, key)
        if reply is None or reply.unreadable or not _serves(reply, _flaw(reply), pending.check):
            return None
        self.sender.streak.has_worked = True
        return pending.store.put(pending.name, self.prices.priced(reply, pending.request.wants))

    def _by_name_alone(self, pending: PendingRequest, key: str) -> Reply | None:
        """What an earlier release cached under a function's name goes to the first to ask."""
        if (record := model_without_code(self.record)) == self.record:
            return None
        old = self._key(record, pending.request)
        if (reply := self._cache.get(_cache_name(old))) is None:
            return None
        with suppress(OSError):
            self._cache.put(_cache_name(key), reply)
            self._cache.forget(_cache_name(old))
        return reply

    def _bought(self, pending: PendingRequest, key: str, own: Reply | None) -> Reply:
        terms = self.spec.terms
        with taking_turns(self._cache.folder / f"{key}.lock", terms.timeout * terms.tries):
            if reply := self._from_elsewhere(pending, key):  # Another run was asking the same.
                return reply
            linked = own if own and own.image_link else None
            reply = without_secrets(self.sender.send(pending, linked))
            try:
                pending.store.write(pending.name, reply)
            finally:
                if reply.refusal is None:
                    self._remember(key, reply)
        return reply

    def ask(self, request: Request, store: ReplyStore | None, check: Check = _any_reply) -> Reply:
        """A reply that is no sample's. It is stored under its key, or with no `store` only in the
        cache. A refusal is returned unchecked."""
        if store is None:
            with TemporaryDirectory(prefix="provise-agent-") as folder:
                return self.ask(request, ReplyStore(Path(folder)), check)
        name = self.key(request)
        return self.call(request, store, name, lambda reply: reply.refusal is None and check(reply))

    def _remember(self, key: str, reply: Reply) -> None:
        try:
            self._cache.write(_cache_name(key), reply)
        except OSError as error:
            if self._cache_works:
                log.warning("The cache cannot be written (%s). Set PROVISE_CACHE_DIR.", error)
            self._cache_works = False


def _flaw(stored: Reply) -> Flaw | None:
    """It is decoded, since a damaged image that is served once would be served for ever."""
    return None if stored.image is None else flaw_in(stored.image, decoding=True)


def _serves(stored: Reply, flaw: Flaw | None, check: Check) -> bool:
    """An earlier release may have kept a reply that this one's check refuses."""
    try:
        check(stored)
    except UnusableReplyError:
        return False
    return not flaw


def _cache_name(key: str) -> str:
    return f"{key[:2]}/{key}"
