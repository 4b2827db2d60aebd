"""The masks that users give with their images."""

from dataclasses import replace
from pathlib import Path

from provise.benchmarks.own_images import PICTURE_SUFFIXES, named
from provise.core.answers import Mask
from provise.core.errors import InputError, within
from provise.verification.inputs import InputImage
from provise.verification.supplied import Hints, SuppliedImages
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


def with_masks(supplied: SuppliedImages, masks: Path | None) -> SuppliedImages:
    """From `masks`, which is a file or a folder, or else from a table's column `mask`."""
    images = supplied.images.values()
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

    return replace(supplied, hints=hints, hint_names=["subject_mask"] if files else [])
