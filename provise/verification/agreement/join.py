"""Pair the rows of two tables by id."""

import re
from collections.abc import Iterator
from contextlib import suppress

from provise.core.errors import InputError
from provise.verification.agreement.sheet import Sheet, text

ID_COLUMNS = (
    *("id", "image", "name", "file", "image_id", "image_name", "image_path"),
    *("file_name", "filename", "path", "key"),
)
_IMAGE_SUFFIX = re.compile(r"\.(png|jpe?g|webp|bmp|gif|tiff?|avif)$", re.IGNORECASE)

Ids = dict[str, int]  # Each id's row.


def _best_shared(table: Sheet, ratings: Sheet) -> list[str]:
    """The id columns that both have, the one with the most equal ids first."""
    pairs: dict[str, dict[int, int]] = {}
    for name in ID_COLUMNS:
        if (ours := table.find([name])) and (theirs := ratings.find([name])):
            pairs[name] = {}
            with suppress(InputError):  # Then it does not tell the rows apart.
                left, right = ids(table, ours), ids(ratings, theirs)
                pairs[name] = {left[key]: right[key] for key in left.keys() & right.keys()}
    ranked = sorted(pairs, key=lambda name: -len(pairs[name]))
    for other in ranked[1:]:
        if any(pairs[ranked[0]].get(row, rated) != rated for row, rated in pairs[other].items()):
            raise InputError(
                f"`{ranked[0]}` and `{other}` pair the rows of {table.path} and {ratings.path} "
                "differently. Say which to join by with --id."
            )
    return ranked


def id_columns(table: Sheet, ratings: Sheet, named: str | None) -> tuple[str, str]:
    """The column that both have. Failing that, a table that lacks it gives its usual one."""
    if named and not ratings.find([named]):
        table.require(named)
    common = [] if named else _best_shared(table, ratings)

    def own(sheet: Sheet) -> str:
        if found := sheet.find([named, *ID_COLUMNS] if named else [*common, *ID_COLUMNS]):
            return found
        raise InputError(
            f"{sheet.path} has no column of ids to join by. Name it with --id, or call it `id`. "
            f"It has: {', '.join(sheet.header.values):.300}."
        )

    return own(table), own(ratings)


def ids(sheet: Sheet, column: str) -> Ids:
    found: Ids = {}
    for number, name in enumerate(sheet.column(column, text)):
        place = sheet.rows[number].place
        if name is None:
            raise InputError(f"{place}: `{column}` is empty. Give the row an id, or remove it.")
        name = name.replace("\\", "/").removeprefix("./")
        if found.setdefault(name, number) != number:
            raise InputError(
                f"{place}: `{column}` is {name!r:.80}, as in {sheet.rows[found[name]].place}. Keep "
                "one row for each image, or name a column that tells them apart with --id."
            )
    return found


def matches(ours: Ids, theirs: Ids) -> dict[str, str]:
    """Equal ids match. Of the rest, a path matches its own end: `a/b/7.png`, `b/7.png` or `7`."""
    equal = ours.keys() & theirs.keys()
    left, right = ours.keys() - equal, theirs.keys() - equal
    near = {(path, end) for path in left for end in _ends(path) if end in right}
    near |= {(end, path) for path in right for end in _ends(path) if end in left}
    for pairs in (near, {(b, a) for a, b in near}):
        _check_unambiguous(sorted(pairs))
    return {name: name for name in equal} | dict(near)


def _ends(path: str) -> Iterator[str]:
    parts = path.split("/")
    for start in range(len(parts)):
        end = "/".join(parts[start:])
        yield from (end, _IMAGE_SUFFIX.sub("", end))


def _check_unambiguous(pairs: list[tuple[str, str]]) -> None:
    seen: dict[str, str] = {}
    for name, other in pairs:
        if seen.setdefault(name, other) != other:
            raise InputError(
                f"the id {name!r:.80} may mean {seen[name]!r:.80} or {other!r:.80} in the other "
                "table. Write the ids the same way in both, with their folders."
            )
