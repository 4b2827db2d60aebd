"""One process at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from provise.core.errors import InputError


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Make the folder, lock it, and clear away what a crash left half written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"another process is running in {folder}. Wait for it, or use another --out."
        ) from None
    except OSError as error:
        raise InputError(
            f"{folder} cannot be written ({error.strerror}). Use another --out."
        ) from None
    with lock:
        for partial in list(folder.rglob(".*.partial")):
            partial.unlink()
        yield
