"""A whole run: from a plan and a model to a finished run folder."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from provise.baselines.controls import Control
from provise.core.errors import IncompleteError, InputError
from provise.core.progress import progress_bar
from provise.core.samples import Benchmark
from provise.core.version import __version__
from provise.engine.calls.caller import Caller
from provise.engine.calls.judge import EXAMPLE_VERDICT_REQUEST
from provise.engine.plan import Plan
from provise.engine.rounds.retry_policy import SINGLE_ATTEMPT, RetryPolicy
from provise.engine.run.folder_choice import folder_for
from provise.engine.run.pipeline import Pipeline
from provise.engine.run.reply_join import join
from provise.engine.run.system_summary import whole_summary
from provise.models.folder import FolderModel
from provise.models.reply_files import RepliesModel
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder

log = logging.getLogger(__name__)
# Gives further keys for the summary, from the finished results.
ExtraFigures = Callable[[RunFolder], dict[str, Any]]


def join_replies(caller: Caller, benchmark: Benchmark) -> int:
    """Join a file of replies to the samples, if the model is one. Returns its repeats."""
    if not isinstance(model := caller.model, RepliesModel):
        return 1
    model.joined = join(model.file, list(model.rows.values()), benchmark)
    return model.repeats


def describe(plan: Plan, caller: Caller, judge: Caller | None, repeats: int) -> RunRecord:
    if repeats < 1:
        raise InputError("--repeats must be at least 1.")
    caller.require(plan.answer)
    if isinstance(caller.model, Control):
        caller.model.learn_targets(plan.items)
    if isinstance(caller.model, FolderModel):
        caller.model.learn_ids([*plan.benchmark.all_ids, *plan.items])
    if (judged := plan.judged_tasks) and judge is None:
        raise InputError(
            f"a VLM reads the drawings of {' and '.join(judged)}. Name one with --judge SPEC; or "
            "use --route TASK=PROTOCOL for one that needs none (see `provise list protocols`), "
            "or --task for the other tasks."
        )
    return RunRecord(
        provise_version=__version__,
        benchmark=plan.benchmark.name,
        data_digest=plan.benchmark.digest(),
        samples=len(plan.items),
        repeats=repeats,
        model=caller.record,
        answer=plan.answer,
        judge=judge.record if judge and judged else None,
        tasks=plan.tasks,
        places=plan.places,
        left_out=plan.left_out,
        shard=plan.shard,
        official=plan.benchmark.official,
        origin=plan.benchmark.origin,
        tool=plan.benchmark.tool,
    )


def execute(
    plan: Plan,
    record: RunRecord,
    caller: Caller,
    judge: Caller | None,
    out: Path | None,
    progress: bool,
    extra_figures: ExtraFigures = lambda folder: {},
    system: RetryPolicy = SINGLE_ATTEMPT,
) -> Path:
    """Run a plan, in `out` or else a folder that is named after it."""
    judge = judge if record.judge else None
    if first := next(iter(plan.items.values()), None):  # A shard may be empty.
        caller.connect(first.request(0))
    if judge:
        judge.connect(EXAMPLE_VERDICT_REQUEST)
    if system.planning:
        system.planning.connect(EXAMPLE_VERDICT_REQUEST)
    folder = folder_for(plan, record, caller, out)
    if (
        folder.path / "run.json"
    ).is_file():  # A resumed run keeps these, though they are not given.
        begun = folder.record()
        kept = {
            key: getattr(record, key) or getattr(begun, key) for key in ("name", "agent", "groups")
        }
        record = record.model_copy(update=kept)
    with folder.claim(record), _resumable(folder):
        folder.write_inputs(plan.benchmark.samples, plan.protocol_files)
        caller.budget.resume(folder.charges(), folder.note_charge)
        with progress_bar(record.model.spec, record.samples * record.repeats, progress) as advance:
            lines = Pipeline(plan, record, folder, caller, judge, system).run(advance)
        folder.write_results(record, lines)
        summary = whole_summary(record, plan.benchmark, folder)
        extra = {k: v for k, v in extra_figures(folder).items() if k not in summary}
        folder.write_summary(summary | extra)
    if summary["refused"] and summary["refused"] + summary["error"] == summary["results"]:
        log.warning(
            "Every reply was refused, so this score says nothing of what the model can do. "
            "results.jsonl has the reasons. To ask again, run the command with a new --out."
        )
    return folder.path


@contextmanager
def _resumable(folder: RunFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise IncompleteError(
            f"{folder.path} cannot be written ({error.strerror or error}). Mend that, and run the "
            "same command to resume: the replies so far are kept."
        ) from None
