"""Measuring a scorer against people."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, listed, optional_path
from provise.core.errors import InputError, unknown
from provise.core.files import write_whole
from provise.core.tables import folded
from provise.reports.scatter import scatter
from provise.verifiers.agreement import aghi_qa, genspace
from provise.verifiers.agreement.body_parts import part_figures
from provise.verifiers.agreement.study import Study

_BENCHMARKS = {"genspace": "genspace", "aghi_qa": "aghi-qa"}


def agree(
    benchmark: str,
    table: Place,
    *,
    score: str | Sequence[str] = (),
    human: str | None = None,
    ratings: Place | None = None,
    id: str | None = None,
    by: str | None = None,
    prompt: str | None = None,
    keep_prompts: bool = False,
    seed: int = 0,
    plot: Place | None = None,
) -> dict[str, Any]:
    """Measure each `score` column against the `human` column, as `genspace` or `aghi-qa` does.

    The result is the document that `provise agree --json` prints. Read its `warnings`.
    """
    if (name := _BENCHMARKS.get(folded(benchmark))) is None:
        raise unknown("benchmark", benchmark, _BENCHMARKS.values())
    scores, picture = list(dict.fromkeys(listed(score))), optional_path(plot)
    if name == "genspace" and (prompt or keep_prompts or seed or picture):
        raise InputError("--prompt, --keep-prompts, --seed and --plot are for aghi-qa. Drop them.")
    if seed < 0:
        raise InputError(f"--seed is {seed}. Give 0 or more.")
    if picture and (picture.suffix.lower() != ".svg" or picture.is_dir()):
        raise InputError(f"--plot {picture}: the plot is an SVG. Give a file name ending in .svg.")
    study = Study.read(Path(table).expanduser(), optional_path(ratings), id)
    parts = part_figures(study) if name == "aghi-qa" else {}
    if not (scores and human):
        if not parts or scores or human or picture:
            raise _columns_needed(study)
        return {"benchmark": name, **study.document(None, {}), "parts": parts, "plot": None}
    if name == "genspace":
        return {"benchmark": name, **genspace.agreement(study, scores, human, by)}
    rated = aghi_qa.read_rated(study, scores, human, by, prompt)
    scorers = {s: aghi_qa.agreement(study, s, rated[s], keep_prompts, seed) for s in scores}
    if picture:
        write_whole(picture, scatter(rated, scorers, human))
    document = study.document(human, scorers)
    return {"benchmark": name, **document, "parts": parts, "plot": picture and str(picture)}


def _columns_needed(study: Study) -> InputError:
    lists = {sheet.path: ", ".join(sheet.header.values) for sheet in (study.table, study.ratings)}
    known = " ".join(f"{path} has: {columns:.400}." for path, columns in lists.items())
    return InputError(f"name the columns to compare, with --score and --human. {known}")
