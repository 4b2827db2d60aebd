"""The one place where a model is called, retried and cached."""

import time
from dataclasses import dataclass

from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from provise.core.hashing import digest
from provise.core.replies import Reply
from provise.models.base import Model, ProviderError, Request
from provise.store.records import ModelRecord
from provise.store.replies import reply_cache


@dataclass
class Caller:
    model: Model
    record: ModelRecord
    stopped: ProviderError | None = None

    def call(self, request: Request) -> Reply:
        if not self.model.cached:
            return self.model.send(request)
        images = [image.digest for image in request.images]
        key = digest(
            [self.record.spec, self.record.settings, request.prompt, images, request.repeat]
        )
        cache, name = reply_cache(), f"{key[:2]}/{key}"
        if (reply := cache.get(name)) is None:
            reply = Retrying(
                retry=retry_if_exception(
                    lambda e: isinstance(e, ProviderError) and e.fault in ("passing", "rate_limit")
                ),
                stop=stop_after_attempt(6),
                wait=wait_exponential_jitter(max=30),
                reraise=True,
            )(self._send, request)
            if reply.refusal is None:
                cache.put(name, reply)
        return reply

    def _send(self, request: Request) -> Reply:
        if self.stopped:
            raise self.stopped
        started = time.monotonic()
        try:
            reply = self.model.send(request)
        except ProviderError as error:
            message = str(error)
            for secret in self.model.secrets:
                message = message.replace(secret, "[key]")
            failure = ProviderError(message, error.fault, error.retry_after)
            if error.fault == "every_request":
                self.stopped = failure
            raise failure from None
        return reply.model_copy(update={"latency": round(time.monotonic() - started, 3)})
