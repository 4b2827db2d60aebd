"""Threads for work that OpenCV, Pillow and numpy do outside the interpreter's lock."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use, which under Slurm are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_freed_memory() -> None:
    """Spare the kernel from handing out, page by page, the same buffers for every image.

    glibc returns freed memory at once, unless it has seen a larger block freed. Its limit for that
    is 32 MB. Elsewhere this does nothing.
    """
    bytes(30 << 20)


def on_every_core(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map`, in order. A failure or Ctrl-C drops the work that has not begun."""
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
