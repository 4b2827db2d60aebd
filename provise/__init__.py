"""Evaluate the spatial ability of image generators. `__all__` is all that is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from provise.core.version import __version__

if TYPE_CHECKING:
    from provise.api import InputError, ProviseError, Run, demo, list_, parse, run

__all__ = ["InputError", "ProviseError", "Run", "__version__", "demo", "list_", "parse", "run"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `provise --help` does not wait for OpenCV."""
    if name not in __all__:
        raise AttributeError(f"module 'provise' has no attribute {name!r}")
    return getattr(import_module("provise.api"), name)


def __dir__() -> list[str]:
    return __all__
