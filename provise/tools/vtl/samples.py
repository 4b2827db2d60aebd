"""Images as VTL's samples, with any masks of the user's own."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from provise.benchmarks.own_images import PICTURE_SUFFIXES, named
from provise.core.answers import Mask
from provise.core.errors import InputError, within
from provise.tools.vtl.experiment import EXPERIMENT_KEYS
from provise.verification.inputs import InputImage
from provise.verification.supplied import (
    Hints,
    SuppliedImages,
    for_measuring,
)
from provise.vision.images import load_mask


def _mask_file(given: InputImage, masks: Path | None) -> Path | None:
    entry = given.entry
    if masks is None or masks.is_file():
        return masks or entry.file("mask")
    names = dict.fromkeys((entry.id, entry.text("image") or entry.id))
    stems = [stem for name in names for stem in (name, name.rpartition(".")[0]) if stem]
    for file in (file for stem in stems for file in named(masks / stem, PICTURE_SUFFIXES)):
        if file.resolve() != entry.path.resolve():
            return file
    raise InputError(f"{masks} holds no mask for it. Save one there as {stems[-1]}.png.")


def _described(image: InputImage) -> tuple[str, Hints]:
    cells, prompt = image.entry.cells, ""
    with suppress(InputError):  # Here a prompt is only shown, so a bad one stops nothing.
        prompt = image.prompt()
    pushed = image.stored_as and cells.keys() >= set(EXPERIMENT_KEYS)
    return prompt, {key: cells[key] for key in EXPERIMENT_KEYS if pushed}


def supply(images: Sequence[InputImage], masks: Path | None) -> SuppliedImages:
    if masks and masks.is_file() and len(images) > 1:
        raise InputError("--masks is one file, for several images. Name a folder of masks.")
    files = {}
    for image in images:
        with within(image.entry.place):
            if file := _mask_file(image, masks):
                files[image.entry.id] = file

    def hints(name: str) -> Hints:
        file = files.get(name)
        return {"subject_mask": Mask.of(load_mask(file)).model_dump()} if file else {}

    supplied = for_measuring("vtl", images, _described)
    return replace(supplied, hints=hints, hint_names=["subject_mask"] if files else [])
