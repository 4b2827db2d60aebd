"""The forms in which programs give paths and names."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

Place = str | PathLike[str]


def optional_path(place: Place | None) -> Path | None:
    return None if place is None else Path(place).expanduser()


def name_or_path(place: Place) -> str | Path:
    """A string may be a built-in name; a path object is always a file."""
    return place if isinstance(place, str) else Path(place)


def listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
