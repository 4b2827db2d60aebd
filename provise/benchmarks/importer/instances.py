"""Instance annotations (`images`, `annotations`, `categories`) as records that a card can read."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.benchmarks.geometry import outlines
from provise.benchmarks.importer.values import is_empty, shown, words
from provise.benchmarks.polygons import filled, from_runs
from provise.core.errors import InputError, within
from provise.core.tables import Row, read_table
from provise.vision.images import MAX_PIXELS

MEMBERS = {"images", "annotations", "categories"}


def instance_rows(path: Path) -> Iterator[Row]:
    """One row for each category in each image, and one with no category for an empty image.

    `shape` is what all its instances have: an `outline` for `region`, else a `box`, else `none`.
    """
    images, categories = (_by_id(path, member) for member in ("images", "categories"))
    groups: dict[str, dict[str, list[Row]]] = {image: {} for image in images}
    for row in read_table(path, "annotations"):
        with within(row.place):
            for name, known in (("image_id", images), ("category_id", categories)):
                if words(row[name]) not in known:
                    raise InputError(f"`{name}` is {shown(row[name])}, which is not listed.")
            groups[words(row["image_id"])].setdefault(words(row["category_id"]), []).append(row)
    for key, image in images.items():
        place = f"{image.place} (image {key})"
        with within(place):
            common, size = {"image_id": key, "image": image["file_name"]}, _size(image)
        if not groups[key]:
            yield Row(common | {"category": None, "count": 0}, place)
        for category, rows in groups[key].items():
            with within(categories[category].place):
                name = categories[category]["name"]
            crowd = any(row.values.get("iscrowd") in (1, "1") for row in rows)
            found = {"category_id": category, "category": name, "count": len(rows)}
            yield Row(common | found | {"crowd": crowd} | _shapes(rows, size), place)


def _shapes(rows: list[Row], size: tuple[int, int]) -> dict[str, Any]:
    """A region that left out some instances would count a right answer as wrong."""
    region, box = None, rows[0].values.get("bbox") if len(rows) == 1 else None
    if all(_is_outlined(row) for row in rows):
        shape, region, instances = "outline", np.zeros(size[::-1], bool), []
        for row in rows:
            region |= (own := _region(row, size))
            instances.append(outlines(own))
    else:
        shape = "none" if any(is_empty(row.values.get("bbox")) for row in rows) else "box"
        instances = [_corners(row, size) for row in rows]
    known = instances if all(instances) else None
    return {"shape": shape, "region": region, "box": box, "instances": known}


def _corners(row: Row, size: tuple[int, int]) -> list[Any]:
    """In 0–1. A box that cannot be read only leaves the instances' places unknown."""
    with suppress(ValueError, TypeError):
        corners = np.array(row.values.get("bbox"), float).reshape(2, 2).cumsum(axis=0) / size
        return list(corners.clip(0, 1).tolist()) if np.isfinite(corners).all() else []
    return []


def _is_outlined(row: Row) -> bool:
    outline = row.values.get("segmentation")
    return not all(map(is_empty, outline if isinstance(outline, list) else [outline]))


def _by_id(path: Path, member: str) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for row in read_table(path, member):
        with within(row.place):
            if rows.setdefault(words(row["id"]), row) is not row:
                raise InputError(f"two {member} have the id {shown(row['id'])}. Rename one.")
    return rows


def _size(image: Row) -> tuple[int, int]:
    width, height = (int(image.number(side) or 0) for side in ("width", "height"))
    if min(width, height) < 1 or width * height > MAX_PIXELS:
        raise InputError(f"its size is {width}×{height}. Give its `width` and `height` in pixels.")
    return width, height


def _region(row: Row, size: tuple[int, int]) -> NDArray[np.bool_]:
    outline: Any = row.values.get("segmentation")
    try:
        if isinstance(outline, dict):
            return from_runs(outline["counts"], size)
        polygons = [np.array(polygon, float).reshape(-1, 2) for polygon in outline if polygon]
        if not all(np.isfinite(polygon).all() for polygon in polygons):
            raise ValueError
        return filled(polygons, size)
    except (ValueError, TypeError, KeyError):
        raise InputError(
            f"{row.place}: `segmentation` is {shown(outline)}. Give polygons in pixels, or run "
            "lengths that cover the image."
        ) from None
