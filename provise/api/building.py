"""Making and freezing protocols."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, listed, name_or_path, optional_path
from provise.benchmarks.sources import open_benchmark
from provise.builder import build as building
from provise.builder import freeze as freezing
from provise.builder.checks.validation import SAMPLES
from provise.builder.settings import BuildSettings
from provise.builder.task_file import is_task_file, read_task_file
from provise.core.samples import Benchmark
from provise.engine.models import open_caller, open_judge
from provise.protocols.own import OwnProtocols


def _settings(
    agent: str | None,
    smoke_model: str | None,
    judge: str | None,
    samples: int | None,
    hints: str | Sequence[str] = (),
) -> BuildSettings:
    return BuildSettings(
        agent=open_judge(agent) if agent else None,
        generator=open_caller(smoke_model) if smoke_model else None,
        judge=open_judge(judge) if judge else None,
        samples=SAMPLES if samples is None else samples,
        hints=listed(hints),
    )


@contextmanager
def _tasks(
    bench: Place, tasks: str | Sequence[str], allow_outside: bool
) -> Iterator[tuple[Benchmark, str | None]]:
    """A benchmark, or a task file with its description."""
    if is_task_file(path := Path(bench).expanduser()):
        yield read_task_file(path)
    else:
        with open_benchmark(name_or_path(bench), listed(tasks), None, allow_outside) as benchmark:
            yield benchmark, None


def build(
    bench: Place,
    *,
    out: Place,
    agent: str | None = None,
    smoke_model: str | None = None,
    judge: str | None = None,
    protocols: Place | None = None,
    tasks: str | Sequence[str] = (),
    hints: str | Sequence[str] = (),
    samples: int | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Validate and freeze a protocol for each task of a benchmark, or for a task file.

    `hints` names fields of the records' `metadata` that the agent may see and use as hints.
    Returns `build.json`. A build that leaves a task without one has `complete` false.
    """
    settings = _settings(agent, smoke_model, judge, samples, hints)
    folder = Path(out).expanduser()
    own = OwnProtocols.load(optional_path(protocols)).protocols
    with _tasks(bench, tasks, allow_outside) as (benchmark, description):
        record = building.build(benchmark, description, own, settings, folder, progress)
    return record.model_dump(mode="json") | {"out": str(folder)}


def freeze(
    file: Place,
    *,
    bench: Place | None = None,
    agent: str | None = None,
    smoke_model: str | None = None,
    judge: str | None = None,
    tasks: str | Sequence[str] = (),
    samples: int | None = None,
    allow_outside: bool = False,
) -> dict[str, Any]:
    """Validate a protocol that was written or edited by hand, and freeze it in place.

    `agent`, or else `judge`, follows the prompt to test it. A protocol that fails is left as it
    was, and `passed` is false.
    """
    settings = _settings(agent, smoke_model, judge, samples)
    with _tasks(bench, tasks, allow_outside) if bench else nullcontext((None, None)) as opened:
        return freezing.freeze(Path(file).expanduser(), opened[0], settings)
