"""Replies on disk, as they came. The cache and every run folder keep them in this one format."""

import json
import logging
import uuid
from pathlib import Path

from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.core.hashing import digest, digest_bytes
from provise.core.paths import cache_folder
from provise.core.replies import Reply
from provise.core.secrets import known_secrets, redacted
from provise.vision.image_faults import flaw_in
from provise.vision.images import decode, encode, suffix_of

FORMAT = "provise.reply.v1"
log = logging.getLogger(__name__)


class ReplyStore:
    """`<name>.json` holds a reply, and is written after the image that lies beside it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, name: str, reply: Reply) -> Reply:
        """Returns it as it was stored, with no secret in it."""
        self.write(name, reply := without_secrets(reply))
        return reply

    def write(self, name: str, reply: Reply) -> None:
        """Only for a reply that `without_secrets` gave."""
        entry: dict[str, object] = {"format": FORMAT, "reply": reply.model_dump(mode="json")}
        if reply.image is not None:
            suffix = suffix_of(reply.image)
            write_whole(self.folder / f"{name}{suffix}", reply.image)
            entry["image"] = {"suffix": suffix, "digest": digest_bytes(reply.image)}
        write_whole(self.folder / f"{name}.json", json.dumps({**entry, "checksum": digest(entry)}))

    def discard(self, name: str, reply: Reply) -> None:
        """Keep a reply that is of no use, where it is never served from."""
        self.put(f"discarded/{name}.{uuid.uuid4().hex[:8]}", reply)
        self.forget(name)

    def forget(self, name: str) -> None:
        (self.folder / f"{name}.json").unlink(missing_ok=True)

    def usable(self, name: str) -> Reply | None:
        """None also if it holds no answer, or an image that cannot be decoded."""
        reply = self.get(name)
        if reply is None or reply.unreadable or reply.image_link:
            return None
        return None if reply.image is not None and flaw_in(reply.image, decoding=True) else reply

    def get(self, name: str) -> Reply | None:
        """None if the reply is absent or damaged."""
        path = self.folder / f"{name}.json"
        if not path.exists():
            return None
        try:
            entry = json.loads(path.read_bytes())
            if entry.pop("checksum") != digest(entry) or entry["format"] != FORMAT:
                raise ValueError
            image = None
            if "image" in entry:
                image = path.with_suffix(entry["image"]["suffix"]).read_bytes()
                if digest_bytes(image) != entry["image"]["digest"]:
                    raise ValueError
            return Reply(**entry["reply"], image=image)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            log.warning("The stored reply %s is damaged, and is not used.", path)
            return None


def without_secrets(reply: Reply) -> Reply:
    said = redacted({name: getattr(reply, name) for name in ("text", "refusal", "details")})
    image = reply.image
    # An image's tags may echo the request, and so may an error page in its place.
    if image and any(secret.encode(errors="replace") in image for secret in known_secrets()):
        try:
            image = encode(decode(image))
        except InputError:
            image = redacted(image.decode("latin-1")).encode("latin-1")
    return reply.model_copy(update={**said, "image": image})


def reply_cache() -> ReplyStore:
    return ReplyStore(cache_folder() / "replies")
