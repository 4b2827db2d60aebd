"""One process at a time in a folder, or on a request."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from provise.core.errors import InputError
from provise.core.files import PARTIAL_NAMES


def acquired(file: Path, if_held: str, if_unwritable: str) -> AbstractContextManager[object]:
    """A lock for a `with` block, in a folder that is made if need be. It does not wait."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(file).acquire(blocking=False)
    except Timeout:
        raise InputError(if_held) from None
    except OSError as error:
        problem = f"{file.parent} cannot be written ({error.strerror})."
        raise InputError(f"{problem} {if_unwritable}") from None


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Make the folder, lock it, and clear away what a crash left half written."""
    busy = f"another process is running in {folder}. Wait for it, or use another --out."
    with acquired(folder / ".lock", busy, "Use another --out."):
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
