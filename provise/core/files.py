"""Reads that say why they fail, and writes that are whole or absent."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock

from provise.core.errors import InputError, within

PARTIAL_NAMES = f".{'[0-9a-f]' * 32}.partial"
_SIGN_WITHIN = 400  # Bytes.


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


def json_object(data: bytes) -> dict[str, Any]:
    """From one of our own files, or a line of one."""
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError):
        raise InputError("this is damaged. Restore it, or start again in a new folder.") from None


def read_json(path: Path) -> dict[str, Any]:
    data = read_bytes(path)
    with within(path):
        return json_object(data)


def require_empty(out: Path) -> None:
    """Hidden files do not count."""
    if out.is_file() or any(out.glob("[!.]*")):
        raise InputError(f"{out} holds other files. Give --out a new or empty folder.")


def _partial_name() -> str:
    return f".{uuid.uuid4().hex}.partial"


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """Write through a temporary name, so that a crash never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(_partial_name())
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes | str) -> None:
    with writing_whole(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)


def write_json(path: Path, data: object) -> None:
    write_whole(path, json.dumps(data, indent=2) + "\n")


def check_replaceable(path: Path, sign: str) -> None:
    """Refuse a file that is not an earlier output of this kind, which has `sign` near its start."""
    if path.exists() and (path.is_dir() or sign.encode() not in read_bytes(path, _SIGN_WITHIN)):
        raise InputError(f"{path} exists, and was not made by this command. Choose another path.")


def write_keeping(path: Path, text: str) -> Path | None:
    """Write a file, and return where its earlier contents are kept, if it had others."""
    kept = None
    if path.exists() and (earlier := read_bytes(path)) != text.encode():
        names = (path.with_name(f"{path.name}.orig{number or ''}") for number in count())
        write_whole(kept := next(name for name in names if not name.exists()), earlier)
    write_whole(path, text)
    return kept


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder that lasts to the block's end. Any that a killed process left is cleared."""
    parent.mkdir(parents=True, exist_ok=True)
    for left in filter(Path.is_dir, parent.glob(PARTIAL_NAMES)):
        with suppress(OSError), _owning(left):  # `Timeout` is one.
            pass
    with _owning(folder := parent / _partial_name()):
        folder.mkdir()
        yield folder


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, blocking=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Windows keeps a file that is open.
                lock.unlink()
