"""Run a tool over supplied images, and add its figures to any run that it scores."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.samples import Sample
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import judge_name
from provise.engine.plan import Plan, make_plan
from provise.engine.run.execution import execute
from provise.engine.run.job import Job
from provise.protocols.protocol import Protocol
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.verification.figures import Row
from provise.verification.supplied import SuppliedImages, supplier
from provise.verification.tool import Tool, open_tool

log = logging.getLogger(__name__)


def score_images(
    tool: Tool,
    supplied: SuppliedImages,
    protocols: Sequence[Protocol],
    paths: Sequence[Path],
    judge: Caller | None,
    *,
    out: Path | None = None,
    limit: int | None = None,
    name: str | None = None,
    progress: bool,
) -> Path:
    """One protocol serves every task. Of several, each names its own."""
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1. Leave it out to check everything.")
    tasks = supplied.benchmark.by_task()
    samples = tuple(sample for part in tasks.values() for sample in part[:limit])
    benchmark = supplied.benchmark.model_copy(update={"samples": samples})
    own = [protocols[0].changed(tasks=tuple(tasks))] if len(protocols) == 1 else protocols
    try:
        plan = make_plan(benchmark, own=own, judge=judge_name(judge.record) if judge else None)
    except InputError as error:  # The router goes on to name options that only `run` has.
        raise type(error)(str(error).splitlines()[0]) from None
    if plan.judged_tasks and not judge:
        raise InputError("a VLM reads these images. Name one with --judge SPEC.")
    reason = "chosen by the options of `provise verify`"
    plan = replace(
        plan, tasks={n: t.model_copy(update={"reason": reason}) for n, t in plan.tasks.items()}
    )
    warn_if_unscorable(plan)
    tool.connect()
    caller = supplier(supplied, paths, judge.budget if judge else Budget())
    job = Job(plan, caller, judge, facts={"name": name})
    return execute(job, out, progress, partial(tool_figures, tool=tool))


def warn_if_unscorable(plan: Plan) -> None:
    lacks: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for item in plan.items.values() if plan.benchmark.tool else ():
        if reason := item.unscorable:
            lacks[reason][item.sample.question.task] += 1
    for reason, tasks in lacks.items():
        log.warning("%d images of %s stay unscored: %s.", tasks.total(), ", ".join(tasks), reason)


def tool_figures(folder: RunFolder, tool: Tool | None = None) -> dict[str, Any]:
    """Write `scores.jsonl`, and give the summary's further keys; none, for a run of no tool."""
    record = folder.record()
    if record.tool is None:
        return {}
    tool = tool or open_tool(record.tool)

    def row(sample: Sample, result: Result) -> Row:
        ours = {
            "id": result.id,
            "repeat": result.repeat,
            "image": sample.metadata.get("image", result.id),
            "generator": sample.metadata.get("generator", record.model.spec),
            "task": result.task,
            "repeat_of": sample.metadata.get("repeat_of", result.id),
            "prompt": result.prompt,
            "outcome": result.outcome,
        }
        its = {k: v for k, v in tool.columns(sample, result).items() if k not in ours}
        return ours | its | {"reason": result.reason, "reply": result.reply}

    asked = (sample for sample in folder.samples() for _ in range(record.repeats))
    rows = [row(*pair) for pair in zip(asked, folder.results(), strict=True)]
    folder.write_scores(rows)
    about = f"{tool.about} {tool.credit}".strip()
    return {"tool": record.tool, "about": about, **tool.summarise(rows, folder)}
