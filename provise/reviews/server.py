"""The review page's server. It listens on loopback, and answers only its own page.

An address is `/TOKEN/…` with a card's number, and no part of it is ever joined to a path.
"""

import json
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from typing import Any

from provise.core.errors import InputError, ProviseError
from provise.core.files import read_bytes
from provise.core.schema import Record, validated
from provise.reviews.review_items import ReviewerEntry
from provise.reviews.session import Session

_PAGE = Path(__file__).with_name("page")
_FILES = {
    "": ("index.html", "text/html; charset=utf-8"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
    "marks.js": ("marks.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LONGEST_BODY = 1_000_000  # Bytes. A path of a thousand points takes 40,000.
log = logging.getLogger(__name__)


class _Undo(Record):
    label: str | None = None


class _Server(ThreadingHTTPServer):
    def __init__(self, session: Session, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.session, self.token, self.lock = session, secrets.token_urlsafe(24), Lock()
        self.hosts = [f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")]


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def do_GET(self) -> None:
        self._answer(self._get)

    def do_POST(self) -> None:
        self._answer(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        """Its lines would hold the token."""

    def _route(self) -> str | None:
        """What follows the token; None unless the request comes from our own page."""
        host, origin = self.headers["Host"], self.headers["Origin"]
        token, slash, route = self.path.partition("?")[0].removeprefix("/").partition("/")
        own_origin = origin == f"http://{host}" or (origin is None and self.command == "GET")
        own_token = slash and secrets.compare_digest(token.encode(), self.server.token.encode())
        return route if host in self.server.hosts and own_origin and own_token else None

    def _answer(self, respond: Callable[[str], None]) -> None:
        try:
            if (route := self._route()) is None:
                self._refuse(HTTPStatus.FORBIDDEN, "Open the address that `provise review` gave.")
            else:
                respond(route)
        except (ConnectionError, TimeoutError):
            pass  # The page has moved on.
        except (ProviseError, OSError) as error:
            # Such a message names a file, and so perhaps a model.
            log.warning("%s", error)
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, "That failed. The terminal says why.")

    def _get(self, route: str) -> None:
        session = self.server.session
        picture = re.fullmatch(r"cards/([0-9]{1,9})/(.+)", route)
        cards = session.cards[int(picture[1]) :][:1] if picture else ()
        if route in _FILES:
            name, kind = _FILES[route]
            self._send(HTTPStatus.OK, kind, read_bytes(_PAGE / name))
        elif route == "state":
            self._send_state()
        elif picture and cards and picture[2] in cards[0].pictures():
            self._send(HTTPStatus.OK, "image/jpeg", cards[0].picture(picture[2]))
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _post(self, route: str) -> None:
        length = self.headers["Content-Length"] or "0"
        if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > _LONGEST_BODY:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too long for a label.")
            return
        body = self.rfile.read(int(length))
        session = self.server.session
        if card := re.fullmatch(r"cards/([0-9]{1,9})", route):
            self._change(
                lambda: session.save(int(card[1]), validated(ReviewerEntry, json.loads(body)))
            )
        elif route == "undo":
            self._change(lambda: session.undo(validated(_Undo, json.loads(body)).label))
        elif route == "finish":
            self._send(HTTPStatus.OK, "application/json", b"{}")
            self.server.shutdown()
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _change(self, action: Callable[[], None]) -> None:
        try:
            with self.server.lock:
                action()
        except (ValueError, RecursionError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, f"Not saved: {error}")
        else:
            self._send_state()

    def _send_state(self) -> None:
        with self.server.lock:
            state = self.server.session.state()
        self._send(HTTPStatus.OK, "application/json", json.dumps(state).encode())

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain; charset=utf-8", reason.encode(errors="replace"))

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in {**_HEADERS, "Content-Type": kind, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def serve(session: Session, port: int, announce: Callable[[str], object]) -> None:
    """Until the page's Finish button, or Ctrl-C. `announce` is told the page's address."""
    try:
        server = _Server(session, port)
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port} cannot be used ({error}). Leave out --port.") from None
    with server, suppress(KeyboardInterrupt):
        announce(f"http://{server.hosts[0]}/{server.token}/")
        server.serve_forever(poll_interval=0.1)
    with server.lock:  # A label that is being saved gets there first.
        pass
