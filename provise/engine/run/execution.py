"""A whole run: from a plan and a model to a finished run folder."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Timer
from typing import Any

from provise.core.errors import IncompleteError
from provise.core.progress import progress_bar
from provise.core.samples import Benchmark
from provise.engine.calls.judge import EXAMPLE_VERDICT_REQUEST
from provise.engine.run.folder_choice import folder_for
from provise.engine.run.job import Job
from provise.engine.run.pipeline import Pipeline
from provise.engine.run.system_summary import whole_summary
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder

log = logging.getLogger(__name__)
# Gives further keys for the summary, from the finished results.
ExtraFigures = Callable[[RunFolder], dict[str, Any]]
# A run keeps these when it is resumed or rescored, though they are not given again.
KEPT_FACTS = ("name", "agent", "groups")


def execute(
    job: Job, out: Path | None, progress: bool, extra_figures: ExtraFigures = lambda folder: {}
) -> Path:
    """Run a job, in `out` or else a folder that is named after it."""
    plan, record, caller = job.plan, job.record, job.caller
    job.introduce_samples()
    if first := next(iter(plan.items.values()), None):  # A shard may be empty.
        caller.connect(first.request(0))
    for helper in filter(None, (job.judge if record.judge else None, job.policy.planning)):
        helper.connect(EXAMPLE_VERDICT_REQUEST)
    folder = folder_for(job, out)
    if folder.holds_a_run():
        begun = folder.record()
        kept = {key: getattr(record, key) or getattr(begun, key) for key in KEPT_FACTS}
        record = record.model_copy(update=kept)
    with folder.claim(record), _resumable(folder), _loading_scipy_meanwhile():
        folder.write_inputs(plan.benchmark.samples, plan.protocol_files)
        caller.budget.resume(folder.charges(), folder.note_charge)
        with progress_bar(record.model.spec, record.samples * record.repeats, progress) as advance:
            lines = Pipeline(job, folder).run(advance)
        summary = conclude(folder, record, plan.benchmark, lines, extra_figures)
    if summary["refused"] and summary["refused"] + summary["error"] == summary["results"]:
        log.warning(
            "Every reply was refused, so this score says nothing of what the model can do. "
            "results.jsonl has the reasons. To ask again, run the command with a new --out."
        )
    return folder.path


def conclude(
    folder: RunFolder,
    record: RunRecord,
    benchmark: Benchmark,
    lines: Iterable[bytes],
    extra_figures: ExtraFigures,
) -> dict[str, Any]:
    """Write the results and their summary, in which no extra figure replaces one of ours."""
    folder.write_results(record, lines)
    summary = whole_summary(record, benchmark, folder)
    summary |= {key: value for key, value in extra_figures(folder).items() if key not in summary}
    folder.write_summary(summary)
    return summary


@contextmanager
def _resumable(folder: RunFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise IncompleteError(
            f"{folder.path} cannot be written ({error.strerror or error}). Fix it and run the "
            "same command to resume: the replies so far are kept."
        ) from None


@contextmanager
def _loading_scipy_meanwhile() -> Iterator[None]:
    """The summary needs it. A second in, the first requests are out and there is time to spare."""
    timer = Timer(1, lambda: [import_module(f"scipy.{x}") for x in ("sparse.linalg", "special")])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
