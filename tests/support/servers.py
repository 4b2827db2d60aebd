"""A stand-in for OpenAI on loopback. It is not a model: it checks requests as the API documents."""

import base64
import io
import json
import re
import threading
from email import policy
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image

from provise.core.answers import Count
from provise.core.samples import Question
from provise.painters.base import Canvas
from provise.protocols.protocol import load_protocol
from provise.vision.images import decode, encode, resize

KEY = "sk-test-0123456789abcdef"
EDIT_FIELDS = {"model", "prompt", "size", "quality", "background", "output_format", "moderation"}


def with_stars(image, count=3):
    question = Question(id="", task="", text="", kind="count")
    canvas = Canvas(image, question, np.random.default_rng(0))
    return load_protocol("counting").paint(canvas, Count(value=count))


def edit_problem(fields, files):
    if unknown := set(fields) - EDIT_FIELDS:
        return f"Unknown parameter: {unknown}"
    if not fields.get("model") or not 0 < len(fields.get("prompt", "")) <= 32_000:
        return "A model and a prompt are required."
    if not 1 <= len(files) <= 16:
        return "Supply 1 to 16 images."
    for name, kind, data in files:
        actual = Image.open(io.BytesIO(data)).get_format_mimetype()
        if not name or kind != actual or kind not in ("image/png", "image/jpeg", "image/webp"):
            return f"Unsupported mimetype {kind}"
    width, height = map(int, re.fullmatch(r"(\d+)x(\d+)", fields["size"]).groups())
    if width % 16 or height % 16 or max(width, height) > min(3840, 3 * min(width, height)):
        return "Invalid size."
    return None if 655_360 <= width * height <= 8_294_400 else "Invalid size."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        fields, files = {}, []
        for part in BytesParser(policy=policy.HTTP).parsebytes(head + body).iter_parts():
            name, data = (
                part.get_param("name", header="content-disposition"),
                part.get_payload(decode=True),
            )
            if name == "image[]":
                files.append((part.get_filename(), part.get_content_type(), data))
            else:
                fields[name] = data.decode()
        self.server.requests.append((fields, files))
        if self.path != "/v1/images/edits":
            return self.answer(404, {"error": {"message": "Unknown path."}})
        if (sent := self.headers["Authorization"]) != f"Bearer {KEY}":
            return self.answer(401, {"error": {"message": f"Incorrect API key: {sent}"}})
        if problem := edit_problem(fields, files):
            return self.answer(400, {"error": {"message": problem}})
        size = map(int, fields["size"].split("x"))
        drawing = encode(with_stars(resize(decode(files[0][2]), *size)))
        return self.answer(
            200, {"created": 0, "data": [{"b64_json": base64.b64encode(drawing).decode()}]}
        )

    def answer(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
