"""A Python function as a model."""

import asyncio
import inspect
import logging
import os
import re
import traceback
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from PIL import Image

from provise.core.errors import InputError
from provise.core.files import read_bytes
from provise.core.replies import Reply
from provise.core.secrets import redacted
from provise.models.base import Medium, Model, ProviderError, Request
from provise.models.fingerprints import fingerprint
from provise.vision.in_memory import as_file, is_in_memory

log = logging.getLogger(__name__)
Function = Callable[[str, list[Image.Image]], Any]
_ASYNC_CONCURRENCY = 8
# One word with a slash or a suffix, or a line that ends in an image's suffix.
_NAMES_A_FILE = re.compile(
    r"\S*[/\\]\S*|\S+\.[a-z]\w{1,4}|.*\.(png|jpe?g|webp|gif|bmp|tiff?|avif)", re.IGNORECASE
)


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for every run, since a client stays bound to the loop that first used it. It has its own
    thread, since a notebook's is taken."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


async def _awaited(pending: Awaitable[object]) -> object:
    return await pending


class FunctionModel(Model):
    free, billed, portable = True, False, False

    def __init__(self, function: Function, *, named: bool) -> None:
        """Only a name vouches for the weights behind its code, so that it can be cached."""
        _require_two_arguments(function)
        self._function, self.cached = function, named
        self._warn_once = cache(log.warning)
        self.context = {"code": fingerprint(function)} if named else {}
        is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        # A pipeline on a GPU is seldom safe across threads.
        self.concurrency = _ASYNC_CONCURRENCY if is_async else 1

    def send(self, request: Request) -> Reply:
        images = [image.picture() for image in request.images]
        try:
            given = self._function(request.prompt, images)
            if inspect.isawaitable(given):
                loop = _event_loop(os.getpid())
                given = asyncio.run_coroutine_threadsafe(_awaited(given), loop).result()
        except Exception:
            raised = f"the function raised an exception.\n{traceback.format_exc().rstrip()}"
            raise ProviderError(raised, "this_request") from None
        try:
            return self._reply(given, request.wants)
        except InputError as error:
            raise ProviderError(f"the function's result: {error}", "this_request") from None

    def _reply(self, given: object, wants: Medium) -> Reply:
        if wants == "text":
            if isinstance(given, str):
                return Reply(text=given)
            raise InputError(f"{_shown(given)} is not text. Return a string.")
        if is_in_memory(given):
            return Reply(image=as_file(given))
        if isinstance(given, Path) or (isinstance(given, str) and os.path.isfile(given)):  # noqa: PTH113 (any text)
            return Reply(image=read_bytes(Path(given)))
        if not isinstance(given, str):
            raise InputError(
                f"{_shown(given)} is not an image. Return a PIL image, an array or bytes."
            )
        if _NAMES_A_FILE.fullmatch(given.strip()):
            raise InputError(
                f"{_shown(given)} is not a file here. Save it first, or return the image."
            )
        self._warn_once(
            'The function returned text instead of an image. To score text, pass answer="text".'
        )
        return Reply(text=given)


def _shown(given: object) -> str:
    return f"{redacted(repr(given)):.200}"


def _require_two_arguments(function: Function) -> None:
    try:
        inspect.signature(function).bind("", [])
    except ValueError:  # It is built in, and has no signature to check.
        pass
    except TypeError as error:
        raise InputError(f"the model must be a function(prompt, images): {error}.") from None
