"""Records as the paper's authors may publish them."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Callable
from typing import Any

from provise.benchmarks.importer.values import unpacked
from provise.benchmarks.package_records import NAMES_IN_USE, PackageRecord, as_list
from provise.language.questions import lettered_choices

_SCORING = ("metric", "mask_path")


def paths_meant(path: str) -> list[str]:
    """Their records may name a file by its place in their own tree."""
    bare = re.sub(r"^(.*/)?(benchmarks_full|benchmarks|subbenchmarks)/", "", path)
    return [path, bare, *(name.replace("/mask/", "/masks/") for name in (path, bare))]


def our_record(given: dict[str, Any], store: Callable[[Any], str]) -> dict[str, Any]:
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
