"""Making, tuning and freezing protocols."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from provise.api.arguments import (
    Data,
    FilePath,
    Names,
    checked,
    listed,
    name_or_path,
    optional_path,
)
from provise.api.opening import opened
from provise.builder import build as building
from provise.builder import freeze as freezing
from provise.builder.settings import BuildSettings
from provise.builder.task_file import is_task_file, read_task_file
from provise.builder.tuning import tune as tuning
from provise.builder.validation.validator import SAMPLES
from provise.core.samples import Benchmark
from provise.engine.calls.budget import Budget
from provise.engine.calls.open_models import open_caller, open_judge
from provise.protocols.own import OwnProtocols
from provise.protocols.protocol import load_protocol


def _settings(
    agent: str | None,
    smoke_model: str | None,
    judge: str | None,
    samples: int | None,
    hints: Names = (),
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
    bench: Data, tasks: Names, allow_outside: bool
) -> Iterator[tuple[Benchmark, str | None]]:
    """A benchmark, or a task file with its description."""
    if isinstance(bench, str | PathLike) and is_task_file(path := Path(bench).expanduser()):
        yield read_task_file(path)
    else:
        with opened(bench, tasks, None, allow_outside) as benchmark:
            yield benchmark, None


@checked
def build(
    bench: Data,
    *,
    out: FilePath,
    agent: str | None = None,
    smoke_model: str | None = None,
    judge: str | None = None,
    protocols: FilePath | None = None,
    tasks: Names = (),
    hints: Names = (),
    samples: int | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Validate and freeze a protocol for each task of a benchmark.

    Args:
        bench: A benchmark, in any form that `run` takes, or a task file.
        out: The folder for the frozen protocols and `build.json`.
        agent: A VLM that designs protocols. With none, the library's are searched.
        smoke_model: A generator to test the protocol on.
        judge: The VLM that reads the drawings, for protocols that need one.
        protocols: A folder of your own protocols, to choose from too.
        tasks: Only these tasks.
        hints: Fields of the records' `metadata` that the agent may see and use as hints.
        samples: How many questions to test the protocol on.
        allow_outside: Let the benchmark use files outside its own folder.
        progress: Whether to show progress.

    Returns:
        `build.json`. If a task got no protocol, `complete` is false.

    Example:
        ```python
        provise.build("synth,per_task=4", tasks="grounding", out="built")["complete"]
        ```
    """
    settings = _settings(agent, smoke_model, judge, samples, hints)
    folder = Path(out).expanduser()
    own = OwnProtocols.load(optional_path(protocols)).protocols
    with _tasks(bench, tasks, allow_outside) as (benchmark, description):
        record = building.build(benchmark, description, own, settings, folder, progress)
    return record.model_dump(mode="json") | {"out": str(folder)}


@checked
def freeze(
    file: FilePath,
    *,
    bench: Data | None = None,
    agent: str | None = None,
    smoke_model: str | None = None,
    judge: str | None = None,
    tasks: Names = (),
    samples: int | None = None,
    allow_outside: bool = False,
) -> dict[str, Any]:
    """Validate a protocol that was written or edited by hand, and freeze it in place.

    Args:
        file: The protocol. If it fails, it is left as it was.
        bench: The benchmark to test on. By default, `synth`.
        agent: A VLM that follows the prompt, to test it.
        smoke_model: A generator to test the protocol on.
        judge: The VLM that reads its drawings, if it needs one. It stands in for `agent`.
        tasks: Only these tasks.
        samples: How many questions to test the protocol on.
        allow_outside: Let the benchmark use files outside its own folder.

    Returns:
        Whether it `passed`, and its certificate.

    Example:
        ```python
        provise.freeze("my_counting.yaml", bench="cups")["passed"]
        ```
    """
    settings = _settings(agent, smoke_model, judge, samples)
    given = nullcontext((None, None)) if bench is None else _tasks(bench, tasks, allow_outside)
    with given as (benchmark, _):
        return freezing.freeze(Path(file).expanduser(), benchmark, settings)


@checked
def tune(
    protocol: FilePath,
    *,
    bench: Data,
    model: Names,
    agent: str,
    out: FilePath,
    judge: str | None = None,
    tasks: Names = (),
    samples: int | None = None,
    rounds: int | None = None,
    budget: float | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Have an agent reword a prompt until generators draw it readably, and freeze the result.

    Args:
        protocol: A library protocol's name, or a protocol's file.
        bench: The benchmark whose questions are asked. Its answers are never looked at.
        model: The generator, or several. The one with the fewest readable drawings decides.
        agent: The VLM that rewords the prompt.
        out: The folder for the frozen protocol and `tune.json`.
        judge: The VLM that reads the drawings, for protocols that need one.
        tasks: Only these tasks. By default, those that the protocol is meant for, or else fits.
        samples: How many questions to tune on, 8 by default. As many more are held out.
        rounds: The most prompts to try, 4 by default.
        budget: The most to spend, in US dollars.
        allow_outside: Let the benchmark use files outside its own folder.
        progress: Whether to show progress.

    Returns:
        `tune.json`. `readable_before` and `readable_after` are on the held-out questions.

    Example:
        ```python
        model, agent = "openai:gpt-image-2.6-flare", "anthropic:claude-sonnet-5-6"
        provise.tune("counting", bench="synth", model=model, agent=agent, out="tuned", budget=10)
        ```
    """
    loaded = load_protocol(name_or_path(protocol))
    folder, limit = Path(out).expanduser(), Budget(budget)
    settings = tuning.TuneSettings(
        generators=[open_caller(spec, budget=limit) for spec in listed(model)],
        agent=open_judge(agent, budget=limit),
        judge=open_judge(judge, budget=limit) if judge else None,
        budget=limit,
        samples=tuning.SAMPLES if samples is None else samples,
        rounds=tuning.ROUNDS if rounds is None else rounds,
        progress=progress,
    )
    with opened(bench, tasks, None, allow_outside) as benchmark:
        record = tuning.tune(loaded, benchmark, settings, folder)
    return record.model_dump(mode="json") | {"out": str(folder)}
