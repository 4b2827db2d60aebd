"""Evaluating a model."""

from functools import partial
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from provise.api.arguments import (
    Data,
    FilePath,
    Names,
    RouteChoices,
    checked,
    optional_path,
    route_names,
)
from provise.api.finished import Run
from provise.api.opening import opened
from provise.api.planning import own_protocols, plan_for, reading_model
from provise.benchmarks.data_warnings import warn_of_doubts
from provise.core.errors import InputError
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import (
    frozen_judge,
    judge_name,
    open_agent,
    open_judge,
    open_model,
    served,
    without_impossible_tasks,
)
from provise.engine.plan import Plan
from provise.engine.rounds.planner import Planner
from provise.engine.rounds.retry_policy import RetryPolicy
from provise.engine.run import shards
from provise.engine.run.estimate import estimate
from provise.engine.run.execution import describe, execute, join_replies
from provise.engine.run.export import export_plan
from provise.engine.run.folder_choice import default_folder, earlier_folders, unused_folder
from provise.engine.run.resume import with_frozen_protocols
from provise.models.function import Function
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder
from provise.verification.runs import tool_figures
from provise.verification.tool import checked_options, open_tool

_LONGEST_NAME = 120  # It has to fit in a table's heading.


class _RunOptions(TypedDict, total=False):
    """The keywords of `run`, for its overloads."""

    out: FilePath | None
    name: str | None
    protocols: FilePath | None
    reading: str | None
    routes: RouteChoices | None
    agent: str | None
    answer: str
    coordinates: str | None
    judge: str | None
    extractor: str | None
    tasks: Names
    limit: int | None
    max_views: int | None
    repeats: int | None
    rounds: int
    vote: int
    planner: str | None
    concurrency: int | None
    budget: float | None
    ray: str | None
    workers: int | None
    shard: str | None
    perception: str | None
    semantic: FilePath | None
    allow_outside: bool
    progress: bool


def _display_name(name: str | None) -> str | None:
    if name is None:
        return None
    line = " ".join(name.split())
    if not (0 < len(line) <= _LONGEST_NAME and line.isprintable()):
        raise InputError(f"--name must be 1 to {_LONGEST_NAME} printable characters.")
    return line


@overload
def run(
    bench: Data,
    model: str | Function,
    *,
    dry_run: Literal[False] = False,
    **options: Unpack[_RunOptions],
) -> Run: ...
@overload
def run(
    bench: Data, model: str | Function, *, dry_run: Literal[True], **options: Unpack[_RunOptions]
) -> dict[str, Any]: ...
@checked
def run(
    bench: Data,
    model: str | Function,
    *,
    out: FilePath | None = None,
    name: str | None = None,
    protocols: FilePath | None = None,
    reading: str | None = None,
    routes: RouteChoices | None = None,
    agent: str | None = None,
    answer: str = "image",
    coordinates: str | None = None,
    judge: str | None = None,
    extractor: str | None = None,
    tasks: Names = (),
    limit: int | None = None,
    max_views: int | None = None,
    repeats: int | None = None,
    rounds: int = 1,
    vote: int = 1,
    planner: str | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    dry_run: bool = False,
    ray: str | None = None,
    workers: int | None = None,
    shard: str | None = None,
    perception: str | None = None,
    semantic: FilePath | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> Run | dict[str, Any]:
    """Evaluate a model on a benchmark. The same call resumes.

    Args:
        bench: A package's path, a name such as `synth`, a `Dataset` or a list of dicts.
        model: A spec such as `openai:gpt-image-2`, or a `function(prompt, images)`. That is given
            a list of PIL images, returns an image or text, and may be async.
        out: The run's folder. By default, one under `runs/`.
        name: What tables and plots call the run. A function is cached only if it has one, under
            that name and its code: give another when its weights change.
        protocols: A folder of your own protocols, or an artifact of the paper's authors.
        reading: For such an artifact, whose rules read the drawings: `paper` or `ours`.
        routes: For a task or a group, the protocol to use, or a list to try in order.
        agent: A language model that says what the questions mean, for the router.
        answer: `image` to have the model draw, or `text` to have it write.
        coordinates: For answers in text, the scale on which the model gives places.
        judge: The VLM for protocols that need one.
        extractor: A model that reads the answers in text that the rules cannot.
        tasks: Only these tasks.
        limit: Only so many samples of each task.
        max_views: Send at most so many views of each question, at even steps.
        repeats: How many times to ask each question. Each is scored. By default once, or as
            often as a file of replies has it.
        rounds: The most attempts at a drawing that is unreadable or fails a check.
        vote: How many drawings to combine into one answer.
        planner: A VLM that accepts each round, redirects it, or answers in words.
        concurrency: How many requests to have open at once. A function that is not async gets 1.
        budget: The most to spend, in US dollars.
        dry_run: Send nothing, and return the requests and their cost.
        ray: The address of a Ray cluster to run the model on.
        workers: How many copies of it to run there.
        shard: `I/N`, to run one of N parts for `merge`.
        perception: For `genspace`, the local models that measure the images.
        semantic: For `vtl`, a table of scores to correlate with.
        allow_outside: Let the package name files outside its own folder.
        progress: Whether to show a progress bar.

    Returns:
        The run. One with errors returns like any other, with `complete` false.

    Example:
        ```python
        def draw(prompt, images):
            return images[0]


        print(provise.run("synth", draw, tasks="counting", limit=2))
        ```
    """
    name, spending, folder = _display_name(name), Budget(budget), optional_path(out)
    caller = open_model(model, name, concurrency, spending)
    answer = "text" if caller.spec.provider == "replies" and answer == "image" else answer
    own = own_protocols(protocols, reading, answer)
    judge = reading_model(answer, judge or frozen_judge(own.protocols), extractor)
    judging = open_judge(judge, concurrency, spending) if judge else None
    planning = Planner(open_judge(planner, concurrency, spending)) if planner else None
    reader = open_agent(agent, concurrency, spending) if agent else None
    with opened(bench, tasks, limit, allow_outside, own.reader, max_views) as benchmark:
        table = optional_path(semantic)
        options = checked_options(benchmark.tool, perception=perception, semantic=table)
        tool = open_tool(benchmark.tool, **options) if benchmark.tool else None
        local = tool.protocols(benchmark, (), judged=bool(judge)) if tool and perception else ()
        named = judge_name(judging.record) if judging else None
        chosen = route_names(routes) or {}
        plan = plan_for(benchmark, answer, coordinates, chosen, own, named, local, reader)
        if not tool:
            warn_of_doubts(benchmark.samples)
        if tool and tool.no_scorer and plan.judged_tasks and not judge:
            raise InputError(tool.no_scorer)
        usual = join_replies(caller, benchmark)
        times = usual if repeats is None else repeats
        system = RetryPolicy(rounds, vote, planning, tool.feedback if tool else None)

        def settled(plan: Plan) -> tuple[Plan, Caller, RunRecord]:
            plan, able = without_impossible_tasks(plan, caller)
            around = {
                "system": system.record(plan, able, judging),
                "agent": reader and reader.record,
                "groups": {
                    k: [v] if isinstance(v, str) else list(v)
                    for k, v in chosen.items()
                    if k not in plan.tasks
                },
            }
            plan = shards.take_shard(plan, shard) if shard else plan
            return plan, able, describe(plan, able, judging, times).model_copy(update=around)

        fresh = settled(plan)
        for begun in [folder] if folder else earlier_folders(fresh[2]):
            if (kept := with_frozen_protocols(plan, RunFolder(begun), named)) is not plan:
                resumed = settled(kept)
                if folder or default_folder(resumed[2]) == begun:
                    fresh = resumed
        plan, caller, record = fresh
        record = record.model_copy(update={"name": name})
        if not (isinstance(model, str) or name or folder):
            folder = unused_folder(record)
        if dry_run:
            return estimate(plan, record, caller, judging, folder, system)
        if tool:
            tool.connect()
        figures = partial(tool_figures, tool=tool)
        with served(caller, ray, workers) as caller:
            return Run(execute(plan, record, caller, judging, folder, progress, figures, system))


@checked
def export(
    bench: Data,
    *,
    out: FilePath,
    protocols: FilePath | None = None,
    reading: str | None = None,
    routes: RouteChoices | None = None,
    agent: str | None = None,
    answer: str = "image",
    coordinates: str | None = None,
    tasks: Names = (),
    limit: int | None = None,
    max_views: int | None = None,
    allow_outside: bool = False,
) -> dict[str, Any]:
    """Write each sample's prompt and input images, to generate elsewhere.

    Args:
        bench: A package's path, a name such as `synth`, a `Dataset` or a list of dicts.
        out: A new folder, for `requests.jsonl` and the images.
        protocols: A folder of your own protocols, or an artifact of the paper's authors.
        reading: For such an artifact: `paper` or `ours`.
        routes: For a task or a group, the protocol to use, or a list to try in order.
        agent: A language model that says what the questions mean, for the router.
        answer: `image` or `text`.
        coordinates: For answers in text, the scale on which the model gives places.
        tasks: Only these tasks.
        limit: Only so many samples of each task.
        max_views: Send at most so many views of each question, at even steps.
        allow_outside: Let the package name files outside its own folder.

    Returns:
        How many `requests` were written, and where.

    Example:
        ```python
        provise.export("synth", out="requests", tasks="counting", limit=2)
        ```
    """
    own, reader = own_protocols(protocols, reading, answer), open_agent(agent) if agent else None
    with opened(bench, tasks, limit, allow_outside, own.reader, max_views) as benchmark:
        plan = plan_for(
            benchmark, answer, coordinates, route_names(routes), own, None, agent=reader
        )
        return export_plan(plan, Path(out).expanduser())
