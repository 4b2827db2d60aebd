"""Measuring a scorer against people."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, listed, optional_path
from provise.core.errors import unknown
from provise.core.tables import folded
from provise.verification.agreement.study import Study
from provise.verification.agreement.tool import RatedTool
from provise.verification.tool import all_tools, checked_options


def rated_tool(name: str, **options: object) -> RatedTool:
    tools = {folded(tool.name): tool for tool in all_tools() if isinstance(tool, RatedTool)}
    if (tool := tools.get(folded(name))) is None:
        raise unknown("benchmark", name, (tool.name for tool in tools.values()))
    return type(tool)(**checked_options(tool.name, **options))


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
    options = {"prompt": prompt, "keep_prompts": keep_prompts, "seed": seed}
    given = {name: value for name, value in options.items() if value}
    tool = rated_tool(benchmark, **given, plot=optional_path(plot))
    study = Study.read(Path(table).expanduser(), optional_path(ratings), id)
    scores = list(dict.fromkeys(listed(score)))
    return {"benchmark": tool.name, **tool.agreement(study, scores, human, by)}
