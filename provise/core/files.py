"""Reads that say why they fail, and writes that are whole or absent."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from provise.core.errors import InputError


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        file = path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist. Restore the file or correct its path.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path} cannot be read ({reason}). Name a readable file.") from None
    with file:
        yield file


def read_bytes(path: Path, size: int = -1) -> bytes:
    """The whole file, or its first `size` bytes."""
    with open_bytes(path) as file:
        return file.read(size)


def read_json(path: Path) -> dict[str, Any]:
    """Read one of our own JSON files."""
    data = read_bytes(path)
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError):
        raise InputError(
            f"{path} is damaged. Restore it, or start again in a new folder."
        ) from None


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """Write through a temporary name, so that a crash never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes | str) -> None:
    with writing_whole(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)
