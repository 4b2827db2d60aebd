"""Joining finished runs, and reading them again."""

from dataclasses import replace
from pathlib import Path

from provise.api.arguments import FilePath, checked
from provise.api.finished import Run
from provise.api.planning import own_protocols, reading_model
from provise.engine.calls.budget import Budget
from provise.engine.run import rescore as rescoring
from provise.engine.run import shards
from provise.store.run_folder import RunFolder
from provise.verification.runs import tool_figures
from provise.verification.tool import open_tool


@checked
def merge(*runs: FilePath, out: FilePath) -> Run:
    """Join the shards of a run.

    Args:
        *runs: The folder of every shard.
        out: A new folder for the joined run.

    Returns:
        The run that one process would have made.

    Example:
        ```python
        parts = [provise.run("synth", "control:noisy", limit=1, shard=f"{n}/2") for n in (1, 2)]
        provise.merge(*parts, out="joined")
        ```
    """
    paths = [Path(each).expanduser() for each in runs]
    return Run(shards.merge(paths, Path(out).expanduser(), tool_figures))


@checked
def rescore(
    run: FilePath,
    *,
    out: FilePath,
    protocols: FilePath | None = None,
    reading: str | None = None,
    judge: str | None = None,
    extractor: str | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    progress: bool = True,
) -> Run:
    """Score a run's stored replies again, without calling the generator.

    Args:
        run: A finished run.
        out: A new folder for the result.
        protocols: A folder of protocols with the same prompts, to read with.
        reading: With the paper's protocols, whose rules read the drawings: `paper` or `ours`.
        judge: Another VLM, for the drawings that a judge reads.
        extractor: A model that reads text replies which the built-in rules cannot.
        concurrency: Simultaneous requests: 8 by default, or 1 for a function that is not async.
        budget: The most to spend, in US dollars.
        progress: Whether to show progress.

    Returns:
        The new run. Its summary lists what `changed`.

    Example:
        ```python
        provise.rescore(run, out="again").summary["changed"]
        ```
    """
    old, new = Path(run).expanduser(), Path(out).expanduser()
    if reading and not protocols:  # The run's own protocols hold what both readings need.
        protocols = old / "protocols"
    own, record = own_protocols(protocols, reading), RunFolder(old).record()
    wants_second_opinion = judge and record.system and not protocols
    if wants_second_opinion and record.tool and (scorer := open_tool(record.tool).second_opinion()):
        own = replace(own, protocols=(scorer.changed(tasks=tuple(record.tasks)),))
    path = rescoring.rescore(
        old,
        new,
        own,
        reading_model(record.answer, judge, extractor),
        concurrency,
        Budget(budget),
        progress,
        tool_figures,
    )
    return Run(path)
