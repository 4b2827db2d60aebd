"""Raw data on disk: which of its files are tables, and which shipped card knows them."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from provise.benchmarks.cards import Card, library
from provise.benchmarks.data_folder import DataFolder
from provise.benchmarks.importer.archives import unpack
from provise.benchmarks.importer.instances import MEMBERS, instance_rows
from provise.benchmarks.importer.values import Values
from provise.core.errors import InputError
from provise.core.files import scratch_folder
from provise.core.json_records import SeveralListsError
from provise.core.tables import SUFFIXES, WORKBOOK_SUFFIXES, Row, read_table

_TABLES_OPENED = 200  # A data set with a JSON file beside each image has no table to find there.
_PLAIN_SUFFIXES = set(SUFFIXES) - set(WORKBOOK_SUFFIXES)


@dataclass(frozen=True)
class RawData:
    """Paths are relative to `folder`. `named` is the table, if the user named one."""

    name: str
    folder: DataFolder
    named: str | None = None
    images: DataFolder | None = None
    revision: str | None = None

    @cached_property
    def listing(self) -> dict[str, list[str]]:
        """Each folder's files, the shallowest first."""
        found = {}
        for place, folders, files in os.walk(self.folder.root):
            relative = Path(place).relative_to(self.folder.root)
            # A named table may lie in a home folder, which is not to be searched to its depths.
            deep = self.named and len(relative.parts) > 1
            folders[:] = [f for f in folders if not deep and not f.startswith((".", "__MACOSX"))]
            found[relative.as_posix()] = sorted(f for f in files if not f.startswith("."))
        return dict(sorted(found.items(), key=lambda item: (item[0].count("/"), item[0])))

    def files(self) -> list[str]:
        """The tables. A workbook beside others is taken for their copy, or for notes on them."""
        if self.named:
            return [self.named]
        return self._ending_in(_PLAIN_SUFFIXES) or self._ending_in(WORKBOOK_SUFFIXES)

    def archive(self) -> Path | None:
        """The one zip file that holds the data. Of several, it is the one that a card downloads."""
        if self.named:
            return self.path(self.named) if self.named.lower().endswith(".zip") else None
        zipped = [] if self._ending_in(_PLAIN_SUFFIXES) else self._ending_in([".zip"])
        wanted = [name for card in library() for name in card.source.download]
        zipped = _matching(zipped, wanted) or zipped
        return self.path(zipped[0]) if len(zipped) == 1 else None

    def _ending_in(self, suffixes: Collection[str]) -> list[str]:
        paths = (Path(place, name) for place, names in self.listing.items() for name in names)
        return [path.as_posix() for path in paths if path.suffix.lower() in suffixes]

    def path(self, table: str) -> Path:
        return self.folder.root / table if table == self.named else self.folder.locate(table)

    def rows(self, table: str, layout: str = "table") -> Iterator[Row]:
        return (instance_rows if layout == "instances" else read_table)(self.path(table))

    @cached_property
    def first_rows(self) -> dict[str, Row | InputError | None]:
        """Of each table: its first row, why it has none, or None for instance annotations."""
        firsts: dict[str, Row | InputError | None] = {}
        for table in self.files()[:_TABLES_OPENED]:
            try:
                firsts[table] = next(self.rows(table), InputError(f"{table} holds no records."))
            except SeveralListsError as error:
                firsts[table] = None if error.lists >= MEMBERS else error
            except InputError as error:
                firsts[table] = error
        return firsts

    def fitting(self, card: Card) -> list[str]:
        """The tables that are in a card's layout."""
        return [table for table, row in self.first_rows.items() if _fits(card, row)]

    def recognised(self) -> Card | None:
        cards = [
            c for c in library() if (c.known_by or c.layout == "instances") and self.fitting(c)
        ]
        return max(cards, key=lambda card: len(card.known_by), default=None)

    def tables_for(self, card: Card) -> list[str]:
        """Those that the card's `files` match, or else the only one that could be meant."""
        if self.named:
            return [self.named]
        tables, workbooks = self.files(), self._ending_in(WORKBOOK_SUFFIXES)
        matched = _matching(tables, card.files) or _matching(workbooks, card.files)
        if matched or len(tables) == 1:
            return matched or tables
        if len(fitting := self.fitting(card)) == 1 or (fitting and card.layout == "package"):
            return fitting
        raise InputError(
            f"no file matches the card's `files` ({', '.join(card.files) or 'none'}). Name the "
            f"table to import: {', '.join(fitting or tables) or 'there is none':.600}."
        )

    def places(self, table: str, folders: Sequence[str]) -> list[tuple[DataFolder, str]]:
        """Where to look for the images that a table names."""
        bases = [parent.as_posix() for parent in Path(table).parents]
        own = [(self.folder, f"{base}/{name}") for name in (*folders, ".") for base in bases]
        return [(self.images, "."), *own] if self.images else own


def _matching(tables: list[str], names: Sequence[str]) -> list[str]:
    patterns = [f"*/{name}".lower() for name in names]
    return [t for t in tables if any(fnmatchcase(f"/{t}".lower(), p) for p in patterns)]


def _fits(card: Card, row: Row | InputError | None) -> bool:
    if not isinstance(row, Row) or card.layout == "instances":
        return row is None and card.layout == "instances"
    with suppress(InputError):
        values = Values(row, card.derive, {})
        return all(name in row for name in card.known_by) and values.meet(card.known_where)
    return False


@contextmanager
def open_raw(
    source: Path, scratch: Path, images: Path | None = None, allow_outside: bool = False
) -> Iterator[RawData]:
    """A table, a folder or a zip file, which is unpacked under `scratch` until the block ends."""
    if images and not images.is_dir():
        raise InputError(f"--images {images} is not a folder. Name the one with the images.")
    named = None if source.is_dir() else source.name
    root = (source.parent if named else source).resolve()
    raw = RawData(
        name=source.stem if named else root.name,
        folder=DataFolder(root, allow_outside),
        named=named,
        images=DataFolder(images.resolve(), allow_outside) if images else None,
        revision=source.name if source.parent.name == "snapshots" else None,  # In the Hub's cache.
    )
    if (archive := raw.archive()) is None:
        yield raw
        return
    with scratch_folder(scratch) as folder:
        unpack(archive, folder)
        inside = DataFolder(folder.resolve(), allow_outside)
        yield replace(raw, name=archive.stem, folder=inside, named=None)
