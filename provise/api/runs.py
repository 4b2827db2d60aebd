"""Evaluating a model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from provise.api.arguments import Place, listed, name_or_path, optional_path
from provise.benchmarks.sources import open_benchmark
from provise.engine.controls import CONTROLS
from provise.engine.plan import make_plan
from provise.engine.run import Run, execute, open_caller

_DEMO_BENCHMARK = "synth,per_task=8"


def run(
    bench: Place,
    model: str,
    *,
    out: Place | None = None,
    protocols: Place | None = None,
    routes: Mapping[str, str] | None = None,
    tasks: str | Sequence[str] = (),
    limit: int | None = None,
    repeats: int = 1,
    concurrency: int | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> Run:
    """Evaluate `model` on `bench`, a package's path or `synth`.

    A run with errors returns like any other, with `complete` false.
    """
    caller = open_caller(model)
    with open_benchmark(name_or_path(bench), listed(tasks), limit, allow_outside) as benchmark:
        plan = make_plan(benchmark, routes, optional_path(protocols))
        return execute(plan, caller, optional_path(out), repeats, concurrency, progress)


def demo(*, out: Place = "runs/demo", progress: bool = True) -> dict[str, Run]:
    """Run `synth` with each of the controls, which are not models."""
    folder = Path(out).expanduser()
    with open_benchmark(_DEMO_BENCHMARK) as benchmark:
        plan = make_plan(benchmark)
        return {
            name: execute(plan, open_caller(f"control:{name}"), folder / name, progress=progress)
            for name in CONTROLS
        }
