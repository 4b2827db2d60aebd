"""Images as VTL's samples, with any masks of the user's own."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from provise.benchmarks.own_images import PICTURE_SUFFIXES
from provise.core.answers import Mask
from provise.core.errors import InputError, within
from provise.core.samples import Benchmark
from provise.parsers.graph import Graph, Step
from provise.protocols.protocol import Protocol, load_protocol
from provise.verifiers.inputs import Given
from provise.verifiers.supplied import Hints, Supply, by_id, measured_sample
from provise.verifiers.vtl.experiment import EXPERIMENT_KEYS
from provise.vision.images import load_mask


def _mask_file(given: Given, masks: Path | None) -> Path | None:
    entry = given.entry
    if masks is None or masks.is_file():
        return masks or entry.file("mask")
    names = dict.fromkeys((entry.id, entry.text("image") or entry.id))
    stems = [stem for name in names for stem in (name, name.rpartition(".")[0]) if stem]
    for candidate in (stem + suffix for stem in stems for suffix in PICTURE_SUFFIXES):
        if (file := masks / candidate).is_file() and file.resolve() != entry.path.resolve():
            return file
    raise InputError(f"{masks} holds no mask for it. Save one there as {stems[-1]}.png.")


def supply(images: Sequence[Given], masks: Path | None) -> tuple[Supply, bool]:
    """And whether the images come with masks."""
    if masks and masks.is_file() and len(images) > 1:
        raise InputError("--masks is one file, for several images. Name a folder of masks.")
    files, samples = {}, []
    for given in images:
        with within(given.entry.place):
            if file := _mask_file(given, masks):
                files[given.entry.id] = file
            cells, prompt = given.entry.cells, ""
            with suppress(InputError):  # Here a prompt is only shown, so a bad one stops nothing.
                prompt = given.prompt()
            pushed = given.stored_as and cells.keys() >= set(EXPERIMENT_KEYS)
            samples.append(
                measured_sample(given, prompt, {k: cells[k] for k in EXPERIMENT_KEYS if pushed})
            )

    def hints(name: str) -> Hints:
        file = files.get(name)
        return {"subject_mask": Mask.of(load_mask(file)).model_dump()} if file else {}

    benchmark = Benchmark(name="vtl", samples=tuple(samples), tool="vtl")
    ids = [given.entry.id for given in images]
    return Supply(benchmark, by_id(images, ids), hints), bool(files)


def protocol(method: str | None, *, masked: bool) -> Protocol:
    spec = load_protocol("vtl").spec
    if masked and method:
        raise InputError("the images come with masks of their own, so leave out --mask.")
    first = Step(id="subject", use="find_subject", params={"method": method or "contrast"})
    first = Step(id="subject", use="given_subject") if masked else first
    hints = spec.hints | ({"subject_mask": "optional"} if masked else {})
    graph = Graph(steps=(first, *spec.parser.steps[1:]))
    return Protocol(spec.model_copy(update={"parser": graph, "hints": hints}))
