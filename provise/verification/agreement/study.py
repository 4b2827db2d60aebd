"""Scores and ratings of the same images, row against row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

from provise.benchmarks.own_images import RATER_COLUMNS
from provise.core.errors import InputError
from provise.core.tables import folded
from provise.verification.agreement.join import ID_COLUMNS, id_columns, ids, matches
from provise.verification.agreement.raters import by_image
from provise.verification.agreement.sheet import Sheet, text

UNNAMED = "(none)"
_EXAMPLES = 3


@dataclass
class Study:
    """`table` and `ratings` are one sheet, or two whose rows correspond."""

    table: Sheet
    ratings: Sheet
    columns: dict[str, str | None]  # Which column was taken for each role.
    unmatched: dict[str, int] | None = None
    warnings: list[str] = field(default_factory=list)
    unrated: int = 0

    @classmethod
    def read(cls, table: Path, ratings: Path | None, id_column: str | None) -> "Study":
        sheet = Sheet.read(table)
        rows = Sheet.read(ratings) if ratings else sheet
        rated = by_image(rows, id_column)
        if ratings:
            study = cls._joined(sheet, rated, id_column)
        else:
            column = sheet.require(id_column) if id_column else sheet.find(ID_COLUMNS)
            study = cls(rated, rated, {"id": column})
        if len(rated.rows) < len(rows.rows) and not rows.find(RATER_COLUMNS):
            study.warnings.append(
                f"the {len(rows.rows)} rows of {rows.path} name {len(rated.rows)} images. Rows "
                "with the same id are taken as different raters of one image."
            )
        return study

    @classmethod
    def _joined(cls, table: Sheet, ratings: Sheet, named: str | None) -> "Study":
        our_column, their_column = id_columns(table, ratings, named)
        ours, theirs = ids(table, our_column), ids(ratings, their_column)
        if not (paired := matches(ours, theirs)):
            raise InputError(
                f"no `{our_column}` of {table.path} ({_some(ours)}) matches a `{their_column}` of "
                f"{ratings.path} ({_some(theirs)}). Name the column to join by with --id."
            )
        unrated, unscored = ours.keys() - paired.keys(), theirs.keys() - set(paired.values())
        warnings = [
            f"{len(left)} of the {len(own.rows)} rows of {own.path} match none of {other.path}, "
            f"and are left out ({_some(left)})."
            for left, own, other in ((unrated, table, ratings), (unscored, ratings, table))
            if left
        ]
        if near := sorted(name for name in paired if name != paired[name]):
            warnings.append(
                f"{len(near)} ids were matched by the ends of their paths, such as {near[0]!r:.80} "
                f"with {paired[near[0]]!r:.80}."
            )
        order = sorted(paired, key=ours.__getitem__)
        return cls(
            table.only(ours[name] for name in order),
            ratings.only(theirs[paired[name]] for name in order),
            {"id": our_column, "ratings_id": their_column},
            {"table": len(unrated), "ratings": len(unscored)},
            warnings,
        )

    def ids(self) -> list[str | None]:
        column = self.columns.get("ratings_id") or self.columns["id"]
        if not column:
            return [None] * len(self.table.rows)
        return [min(own, default=None) for own in self.ratings.votes(column, text)]

    def names(
        self, role: str, named: str | None, usual: Sequence[str], taken: Iterable[str]
    ) -> list[str | None] | None:
        """A column that sorts the rows into groups, from whichever table has it filled in."""
        if named and not self.ratings.find([named]):
            self.table.require(named)
        figures = set(map(folded, taken))
        for name in [named] if named else [name for name in usual if name not in figures]:
            # The ratings come first, so that every scorer is split in the same way.
            for sheet in (self.ratings, self.table):
                if (column := sheet.find([name])) and any(cells := sheet.column(column, text)):
                    self.columns[role] = column
                    return _spelled_alike(cells)
        if named:
            raise InputError(f"`{named}` is empty in every row. Fill it in, or name another.")
        self.columns[role] = None
        return None

    def count_unrated(self, human: str, ratings: Sequence[object], scores: Sequence[str]) -> None:
        self.unrated = ratings.count(None)
        if self.unrated == len(ratings):
            raise InputError(f"{self.ratings.path}: `{human}` is empty. Name another with --human.")
        if self.unrated:
            self.warnings.append(
                f"{self.unrated} of {len(ratings)} rows have no `{human}` rating, and are left out."
            )
        if self.table is self.ratings and folded(human) in map(folded, scores):
            self.warnings.append(f"`{human}` is compared with itself. Is --ratings missing?")

    def columns_needed(self) -> InputError:
        lists = {sheet.path: ", ".join(sheet.header.values) for sheet in (self.table, self.ratings)}
        known = " ".join(f"{path} has: {columns:.400}." for path, columns in lists.items())
        return InputError(f"name the columns to compare, with --score and --human. {known}")

    def document(self, human: str | None, scorers: dict[str, dict[str, Any]]) -> dict[str, Any]:
        """The first scorer's figures are the headline."""
        first = next(iter(scorers), None)
        return {
            "score": first,
            "human": human,
            **(scorers[first] if first else {}),
            "scorers": scorers,
            "rows": len(self.table.rows),
            "unrated": self.unrated,
            "unmatched": self.unmatched,
            "columns": self.columns,
            "warnings": self.warnings,
        }


def _spelled_alike(names: Sequence[str | None]) -> list[str | None]:
    """`Camera Pose.` and `camera_pose` are one group, under its commonest spelling."""

    def plain(name: str) -> str:
        return folded(normalize("NFKC", name)).removesuffix(".")

    counts = Counter(filter(None, names))
    spelling = {plain(name): name for name in sorted(counts, key=lambda n: (counts[n], n))}
    return [name and spelling[plain(name)] for name in names]


def _some(names: Iterable[str]) -> str:
    ordered = sorted(names)
    shown = ", ".join(f"{name!r:.60}" for name in ordered[:_EXAMPLES])
    return shown + ", …" * (len(ordered) > _EXAMPLES)
