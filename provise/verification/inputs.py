"""What `provise verify` is given: images, folders, tables and runs, as one list."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import JsonValue

from provise.benchmarks.own_images import (
    OwnImage,
    in_folder,
    in_table,
    is_ours,
    is_table,
    printable_path,
)
from provise.core.errors import InputError
from provise.core.samples import ImageFile
from provise.store.records import ModelRecord
from provise.store.run_folder import RunFolder, reply_name

# Names that say what a folder or a table holds, and not who made it.
_GENERIC = re.compile(
    r"(image|img|picture|sample|out|output|result|generation)s?|generated|t2i|imageedit(_cr)?|\d+",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class InputImage:
    """An image and who made it. For one from a run, the entry's path is that run's folder."""

    entry: OwnImage
    generator: str
    stored_as: str | None = None  # Its name among that run's replies.
    source: ImageFile | None = None
    fault: str | None = None  # Why it cannot be used. Its result is then an error.

    def repeat_of(self) -> dict[str, JsonValue]:
        """As metadata, the sample of which it is one of several repeats."""
        first = self.stored_as and self.entry.text("repeat_of")
        return {"repeat_of": first} if first else {}

    def prompt(self) -> str:
        """Empty if it is not known."""
        if self.entry.cells:
            return self.entry.text("prompt", "instruction", "text") or ""
        return self.entry.caption() or ""


def is_seeded(model: ModelRecord) -> bool | None:
    """Whether one subject's images start from the same noise. None if they were made elsewhere."""
    provider = model.spec.partition(":")[0]
    if provider in ("folder", "images"):
        return None
    return provider == "diffusers" or "seed" in model.settings


def _from_run(path: Path) -> Iterator[InputImage]:
    folder = RunFolder(path)
    record = folder.record()
    if record.answer != "image":
        raise InputError(f"{path} holds answers in text. Name a run whose model drew.")
    samples = {sample.question.id: sample for sample in folder.benchmark().samples}
    for result in folder.results():
        sample = samples[result.id]
        cells = {**sample.metadata, "prompt": result.prompt, "task": result.task}
        name = result.id if record.repeats == 1 else f"{result.id}#{result.repeat}"
        known: dict[str, object] = {"draw": result.repeat, "seeded": is_seeded(record.model)}
        known |= {"repeat_of": result.id} if record.repeats > 1 else {}
        entry = OwnImage(name, path, f"{path}, sample {name!r}", known | cells)
        generator, sources = entry.text("generator") or record.model.spec, sample.question.images
        stored_as = (
            Path(result.reply).stem if result.reply else reply_name(result.id, result.repeat)
        )
        yield InputImage(entry, generator, stored_as, next(iter(sources), None))


def _short_names(paths: Sequence[Path]) -> list[str]:
    """As much of the end of each path as tells them apart."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (a link keeps its name)
    for parts in range(1, max(len(path.parts) for path in whole) + 1):
        names = [printable_path(Path(*path.parts[-parts:])) for path in whole]
        if len(set(names)) == len(names):
            return names
    raise InputError(f"{Counter(whole).most_common(1)[0][0]} is given twice. Name it once.")


def telling_name(paths: Sequence[Path], images: Sequence[InputImage]) -> str | None:
    """For one generator with a name such as `images`, the nearest folder that says more."""
    generator, *others = {image.generator for image in images}
    if others or not _GENERIC.fullmatch(generator):
        return None
    folders = (os.path.abspath(path if path.is_dir() else path.parent) for path in paths)  # noqa: PTH100
    parts = reversed(Path(os.path.commonpath(list(folders))).parts[1:])
    return next((printable_path(Path(p)) for p in parts if not _GENERIC.fullmatch(p)), None)


def _one(path: Path, name: str, images: Path | None, skipped: Collection[Path]) -> list[InputImage]:
    if is_ours(path, "run"):
        return list(_from_run(path))
    if path.is_dir():
        return [InputImage(entry, name) for entry in in_folder(path, skipped)]
    if is_table(path):
        rows, stem = in_table(path, images), name.rpartition(".")[0]
        return [InputImage(entry, entry.text("generator", "model") or stem) for entry in rows]
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name images, folders, a table or a run.")
    return [InputImage(OwnImage(name, path, str(path)), "images")]


def gather(
    paths: Sequence[Path], images: Path | None = None, skipped: Collection[Path] = ()
) -> list[InputImage]:
    """With several inputs, an id starts with its input's name. `skipped` are folders."""
    if not paths:
        raise InputError("name images, folders, a table or a run.")
    found: list[InputImage] = []
    makers: set[str] = set()
    for path, name in zip(paths, _short_names(paths), strict=True):
        if not (given := _one(path, name, images, skipped)):
            raise InputError(f"{path} holds no image. Name a folder or table of PNG, JPEG or WebP.")
        if len(paths) > 1 and (path.is_dir() or is_table(path)):
            # Two runs of one model differ in some setting, so they must not be pooled.
            again = given[0].stored_as and given[0].generator in makers
            given = [
                replace(
                    each,
                    entry=replace(each.entry, id=f"{name}/{each.entry.id}"),
                    generator=f"{each.generator} ({name})" if again else each.generator,
                )
                for each in given
            ]
        makers.update(each.generator for each in given)
        found += given
    return found
