"""How VTL's values go with semantic scores, such as CLIP's, that the user supplies."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from provise.core.errors import InputError, within
from provise.core.tables import folded, read_table
from provise.stats.correlation import correlations
from provise.tools.vtl.composition import VALUES
from provise.verification.figures import Row

log = logging.getLogger(__name__)
_KEYS = ("id", "image", "reply")
_Key = tuple[str, int | None]


class SemanticScores:
    """For each column of numbers, its values by image and, if the table says, repeat."""

    def __init__(self, table: Path) -> None:
        rows, places = list(read_table(table)), dict[_Key, str]()
        names = dict.fromkeys(
            n for row in rows for n in row.values if folded(n) not in (*_KEYS, "repeat")
        )
        self.table = table
        self.scores: dict[str, dict[_Key, float]] = {
            name: {}
            for name in names
            if any(row.as_number(row.values.get(name)) is not None for row in rows)
        }
        for row in rows:
            with within(row.place):
                named = next((row[k] for k in _KEYS if k in row and row[k] is not None), None)
                if not named and named != 0:
                    raise InputError("it has no `id`. Use the ids in the run's scores.jsonl.")
                repeat = row.number("repeat") if "repeat" in row else None
                key = str(named).strip(), None if repeat is None else int(repeat)
                if places.setdefault(key, row.place) != row.place:
                    raise InputError(f"{key[0]!r} is also at {places[key]}. Keep one.")
                for name, values in self.scores.items():
                    if name in row.values and (value := row.number(name)) is not None:
                        values[key] = value
        if not self.scores:
            raise InputError(f"{table} has no column of numbers. Give it `id` and a score.")

    def figures(self, rows: Iterable[Row]) -> dict[str, Any]:
        measured = [row | {"abs_delta_x": abs(row["delta_x"])} for row in rows if row["basin"]]
        return {"semantic": {name: self._of(name, measured) for name in self.scores}}

    def _of(self, name: str, rows: list[Row]) -> dict[str, Any]:
        known = self.scores[name]
        found = ((row, next((known[k] for k in _keys(row) if k in known), None)) for row in rows)
        pairs = [(row, score) for row, score in found if score is not None]
        if missing := len(rows) - len(pairs):
            log.warning("%s has no %r for %d of %d images.", self.table, name, missing, len(rows))
        groups = [row.get("subject", row["repeat_of"]) for row, _ in pairs]
        scores = [score for _, score in pairs]
        return {
            "pairs": len(pairs),
            "missing": missing,
            **{
                value: correlations([row[value] for row, _ in pairs], scores, groups)
                for value in ("abs_delta_x", *VALUES)
            },
        }


def _keys(row: Row) -> Iterator[_Key]:
    """A score with no repeat is of the first, since the others are other images."""
    yield row["id"], row["repeat"]
    for name in (row["reply"], Path(row["reply"]).name, *(() if row["repeat"] else (row["id"],))):
        yield name, None
        yield name, row["repeat"]
