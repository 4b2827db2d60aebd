"""Read GenSpace's official folder layout, a table, or a run, as samples with their scenes."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from provise.benchmarks.own_images import PICTURE_SUFFIXES, OwnImage, named
from provise.core.errors import InputError, unknown, within
from provise.core.json_records import json_document
from provise.core.samples import Sample
from provise.core.schema import validated
from provise.core.tables import folded
from provise.core.text_files import read_text
from provise.core.workers import parallel_map
from provise.core.yaml_files import read_yaml
from provise.tools.genspace.benchmark import benchmark_of, objects_in, sample_of
from provise.tools.genspace.geometry.scene import TypedScene
from provise.tools.genspace.geometry.task_types import EDIT, RULES, SUB_DOMAINS, Rule
from provise.verification.inputs import InputImage
from provise.verification.supplied import Hints, SuppliedImages, by_id
from provise.vision.images import inspect_image

log = logging.getLogger(__name__)
_ORIGINALS = "_unedit"
_SCENE_SUFFIXES = (".scene.json", ".scene.yaml", ".scene.yml")
_LIST_OF_OBJECTS = re.compile(r"[\s,]*(<[^<>]*>[\s,]*)+")
_RULES = {key.lower(): rule for key, rule in RULES.items()}


def _ancestors(entry: OwnImage) -> tuple[Path, Path]:
    """The folders that the layout has for a set and a task number."""
    number = Path(os.path.abspath(entry.path)).parent  # noqa: PTH100 (a link keeps its place)
    return number.parent, number


def _rule(written: str) -> Rule:
    if (rule := _RULES.get(written.lower().replace("\\", "/"))) is None:
        raise InputError(
            f"{written!r} is not a GenSpace task. Those are t2i/0 to t2i/35, imageedit/0 to "
            "imageedit/31 and imageedit_CR/0 to imageedit_CR/3. Lay images out as "
            "t2i/18/0.png, or list them in a table with a column `rule`."
        )
    return rule


def _identified(entry: OwnImage) -> tuple[str, Rule | None, Path | None]:
    """Its id, rule and original: from its row, or else from its place in the layout."""
    if entry.cells:
        written = entry.text("rule")
        return entry.id, _rule(written) if written else None, entry.file("original")
    half, number = _ancestors(entry)
    rule = _rule(f"{half.name}/{number.name}")
    folder = half.with_name(half.name + _ORIGINALS) / number.name
    original = next(named(folder / entry.path.stem, (entry.path.suffix, *PICTURE_SUFFIXES)), None)
    return f"{rule.key}/{Path(entry.id).stem}", rule, original if rule.editing else None


def _scene(entry: OwnImage, column: str, image: Path | None) -> Hints:
    """From a cell, which holds a scene or a path; or else from a file beside the image."""
    data, place = entry.cells.get(column), f"`{column}`"
    if not (isinstance(data, dict) or str(data).lstrip().startswith("{")):
        beside = image and next(named(image.with_suffix(""), _SCENE_SUFFIXES), None)
        if (file := entry.file(column) or beside) is None:
            return {}
        data = read_text(file) if file.suffix.lower() == ".json" else read_yaml(file)
        place = str(file)
    with within(place):
        scene = validated(TypedScene, json_document(data) if isinstance(data, str) else data)
    return {column: scene.model_dump(mode="json", exclude_unset=True)}


def _with_lacks(samples: Sequence[Sample], scenes: Sequence[Hints]) -> Iterator[Hints]:
    """A scene with no objects cannot show that the user's scenes never give what its rule needs.
    Its zero would then be the rule's only score."""
    listed: defaultdict[Any, list[Any]] = defaultdict(list)
    for sample, hints in zip(samples, scenes, strict=True):
        scene: Any = hints.get("scene", {})
        listed[sample.metadata.get("rule")] += scene.get("objects", ())
    lacks = {
        key: need
        for key, objects in listed.items()
        for need in ("size", "facing")
        if objects and key and need in RULES[key].needs
        if all(each.get(need) is None for each in objects)
    }
    for sample, hints in zip(samples, scenes, strict=True):
        lack = lacks.get(sample.metadata.get("rule"))
        yield hints | ({"scenes_lack": lack} if lack else {})


def _absent(images: Sequence[InputImage]) -> Iterator[InputImage]:
    """One for each list of objects that has no image. Left out, it would flatter the generator."""
    stems = {given.entry.path.with_suffix("") for given in images}
    for folder, beside in {given.entry.path.parent: given for given in images}.items():
        for file in sorted(folder.glob("*.[tT][xX][tT]")):
            stem, path = file.with_suffix(""), file.with_suffix(".png")
            if (
                stem not in stems
                and not any(named(stem, PICTURE_SUFFIXES))
                and _LIST_OF_OBJECTS.fullmatch(read_text(file))
            ):
                name = Path(beside.entry.id).with_name(path.name).as_posix()
                yield replace(beside, entry=OwnImage(name, path, str(path)))


def _without_suffix(images: Sequence[InputImage]) -> Iterator[InputImage]:
    """One for each numbered file that lacks a suffix, and so was not taken for an image."""
    inside = {_ancestors(given.entry)[0]: given for given in images if "/" in given.entry.id}
    for half, beside in inside.items():
        for file in sorted((*half.glob("[0-9]*"), *half.glob("[0-9]*/[0-9]*"))):
            if file.name.isdigit() and file.is_file():
                entry = OwnImage(file.relative_to(half.parent).as_posix(), file, str(file))
                fault = f"{file} has no suffix. Lay images out as {half.name}/0/0.png."
                yield replace(beside, entry=entry, fault=fault)


def _placeholder(given: InputImage, usable: Sample) -> Sample:
    """The sample that holds an unusable file's error. With no task of its own, it borrows one."""
    name, path = given.entry.id, given.entry.path
    half, number = _ancestors(given.entry)
    laid_out = _RULES.get(f"{half.name}/{number.name}".lower())
    if laid_out and path.suffix:
        name = f"{laid_out.key}/{path.stem}"
    if rule := laid_out or _RULES.get(f"{number.name}/{path.stem}".lower()):
        return sample_of(name, rule.task, "", rule.hints(["unknown object"] * rule.counts[0]), None)
    return sample_of(name, usable.question.task, "", dict(usable.metadata), None)


def supply(images: Sequence[InputImage]) -> SuppliedImages:
    inspected = cache(inspect_image)
    makers = dict.fromkeys(given.generator for given in images if given.entry.cells)
    if pooled := len(makers) > 1:
        log.warning("The scores combine %s. See `generators` for each one.", " and ".join(makers))

    def read(given: InputImage) -> tuple[Sample, Hints]:
        entry = given.entry
        with within(entry.place):
            name, rule, original_file = _identified(entry)
            original = inspected(original_file) if original_file else given.source
            scenes = _scene(entry, "scene", None if given.stored_as else entry.path)
            scenes |= _scene(entry, "original_scene", original_file)
            task, text, hints = _asked(given, rule, editing=original is not None)
        hints |= given.repeat_of() | ({"generator": given.generator} if pooled else {})
        return sample_of(name, task, text, hints, original), scenes

    def attempt(given: InputImage) -> tuple[InputImage, Sample | None, Hints]:
        try:
            return (given, None, {}) if given.fault else (given, *read(given))
        except InputError as error:
            if given.entry.cells:  # A fault in a table is fixed before anything is paid for.
                raise
            return replace(given, fault=str(error)), None, {}

    edited = [
        given
        for given in images
        if given.entry.cells or not _ancestors(given.entry)[0].name.endswith(_ORIGINALS)
    ]
    if not edited:
        raise InputError("these are only originals. Name the folder that holds their edits too.")
    laid_out = [given for given in edited if not given.entry.cells]
    files = [*edited, *_absent(laid_out), *_without_suffix(laid_out)]
    tried, found, scenes = zip(*parallel_map(attempt, files), strict=True)
    if (usable := next(filter(None, found), None)) is None:
        raise InputError(tried[0].fault)
    samples = [own or _placeholder(given, usable) for given, own in zip(tried, found, strict=True)]
    ids = [sample.question.id for sample in samples]
    hints = dict(zip(ids, _with_lacks(samples, scenes), strict=True))
    names = {name for own in hints.values() for name in own}
    return SuppliedImages(benchmark_of(samples), by_id(tried, ids), hints.__getitem__, names)


def _asked(given: InputImage, rule: Rule | None, *, editing: bool) -> tuple[str, str, Hints]:
    """Its task, its instruction and its hints."""
    entry = given.entry
    prompt = given.prompt() if entry.cells else ""
    if rule is None:
        if not (prompt and (written := entry.text("sub_domain", "subdomain"))):
            raise InputError("give it a `rule` and `objects`, or a `sub_domain` and `prompt`.")
        if (sub_domain := folded(written)) not in SUB_DOMAINS:
            raise unknown("sub-domain", written, SUB_DOMAINS)
        return EDIT + sub_domain if editing else sub_domain, prompt, {"sub_domain": sub_domain}
    names = objects_in(entry)
    names = names * 2 if rule.alike and len(names) == 1 else names
    if len(names) not in rule.counts:
        where = "the column `objects`" if entry.cells else entry.path.with_suffix(".txt").name
        raise InputError(
            f"{rule.key} is about {' or '.join(map(str, rule.counts))} object(s), and "
            f"{len(names)} are named. List them in {where}, as <man> <cat>."
        )
    return rule.task, prompt or rule.instruction(names), rule.hints(names)
