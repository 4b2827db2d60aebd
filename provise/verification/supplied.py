"""A verification is an ordinary run, whose model hands back the images that it was given."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from provise.core.errors import InputError
from provise.core.files import read_bytes
from provise.core.hashing import digest
from provise.core.replies import Reply
from provise.core.samples import Benchmark
from provise.core.workers import cores
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import Caller
from provise.models.base import Model, ProviderError, Request
from provise.models.specs import ModelSpec
from provise.store.records import ModelRecord
from provise.store.run_folder import RunFolder
from provise.verification.inputs import InputImage

Hints = dict[str, JsonValue]
_LONGEST_NAME = 80


@dataclass(frozen=True)
class SuppliedImages:
    """Samples, and the image for each by its id.

    `hints` gives what belongs to an image and not to its question, so that two models' images of
    the same questions still count as the same data. `hint_names` are those that any image has.
    """

    benchmark: Benchmark
    images: Mapping[str, InputImage]
    hints: Callable[[str], Hints] = lambda name: {}
    hint_names: Collection[str] = ()


def by_id(images: Sequence[InputImage], ids: Sequence[str]) -> dict[str, InputImage]:
    found: dict[str, InputImage] = {}
    for name, given in zip(ids, images, strict=True):
        if found.setdefault(name, given) is not given:
            raise InputError(
                f"{found[name].entry.place} and {given.entry.place} are both {name!r}. Keep one, "
                "or verify each model on its own and report on the runs together."
            )
    return found


class _Supplier(Model):
    cached = False

    def __init__(self, supply: SuppliedImages) -> None:
        self._supply = supply

    def send(self, request: Request) -> Reply:
        given = self._supply.images[request.id]
        if given.fault:
            raise ProviderError(given.fault, "this_request")
        if given.stored_as is None:
            reply: Reply | None = Reply(image=read_bytes(given.entry.path))
        else:
            reply = RunFolder(given.entry.path).replies.get(given.stored_as)
        if reply is None:
            raise ProviderError("its run holds no reply. Finish that run first.", "this_request")
        hints = reply.hints | self._supply.hints(request.id)
        details: Hints = {"hints": hints} if hints else {}
        return Reply(image=reply.image, refusal=reply.refusal, details=details, cost=0)


def supplier(supply: SuppliedImages, inputs: Sequence[Path], budget: Budget) -> Caller:
    """Its record tells one set of inputs from another, so that neither overwrites the other."""
    places = [os.fsencode(path.resolve()).hex() for path in inputs]
    makers = "+".join(dict.fromkeys(given.generator for given in supply.images.values()))
    spec = ModelSpec("images", makers[:_LONGEST_NAME])
    record = ModelRecord(spec=str(spec), settings={"inputs": digest(places)[:12]})
    return Caller(spec, _Supplier(supply), record, cores(), budget)
