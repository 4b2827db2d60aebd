"""Where our own files lie, and safe names for them."""

import os
import re
from pathlib import Path
from unicodedata import normalize

from platformdirs import user_cache_path

from provise.core.hashing import digest

_LONGEST_STEM = 80
# Windows keeps these names for devices.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def library_folder(name: str) -> Path:
    """A folder of shipped YAML: inside the installed package, or else in the checkout."""
    package = Path(__file__).parent.parent
    installed = package / "_library" / name
    return installed if installed.is_dir() else package.parent / name


def cache_folder() -> Path:
    return Path(os.environ.get("PROVISE_CACHE_DIR") or user_cache_path("provise")).expanduser()


def caseless(name: str) -> str:
    """A file's name as macOS compares it: without case, or how its accents are composed."""
    return normalize("NFC", name).casefold().strip()


def file_stem(name: str) -> str:
    """A name from a user's data as one safe file name, which no other name shares."""
    stem = re.sub(r"[^a-z0-9_-]+", "_", name.lower())[:_LONGEST_STEM]
    return stem if stem == name and not _DEVICE.fullmatch(name) else f"{stem}~{digest(name)[:12]}"
