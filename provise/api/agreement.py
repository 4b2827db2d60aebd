"""Measuring a scorer against people."""

from pathlib import Path
from typing import Any

from provise.api.arguments import FilePath, Names, checked, listed, optional_path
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


@checked
def agree(
    benchmark: str,
    table: FilePath,
    *,
    score: Names = (),
    human: str | None = None,
    ratings: FilePath | None = None,
    id: str | None = None,
    by: str | None = None,
    prompt: str | None = None,
    keep_prompts: bool | None = None,
    seed: int = 0,
    plot: FilePath | None = None,
) -> dict[str, Any]:
    """Measure scorers against people's ratings, as `genspace` or `aghi-qa` does.

    Args:
        benchmark: `genspace` or `aghi-qa`.
        table: A table with a row for each image, or a run.
        score: The columns of scores.
        human: The column of people's ratings.
        ratings: A second table that holds the ratings.
        id: The column that joins the two.
        by: A column to give the figures by, such as the generator.
        prompt: For `aghi-qa`, the column that names each image's prompt.
        keep_prompts: For `aghi-qa`, keep the images of one prompt on one side of each split.
            That is the default where there are at least three prompts.
        seed: The random seed.
        plot: For `aghi-qa`, a file for the scatter plot.

    Returns:
        The document that `provise agree --json` prints. Read its `warnings`.

    Example:
        ```python
        provise.agree("aghi-qa", "scores.csv", score="clip", human="mos")
        ```
    """
    options = {"prompt": prompt or None, "keep_prompts": keep_prompts, "seed": seed or None}
    if folded(benchmark) == "genspace" and not keep_prompts:  # It has no splits.
        del options["keep_prompts"]
    tool = rated_tool(benchmark, **options, plot=optional_path(plot))
    study = Study.read(Path(table).expanduser(), optional_path(ratings), id)
    scores = list(dict.fromkeys(listed(score)))
    return {"benchmark": tool.name, **tool.agreement(study, scores, human, by)}
