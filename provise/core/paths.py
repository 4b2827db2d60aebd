"""Where our own files lie, and safe names for them."""

import os
import re
from pathlib import Path

from platformdirs import user_cache_path

from provise.core.hashing import digest

_LONGEST_STEM = 80
# Windows keeps these names for devices.
_DEVICES = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
}


def library_folder(name: str) -> Path:
    """A folder of shipped YAML: inside the installed package, or else in the checkout."""
    package = Path(__file__).parent.parent
    installed = package / "_library" / name
    return installed if installed.is_dir() else package.parent / name


def cache_folder() -> Path:
    return Path(os.environ.get("PROVISE_CACHE_DIR") or user_cache_path("provise")).expanduser()


def file_stem(name: str) -> str:
    """A name from a user's data as one safe file name, which no other name shares."""
    stem = re.sub(r"[^a-z0-9_-]+", "_", name.lower())[:_LONGEST_STEM]
    return stem if stem == name and name not in _DEVICES else f"{stem}~{digest(name)[:12]}"
