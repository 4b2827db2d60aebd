"""The one place where a model is called. A reply that is already stored is not bought again."""

import logging
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from provise.core.errors import InputError, within
from provise.core.hashing import digest
from provise.core.replies import Check, Reply, UnusableReplyError
from provise.engine.budget import Budget
from provise.engine.sender import Sender
from provise.models.base import Medium, Model, Request
from provise.models.prices import Prices
from provise.models.specs import ModelSpec
from provise.store.records import ModelRecord
from provise.store.replies import ReplyStore, reply_cache
from provise.vision.images import is_whole

log = logging.getLogger(__name__)
DEFAULT_CONCURRENCY = 8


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
            limited = self.budget.limit is not None and self.model.billed
            if limited and self.prices.worst(example) is None:
                raise InputError(
                    "its price is unknown, so --budget cannot be kept. Add the setting price=USD "
                    "for each request, or input_price and output_price for a million tokens."
                )
            self.model.connect()

    def also_read(self, store: ReplyStore) -> None:
        """Look in another run's store too, before the cache."""
        self._earlier = store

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
                return self.prices.priced(stored, request.wants)
            cached = (self._earlier and self._earlier.get(name)) or self._cache.get(
                _cache_name(key)
            )
            reply = (
                self.prices.priced(cached, request.wants)
                if cached
                else self.sender.send(request, check)
            )
            try:
                store.put(name, reply)
            finally:
                if not cached and reply.refusal is None:
                    self._remember(key, reply)
        return reply

    def ask(self, prompt: str, schema: Mapping[str, Any], check: Check) -> Reply:
        """One reply in text, outside any run. Only the cache keeps it."""
        self.connect(request := Request(prompt, wants="text", schema=schema))
        with TemporaryDirectory(prefix="provise-agent-") as folder:
            return self.call(request, ReplyStore(Path(folder)), "reply", check)

    def _remember(self, key: str, reply: Reply) -> None:
        try:
            self._cache.put(_cache_name(key), reply)
        except OSError as error:
            if self._cache_works:
                log.warning("The cache cannot be written (%s). Set PROVISE_CACHE_DIR.", error)
            self._cache_works = False


def _cache_name(key: str) -> str:
    return f"{key[:2]}/{key}"
