"""Records that are in our format already, in any form that the paper's authors may publish."""

import posixpath
from collections import ChainMap
from collections.abc import Callable
from typing import Any

from provise.benchmarks.importer.assets import Assets, embedded
from provise.benchmarks.importer.values import is_empty, unpacked
from provise.benchmarks.package_records import NAMES_IN_USE, PackageRecord, as_list, to_sample
from provise.core.errors import InputError
from provise.core.schema import validated
from provise.language.questions import lettered_choices

_SCORING = ("metric", "mask_path")
_NESTED = ("input", "choices", "evaluation", "metadata", "target", "file_names", "images")


def repacked(row: dict[str, Any], assets: Assets) -> dict[str, Any]:
    """The record, with its images brought along."""
    record = {"schema_version": "genbench.v1"} | {
        key: unpacked(value) if key in _NESTED else value
        for key, value in row.items()
        if key == "answer" or not is_empty(value)
    }
    moved: dict[str, str] = {}

    def brought(value: Any) -> Any:
        if embedded(value) is not None:
            return assets.store(value)
        if isinstance(value, dict):
            return {key: brought(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(brought, value))
        return moved.get(value, value) if isinstance(value, str) else value

    def stored(name: str) -> str:
        moved[name] = name if name in assets.stored else assets.store(name)
        return moved[name]

    try:
        record = _our_record(brought(record), stored)
    except InputError:  # It is a ValueError too.
        raise
    except (TypeError, ValueError, AttributeError):
        raise InputError("`input`, `metadata` or `target` is not a JSON object.") from None
    to_sample(validated(PackageRecord, record), lambda name: assets.stored[stored(name)])
    return dict(brought(record))


def _our_record(given: dict[str, Any], store: Callable[[Any], str]) -> dict[str, Any]:
    """From any form that their reader takes, flat columns included. `store` gives the path that an
    image has in the package."""
    record = {k: v for k, v in given.items() if k in PackageRecord.model_fields or k == "benchmark"}
    flat = {name: value for name, value in given.items() if name not in record}
    own, inputs = dict(record.get("metadata", {})), dict(record.get("input", {}))
    readable = [at for at in (record, own) if isinstance(unpacked(at.get("metadata_json")), dict)]
    packed = [unpacked(at.pop("metadata_json")) for at in readable]
    metadata = dict(ChainMap(own, *packed, flat))
    scoring = {k: v for k, v in (flat.get("target", {}) | flat).items() if k in _SCORING}
    first = flat.get("image") or record.get("image_path")
    views = as_list(
        inputs.get("images") or metadata.get("file_names") or metadata.get("images") or []
    )
    media = as_list(inputs.get("media", []))
    candidates = record.get("task") == "navigation" and views and "option" not in str(media)
    if not media or (candidates and len(media) == 1 and "media" not in str(record.get("choices"))):
        folder = posixpath.dirname(first) if isinstance(first, str) else ""
        paths = [store(v if "/" in v else posixpath.join(folder, v)) for v in map(str, views)]
        paths[:0] = [store(first)] if first and store(first) not in paths else []
        roles = ["primary", *["option" if candidates else "view"] * len(paths)]
        inputs["media"] = [{"path": p, "role": r} for p, r in zip(paths, roles, strict=False)]
    circled = record.get("task") == "depth" and "coordinates" not in str(given)
    if circled and not lettered_choices(str(record.get("question")))[1]:
        record.setdefault("choices", ["A", "B"])
    unmapped = flat.keys() - own.keys() - NAMES_IN_USE
    changes = {"input": inputs, "evaluation": scoring | record.get("evaluation", {})}
    return record | changes | {"metadata": metadata, "unmapped": sorted(unmapped)}
