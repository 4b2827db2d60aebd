"""Users' own images: in folders, or listed in a table with more about each."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from provise.core.errors import InputError, within
from provise.core.files import read_bytes
from provise.core.tables import SUFFIXES as TABLE_SUFFIXES
from provise.core.tables import folded, read_table
from provise.core.text_files import read_text
from provise.vision.images import IMAGE_SUFFIXES, RARER_IMAGE_SUFFIXES

PICTURE_SUFFIXES = (*IMAGE_SUFFIXES, *RARER_IMAGE_SUFFIXES)
RATER_COLUMNS = ("rater", "rater_id", "annotator", "annotator_id", "worker", "worker_id")
_UNREADABLE = (".heic", ".heif", ".jxl")  # Listed all the same, to end in a clear error.
_IMAGE_COLUMNS = ("image", "image_path", "path", "file", "file_name", "filename", "name")


@dataclass(frozen=True, slots=True)
class OwnImage:
    """An image, with its row if a table lists it. `place` is for messages."""

    id: str
    path: Path
    place: str
    cells: Mapping[str, Any] = field(default_factory=dict)
    home: Path | None = None  # The folder from which paths in cells start.

    def text(self, *columns: str) -> str | None:
        """The first of these cells that is not empty."""
        cells = (self.cells.get(column) for column in columns)
        return next(filter(None, (str(cell).strip() for cell in cells if cell is not None)), None)

    def file(self, *columns: str) -> Path | None:
        written = self.text(*columns)
        return None if written is None else _located(written, self.home or self.path.parent)

    def caption(self) -> str | None:
        """The text file of the same name beside the image."""
        beside = next(named(self.path.with_suffix(""), [".txt"]), None)
        return read_text(beside).strip() if beside else None


def named(stem: Path, suffixes: Iterable[str]) -> Iterator[Path]:
    """The files whose names are `stem` and one of `suffixes`, in small letters or in capitals."""
    for suffix in suffixes:
        spellings = (dict.fromkeys((p, p.upper(), p.title())) for p in suffix.split("."))
        for parts in product(*spellings):
            if (file := Path(f"{stem}{'.'.join(parts)}")).is_file():
                yield file


def _located(written: str, home: Path) -> Path:
    for spelling in (written, written.replace("\\", "/")):
        if os.path.isfile(path := home / Path(spelling).expanduser()):  # noqa: PTH113 (never raises)
            return path
    raise InputError(
        f"there is no file {written!r:.200} in {home}. Correct the path, or name the folder from "
        "which it starts with --images."
    )


def is_table(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in TABLE_SUFFIXES


def is_ours(folder: Path, kind: str) -> bool:
    """Whether it is a `run` or a `report` of ours. Other programs use those names too."""
    marker = folder / f"{kind}.json"
    return marker.is_file() and f'"provise.{kind}.v'.encode() in read_bytes(marker, 1 << 16)


def in_folder(folder: Path, skipped: Collection[Path] = ()) -> Iterator[OwnImage]:
    """At any depth, in order of name. Ids are paths from `folder`."""
    seen = {path.resolve() for path in skipped} - {folder.resolve()}
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        # Runs and reports hold copies of images that were given before.
        if here.resolve() in seen or is_ours(here, "run") or is_ours(here, "report"):
            folders.clear()
            continue
        seen.add(here.resolve())  # A link may lead back up.
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for path in (here / name for name in sorted(files) if not name.startswith(".")):
            if path.suffix.lower() in (*PICTURE_SUFFIXES, *_UNREADABLE):
                yield OwnImage(printable_path(path.relative_to(folder)), path, str(path))


def printable_path(path: Path) -> str:
    """A name that is not UTF-8 could not be saved in JSON."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def in_table(table: Path, images: Path | None = None) -> Iterator[OwnImage]:
    """Ids are those of the column `id`, or else the images' paths as they are written."""
    home, places = images or table.parent, dict[str, str]()
    rated: set[tuple[str, str]] = set()
    for row in read_table(table):
        with within(row.place):
            cells = {folded(name): row[name] for name in row.values}
            blank = OwnImage("", table, row.place, cells, home)
            if (written := blank.text(*_IMAGE_COLUMNS)) is None:
                raise InputError("it names no image. Give each row a path in the column `image`.")
            name = blank.text("id") or written
            if (name, written) in rated:  # A further rater's row for the same image.
                continue
            if blank.text(*RATER_COLUMNS):
                rated.add((name, written))
            if places.setdefault(name, row.place) != row.place:
                raise InputError(f"{name!r} is also at {places[name]}. Give each row its own `id`.")
            path = _located(written, home)
            yield OwnImage(name, path, row.place, cells | {"image": written}, home)
