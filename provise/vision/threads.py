"""OpenCV's own threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import cv2

# The whole process shares the setting, so only the last thread to leave restores it.
_lock = Lock()
_found_on_entry: list[int] = []


@contextmanager
def opencv_on_one_thread() -> Iterator[None]:
    """For work that already fills every core, where OpenCV's own threads would only spin."""
    with _lock:
        _found_on_entry.append(cv2.getNumThreads())
        if len(_found_on_entry) == 1:
            cv2.setNumThreads(1)
    try:
        yield
    finally:
        with _lock:
            before = _found_on_entry.pop()
            if not _found_on_entry:
                cv2.setNumThreads(before)
