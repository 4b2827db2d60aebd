"""AGHI-QA as a tool."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.files import check_replaceable, write_whole
from provise.core.samples import Benchmark
from provise.protocols.protocol import Protocol
from provise.store.run_folder import RunFolder
from provise.tools.aghi_qa import agreement_tables, figures, scorers
from provise.tools.aghi_qa.agreement import agreement, read_rated
from provise.tools.aghi_qa.baseline import rater_ceiling
from provise.tools.aghi_qa.body_parts import part_figures
from provise.tools.aghi_qa.components import Portrait
from provise.tools.aghi_qa.scatter import scatter
from provise.verification.agreement.missing_codes import ratings_in
from provise.verification.agreement.study import Study
from provise.verification.agreement.tool import RatedTool
from provise.verification.figures import Row, with_generators
from provise.verification.inputs import InputImage
from provise.verification.supplied import Hints
from provise.verification.tool import tool


@tool
@dataclass
class AghiQa(RatedTool):
    crop: str | None = None
    prompt: str | None = None
    keep_prompts: bool | None = None
    seed: int = 0
    plot: Path | None = None

    name, title, scorer, step = "aghi-qa", "AGHI-QA", "aghi_judge", Portrait
    about = (
        "The questions follow AGHI-QA (arXiv 2504.21308). The scorers are ours, and none is the "
        "paper's model. Zero-shot VLMs are weak at this: check a scorer against your own ratings "
        "with the command provise agree."
    )
    no_plots = "The command provise agree aghi-qa --plot draws a scorer against your own ratings."
    columns = staticmethod(figures.columns)
    tables = staticmethod(figures.tables)
    agreement_tables = staticmethod(agreement_tables.tables)

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"--seed is {self.seed}. Give 0 or more.")
        if (plot := self.plot) and (plot.suffix.lower() != ".svg" or plot.is_dir()):
            raise InputError(f"--plot {plot}: the plot is an SVG. Give a file name ending in .svg.")
        if plot:
            check_replaceable(plot, 'role="img" font-family="Inter, Helvetica')

    def prompt_and_metadata(self, image: InputImage) -> tuple[str, Hints]:
        written = image.entry.text("image")
        return image.prompt(), {"image": written} if written else {}

    def protocols(
        self, benchmark: Benchmark, hints: Collection[str], *, judged: bool
    ) -> Sequence[Protocol]:
        if not judged:
            raise InputError(
                "AGHI-QA needs a scorer. Name a VLM with --judge SPEC, or make one from your own "
                "ratings with `provise fit aghi-qa` and pass it as --scorer FILE."
            )
        return [scorers.judged(self.crop)]

    def summarise(self, rows: Sequence[Row], folder: RunFolder) -> dict[str, Any]:
        return with_generators(partial(figures.figures, scales=figures.fitted_scales(folder)), rows)

    def agreement(
        self, study: Study, scores: Sequence[str], human: str | None, by: str | None
    ) -> dict[str, Any]:
        parts = part_figures(study)
        if not (scores and human):
            if not parts or scores or human or self.plot:
                raise study.columns_needed()
            return study.document(None, {}) | {"parts": parts, "plot": None, "raters": None}
        rated = read_rated(study, scores, human, by, self.prompt)
        found = {s: agreement(study, s, rated[s], self.keep_prompts, self.seed) for s in scores}
        if self.plot:
            write_whole(self.plot, scatter(rated, found, human))
        raters = rater_ceiling(ratings_in(study.ratings, human))
        plot = self.plot and str(self.plot)
        return study.document(human, found) | {"parts": parts, "plot": plot, "raters": raters}
