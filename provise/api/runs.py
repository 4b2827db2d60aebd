"""Evaluating a model."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from provise.api.arguments import Data, FilePath, checked, listed, optional_path, route_names
from provise.api.finished import Run
from provise.api.opening import opened
from provise.api.planning import own_protocols, plan_for, reading_model
from provise.api.run_options import AskingOptions, RunOptions
from provise.benchmarks.data_warnings import warn_of_doubts
from provise.core.errors import InputError
from provise.core.samples import Benchmark
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import (
    frozen_judge,
    judge_name,
    open_agent,
    open_judge,
    open_model,
)
from provise.engine.plan import Plan
from provise.engine.rounds.planner import Planner
from provise.engine.rounds.retry_policy import RetryPolicy
from provise.engine.run.estimate import estimate
from provise.engine.run.execution import execute
from provise.engine.run.export import export_plan
from provise.engine.run.folder_choice import unused_folder
from provise.engine.run.job import Job
from provise.engine.run.reply_join import join_replies
from provise.engine.run.resume import settled
from provise.models.function import Function
from provise.protocols.own import OwnProtocols
from provise.protocols.protocol import Protocol
from provise.verification.runs import tool_figures
from provise.verification.tool import Tool, checked_options, open_tool

_LONGEST_NAME = 120  # It has to fit in a table's heading.


def display_name(name: str | None) -> str | None:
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
    **options: Unpack[RunOptions],
) -> Run: ...
@overload
def run(
    bench: Data, model: str | Function, *, dry_run: Literal[True], **options: Unpack[RunOptions]
) -> dict[str, Any]: ...
@checked
def run(
    bench: Data, model: str | Function, *, dry_run: bool = False, **options: Unpack[RunOptions]
) -> Run | dict[str, Any]:
    """Evaluate a model on a benchmark. Call it again to resume.

    Args:
        bench: A package's path, a name such as `synth`, a `Dataset` or a list of dicts.
        model: A spec such as `openai:gpt-image-2`, or a `function(prompt, images)`. The
            function takes a list of PIL images, returns an image or text, and may be async.
        dry_run: Send nothing, and return the requests and their cost.
        protocols: A folder of your own protocols, or an artifact of the paper's authors.
        reading: With the paper's protocols, whose rules read the drawings: `paper` or `ours`.
        routes: Maps a task or a group to a protocol, or to a list to try in order.
        agent: A language model that interprets the questions, to choose their drawings.
        answer: `image` to have the model draw, or `text` to have it write.
        coordinates: For answers in text, `fractions`, `thousandths` or `pixels`.
        tasks: Only these tasks.
        limit: The most samples to take from each task.
        max_views: The most images to send with each question, evenly spaced.
        allow_outside: Let the benchmark use files outside its own folder.
        out: The run's folder. By default, one under `runs/`.
        name: The run's name in tables and plots. A function is cached only if it has a name, so
            change the name when its weights change.
        judge: The VLM that reads the drawings, for protocols that need one.
        extractor: A model that reads text replies which the built-in rules cannot.
        repeats: How many times to ask each question. Each is scored. By default once, or as
            often as a file of replies has it.
        rounds: The most attempts at a drawing that is unreadable or fails a check.
        vote: How many drawings to combine into one answer.
        planner: A VLM that accepts each round, redirects it, or answers in words.
        concurrency: Simultaneous requests: 8 by default, or 1 for a function that is not async.
        budget: The most to spend, in US dollars.
        ray: The address of a Ray cluster to run the model on.
        workers: How many copies of it to run there.
        shard: `I/N`, to run one of N parts for `merge`.
        perception: For `genspace`, the local models that measure the images.
        semantic: For `vtl`, a table of scores to correlate with.
        progress: Whether to show progress.

    Returns:
        The run. If it has errors, `complete` is false.

    Example:
        ```python
        def draw(prompt, images):
            return images[0]


        print(provise.run("synth", draw, tasks="counting", limit=2))
        ```
    """
    name, out = display_name(options["name"]), optional_path(options["out"])
    concurrency, budget = options["concurrency"], Budget(options["budget"])
    caller = open_model(model, name, concurrency, budget)
    if caller.spec.provider == "replies" and options["answer"] == "image":
        options["answer"] = "text"
    own = own_protocols(options["protocols"], options["reading"], options["answer"])
    reader = options["judge"] or frozen_judge(own.protocols)
    reader = reading_model(options["answer"], reader, options["extractor"])
    judge = open_judge(reader, concurrency, budget) if reader else None
    planning = options["planner"]
    planner = Planner(open_judge(planning, concurrency, budget)) if planning else None
    agent = open_agent(options["agent"], concurrency, budget) if options["agent"] else None
    with _selected(bench, own, options) as benchmark:
        tool = _tool_of(benchmark, options)
        perceiving = (
            tool.protocols(benchmark, (), judged=bool(judge))
            if tool and options["perception"]
            else ()
        )
        plan = _planned(benchmark, own, options, judge, agent, perceiving)
        if not tool:
            warn_of_doubts(benchmark.samples)
        elif tool.no_scorer and plan.judged_tasks and not judge:
            raise InputError(tool.no_scorer)
        usual = join_replies(caller.model, benchmark)
        repeats = usual if options["repeats"] is None else options["repeats"]
        feedback = tool.feedback if tool else None
        policy = RetryPolicy(options["rounds"], options["vote"], planner, feedback)
        facts = {
            "name": name,
            "agent": agent and agent.record,
            "groups": _group_routes(plan, options),
        }
        job = settled(Job(plan, caller, judge, policy, repeats, facts), out, options["shard"])
        if not (isinstance(model, str) or name or out):
            out = unused_folder(job.record)
        if dry_run:
            return estimate(job, out)
        if tool:
            tool.connect()
        with job.served(options["ray"], options["workers"]) as job:
            return Run(execute(job, out, options["progress"], partial(tool_figures, tool=tool)))


def _selected(
    bench: Data, own: OwnProtocols, options: AskingOptions
) -> AbstractContextManager[Benchmark]:
    tasks, limit, outside = options["tasks"], options["limit"], options["allow_outside"]
    return opened(bench, tasks, limit, outside, own.reader, options["max_views"])


def _tool_of(benchmark: Benchmark, options: RunOptions) -> Tool | None:
    table = optional_path(options["semantic"])
    settings = checked_options(benchmark.tool, perception=options["perception"], semantic=table)
    return open_tool(benchmark.tool, **settings) if benchmark.tool else None


def _planned(
    benchmark: Benchmark,
    own: OwnProtocols,
    options: AskingOptions,
    judge: Caller | None,
    agent: Caller | None,
    perceiving: Sequence[Protocol] = (),
) -> Plan:
    routes, named = route_names(options["routes"]), judge_name(judge.record) if judge else None
    answer, coordinates = options["answer"], options["coordinates"]
    return plan_for(benchmark, answer, coordinates, routes, own, named, perceiving, agent)


def _group_routes(plan: Plan, options: AskingOptions) -> dict[str, list[str]]:
    routes = route_names(options["routes"])
    return {name: list(listed(routes[name])) for name in routes if name not in plan.tasks}


@checked
def export(bench: Data, *, out: FilePath, **options: Unpack[AskingOptions]) -> dict[str, Any]:
    """Write each sample's prompt and input images, to generate elsewhere.

    Args:
        bench: A package's path, a name such as `synth`, a `Dataset` or a list of dicts.
        out: A new folder, for `requests.jsonl` and the images.
        protocols: A folder of your own protocols, or an artifact of the paper's authors.
        reading: With the paper's protocols, whose rules read the drawings: `paper` or `ours`.
        routes: Maps a task or a group to a protocol, or to a list to try in order.
        agent: A language model that interprets the questions, to choose their drawings.
        answer: `image` to have the model draw, or `text` to have it write.
        coordinates: For answers in text, `fractions`, `thousandths` or `pixels`.
        tasks: Only these tasks.
        limit: The most samples to take from each task.
        max_views: The most images to send with each question, evenly spaced.
        allow_outside: Let the benchmark use files outside its own folder.

    Returns:
        How many `requests` were written, and where.

    Example:
        ```python
        provise.export("synth", out="requests", tasks="counting", limit=2)
        ```
    """
    own = own_protocols(options["protocols"], options["reading"], options["answer"])
    agent = open_agent(options["agent"]) if options["agent"] else None
    with _selected(bench, own, options) as benchmark:
        return export_plan(_planned(benchmark, own, options, None, agent), Path(out).expanduser())
