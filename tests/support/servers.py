"""A stand-in for the hosted APIs, on loopback. It is not a model: it always answers 3."""

import json
import re
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from provise.core.answers import Count
from provise.core.samples import Question
from provise.drawings.base import Canvas
from provise.protocols.protocol import load_protocol
from provise.vision.images import decode, encode, resize
from tests.support.apis import APIS, BadRequestError
from tests.support.packages import scene

KEY = "sk-test-0123456789abcdef"
HANG_UP = "hang up"


def with_stars(image, count=3):
    question = Question(id="", task="", text="", kind="count")
    canvas = Canvas(image, question, np.random.default_rng(0))
    return load_protocol("counting").paint(canvas, Count(value=count))


@lru_cache(8)
def starred(source, size):
    image = decode(source) if source else scene()
    return encode(with_stars(resize(image, *size) if size else image))


def failure(status, headers=None, **error):
    return status, {"error": {"message": "It failed."} | error}, headers or {}


def verdict(prediction, status="answered"):
    fields = {"status": status, "prediction": prediction, "evidence": "A mark.", "confidence": 0.9}
    return json.dumps(fields)


@dataclass
class Call:
    """A request, in the same form for every API."""

    path: str
    at: float = field(compare=False)
    fields: dict = field(default_factory=dict)
    prompt: str = ""
    images: list = field(default_factory=list)
    schema: dict | None = None
    draws: bool = False
    size: tuple | None = None


@dataclass
class Drip:
    """A reply that goes on for 40 s, a space at a time, unless the client hangs up."""

    opening: bytes = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n"
    ended: threading.Event = field(default_factory=threading.Event)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.downloads.append((self.path, self.headers.get("Authorization")))
        file = self.server.files.get(self.path, failure(404))
        file = file.pop(0) if isinstance(file, list) else file
        self.answer(*(file if isinstance(file, tuple) else (200, file, {})))

    def do_POST(self):
        call, server = Call(self.path, time.monotonic()), self.server
        body = self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(body) < length:
            return None
        api = next((api for path, api in APIS.items() if re.fullmatch(path, self.path)), None)
        with server.lock:
            server.calls.append(call)
        if api is None:
            return self.answer(*failure(404))
        key_header, read, write = api
        if server.key and not (sent := self.headers.get(key_header, "")).endswith(server.key):
            return self.answer(*failure(401, message=f"Incorrect API key: {sent}"))
        try:
            read(call, self.headers, body)
        except BadRequestError as problem:
            return self.answer(*failure(400, message=str(problem)))
        with server.lock:
            server.busy += 1
            server.busiest = max(server.busiest, server.busy)
            scripted = server.script.pop(0) if server.script else None
        reply = scripted or server.respond(call)
        if reply is None or isinstance(reply, str):
            with server.painting:  # Or each of the first requests would paint the same picture.
                image = starred(next(iter(call.images), None), call.size) if call.draws else None
            reply = reply if reply == HANG_UP else write(image, reply or "Answer: 3")
        time.sleep(max(0, call.at + server.delay - time.monotonic()))
        with server.lock:
            server.busy -= 1
        if isinstance(reply, Drip):
            return self.drip(reply)
        if reply == HANG_UP:
            self.close_connection = True
            return None
        return self.answer(*(reply if isinstance(reply, tuple) else (200, reply, {})))

    def drip(self, drip):
        self.close_connection = True
        with suppress(ConnectionError):
            self.wfile.write(drip.opening)
            for _ in range(800):
                time.sleep(0.05)
                self.wfile.write(b" ")
        drip.ended.set()

    def answer(self, status, document, headers):
        body = document if isinstance(document, bytes) else json.dumps(document).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            standard = {"Content-Type": "application/json", "Content-Length": len(body)}
            for name, value in (standard | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """Replies come from `script`, in order, and then from `respond`. Each is None for the usual
    reply, a string for the usual one with that text, a body, or (status, body, headers).

    `files` are downloaded by path. A list there gives one answer for each download.
    """

    request_queue_size = 128

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.calls, self.script, self.files, self.lock = [], [], {}, threading.Lock()
        self.painting = threading.Lock()
        self.respond, self.downloads = lambda call: None, []
        self.key, self.delay, self.busy, self.busiest = KEY, 0, 0, 0
        root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{root}/v1"
        self.environment = {
            **{f"{name}_API_KEY": KEY for name in ("OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER")},
            **{f"{name}_BASE_URL": self.url for name in ("OPENAI", "OPENROUTER")},
            **{f"{name}_BASE_URL": root for name in ("ANTHROPIC", "GOOGLE_GEMINI")},
        }
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        """A client that was killed resets its connection; anything else is a fault of the test."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)
