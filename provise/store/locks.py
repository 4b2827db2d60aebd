"""One process at a time in a folder, or on a request."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from provise.core.errors import InputError
from provise.core.files import PARTIAL_NAMES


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
        for partial in list(filter(Path.is_file, folder.rglob(PARTIAL_NAMES))):
            partial.unlink()
        yield


@contextmanager
def taking_turns(file: Path, patience: float) -> Iterator[None]:
    """Wait for any other process that holds the file, but not for ever: it may be suspended.

    The lock only saves money, so where it cannot be had, the work goes on without it.
    """
    with ExitStack() as held:
        with suppress(OSError):  # `Timeout` is one.
            held.enter_context(FileLock(file, timeout=patience))
            held.callback(_remove, file)
        yield


def _remove(file: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open.
        file.unlink()
