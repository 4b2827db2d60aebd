"""HTTP beneath the SDKs: a time limit on a whole exchange, and images that are left at a URL."""

import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from ipaddress import ip_address
from threading import Thread
from typing import Any, TypeVar

import httpx2

from provise.models.base import DeadLinkError, ProviderError
from provise.models.failures import connection_failure

T = TypeVar("T")
_LARGEST_DOWNLOAD = 256_000_000  # Bytes. An 8K image, uncompressed, has half as many.


def within_time(work: Callable[[], T], seconds: float, address: str) -> T:
    """The SDKs' `timeout` is for each read, so a reply that drips would never reach it."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return result.result(seconds)
    except TimeoutError:
        raise connection_failure(TimeoutError(f"timeout={seconds:g} s passed"), address) from None


class _TimedBody(httpx2.SyncByteStream):
    def __init__(self, body: Any, seconds: float) -> None:
        self._body, self._deadline = body, time.monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._body:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("the reply did not end in time")
            yield chunk

    def close(self) -> None:
        self._body.close()


def hang_up_when_late(response: httpx2.Response) -> None:
    """A client's hook, which ends an exchange that `within_time` has stopped waiting for."""
    response.stream = _TimedBody(response.stream, response.request.extensions["timeout"]["read"])


def _addresses(host: str) -> set[str]:
    try:
        return {str(found[4][0]) for found in socket.getaddrinfo(host, None)}
    except OSError:  # Behind a proxy, only the proxy resolves names.
        return set()


def _check_reachable(host: str, server: str) -> None:
    """A reply must not steer us to the user's own network, beyond the server that sent it."""
    private = {each for each in _addresses(host) if not ip_address(each).is_global}
    if private and not private & _addresses(server):
        problem = f"the image was left at {host}, a private address that is not the server's."
        raise DeadLinkError(f"{problem} Have the server return its images inline.", "every_request")


def download(url: str, api: str, key: str, timeout: float) -> bytes:
    """The file at a URL that the server at `api` gave. No other server is sent the key."""
    own = httpx2.URL(api)

    def prepare(request: httpx2.Request) -> None:  # Also for each redirect.
        if (request.url.scheme, request.url.netloc) == (own.scheme, own.netloc):
            request.headers["Authorization"] = f"Bearer {key}"
        else:
            request.headers.pop("Authorization", None)
            _check_reachable(request.url.host, own.host)

    hooks: dict[str, Any] = {"request": [prepare], "response": [hang_up_when_late]}
    data = bytearray()
    try:
        with (
            httpx2.Client(event_hooks=hooks, timeout=timeout, follow_redirects=True) as client,
            client.stream("GET", url) as response,
        ):
            if (status := response.status_code) != 200:
                problem = f"HTTP {status} from {response.url.host}."
                if status in (400, 401, 403, 404, 410):  # Storage can lag, so these may pass too.
                    raise DeadLinkError(problem, "passing")
                raise ProviderError(problem, "passing")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _LARGEST_DOWNLOAD:
                    raise ProviderError(f"it has over {_LARGEST_DOWNLOAD:,} bytes.", "this_request")
    except (httpx2.RequestError, httpx2.InvalidURL) as error:
        raise connection_failure(error, url) from None
    return bytes(data)
