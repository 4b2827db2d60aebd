"""Find the files that downloaded data names, and none outside its folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from provise.core.errors import InputError
from provise.core.paths import caseless


@dataclass(frozen=True)
class DataFolder:
    """`root` is resolved already."""

    root: Path
    allow_outside: bool = False

    def locate(self, *parts: str) -> Path:
        """The path, which need not exist. It may be spelt as on Windows or macOS."""
        try:
            named = self.root.joinpath(*(part.replace("\\", "/") for part in parts))
            found = named if os.path.lexists(named) else _respelt(named, self.root)
            inside = self.allow_outside or self._holds(found.resolve())
            found.exists()
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"{parts[-1]!r:.80} cannot be a file's path. Correct it.") from None
        if not inside:
            raise InputError(
                f"{parts[-1]!r} is outside the package's folder. Move it inside, or pass "
                "--allow-outside if you trust this package."
            )
        return found

    def _holds(self, target: Path) -> bool:
        if target.is_relative_to(self.root):
            return True
        # In the Hub's cache, a snapshot's files are links to the repository's blobs, and those may
        # be links to the blobs that the whole cache shares.
        return any(
            target.is_relative_to(store / "blobs")
            for folder in self.root.parents
            if folder.name == "snapshots" and "--" in folder.parent.name
            for store in (folder.parent, folder.parent.parent)
        )


def _respelt(path: Path, root: Path) -> Path:
    """The one file whose path differs only in case, or in how its accents are composed."""
    if not path.is_relative_to(root):
        return path
    found = root
    for part in path.relative_to(root).parts:
        if found.is_dir() and not (found / part).exists():
            alike = [
                other.name for other in found.iterdir() if caseless(other.name) == caseless(part)
            ]
            part = alike[0] if len(alike) == 1 else part
        found /= part
    return found
