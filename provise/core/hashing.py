"""Digests and seeds that are the same on every machine and in every process."""

import hashlib
import json


def digest_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: object) -> str:
    """The SHA-256 of plain JSON data, whatever the order of its keys."""
    return digest_bytes(json.dumps(value, sort_keys=True, separators=(",", ":")).encode())


def stable_seed(*parts: object) -> int:
    return int(digest(parts)[:16], 16)
