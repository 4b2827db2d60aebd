"""VTL as a tool."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import numpy as np

from provise.core.answers import Mask
from provise.core.errors import InputError, unknown
from provise.core.samples import Benchmark, Question
from provise.drawings.graph import Reading
from provise.protocols.protocol import Protocol, load_protocol
from provise.reports.tool_extras import ReportedTool
from provise.store.run_folder import RunFolder
from provise.tools.vtl import figures, glossary, maps, tables
from provise.tools.vtl.components import Subject
from provise.tools.vtl.composition import Kernel
from provise.tools.vtl.experiment import EXPERIMENT_KEYS
from provise.tools.vtl.instructions import miss
from provise.tools.vtl.own_masks import with_masks
from provise.tools.vtl.semantic import SemanticScores
from provise.tools.vtl.subject import MaskMethod
from provise.verification.figures import Row
from provise.verification.inputs import InputImage
from provise.verification.supplied import Hints, SuppliedImages
from provise.verification.tool import tool


@tool
class Vtl(ReportedTool):
    name, title, scorer, step = "vtl", "VTL", "vtl", Kernel
    about = (
        "VTL measures where each image's subject lies and how much of the frame it leaves empty. "
        f"The headline is how often an image shows radial collapse: {glossary.COLLAPSE}."
    )
    credit = (
        "The five values are Russell Parrish's 2025 VTL kernel, not his later one. His script is "
        "under the MIT licence, his essay reserves all rights, and his repository's general terms "
        "are CC BY-NC-ND with limits on AI use: check them for your purpose. The sign of Δx, the "
        "default mask, and the thresholds of basins and of collapse are ours."
    )
    columns = staticmethod(figures.columns)
    explained = staticmethod(glossary.explained)
    tables = staticmethod(tables.tables)
    plots = staticmethod(maps.as_html)
    plot_files = staticmethod(maps.as_files)

    def __init__(
        self, mask: str | None = None, masks: Path | None = None, semantic: Path | None = None
    ) -> None:
        if mask is not None and mask not in (methods := get_args(MaskMethod)):
            raise InputError(f"{unknown('--mask', mask, methods)} For your own: --masks.")
        self._mask, self._masks = mask, masks
        # Read now, so that a fault in the table shows before anything is paid for.
        self._semantic = SemanticScores(semantic) if semantic else None

    def supply(self, images: Sequence[InputImage]) -> SuppliedImages:
        return with_masks(super().supply(images), self._masks)

    def prompt_and_metadata(self, image: InputImage) -> tuple[str, Hints]:
        cells, prompt = image.entry.cells, ""
        with suppress(InputError):  # Here a prompt is only shown, so a bad one stops nothing.
            prompt = image.prompt()
        pushed = image.stored_as and cells.keys() >= set(EXPERIMENT_KEYS)
        return prompt, {key: cells[key] for key in EXPERIMENT_KEYS if pushed}

    def protocols(
        self, benchmark: Benchmark, hints: Collection[str], *, judged: bool
    ) -> Sequence[Protocol]:
        if "subject_mask" not in hints:
            params = {"method": self._mask} if self._mask else {}
            return [self.default_protocol().with_step("subject", params=params)]
        if self._mask:
            raise InputError("the images come with masks of their own, so leave out --mask.")
        protocol = self.default_protocol().changed(hints={"subject_mask": "optional"})
        return [protocol.with_step("subject", use="given_subject")]

    def check_scorer(self, protocol: Protocol, place: object) -> None:
        super().check_scorer(protocol, place)
        if self._masks and "subject_mask" not in protocol.spec.hints:
            raise InputError(f"{place} reads no `subject_mask`. Leave out --masks, or --scorer.")

    def made_up_hints(self, known: Collection[object], *, blank: bool) -> Hints:
        return {"subject_mask": Mask.of(np.zeros((2, 2)) if blank else np.tri(2)).model_dump()}

    def feedback(self, question: Question, reading: Reading, evidence: Sequence[str]) -> list[str]:
        steps = {type(value): value for value in reading.steps.values()}
        kernel, subject = steps.get(Kernel), steps.get(Subject)
        if not (isinstance(kernel, Kernel) and isinstance(subject, Subject)):
            return []
        return list(filter(None, [miss(question.task, kernel, subject.mask)]))

    def second_opinion(self) -> Protocol:
        return load_protocol(Path(__file__).with_name("with_judge.yaml"))

    def summarise(self, rows: Sequence[Row], folder: RunFolder) -> dict[str, Any]:
        found = figures.figures(rows, folder)
        return found | self._semantic.figures(rows) if self._semantic else found
