"""The command line's verbs, as functions. Bad input raises `InputError`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from provise.benchmarks.sources import open_benchmark
from provise.core.errors import InputError, ProviseError, unknown
from provise.engine.catalogue import CATALOGUE
from provise.engine.controls import CONTROLS
from provise.engine.explain import explain
from provise.engine.plan import make_plan
from provise.engine.run import Run, execute, open_caller
from provise.protocols.protocol import load_protocol

__all__ = ["InputError", "ProviseError", "Run", "demo", "list_", "parse", "run"]

Place = str | PathLike[str]
_DEMO_BENCHMARK = "synth,per_task=8"


def _path(place: Place | None) -> Path | None:
    return None if place is None else Path(place).expanduser()


def _name_or_path(place: Place) -> str | Path:
    return place if isinstance(place, str) else Path(place)


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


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
    with open_benchmark(_name_or_path(bench), _listed(tasks), limit, allow_outside) as benchmark:
        plan = make_plan(benchmark, routes, _path(protocols))
        return execute(plan, caller, _path(out), repeats, concurrency, progress)


def demo(*, out: Place = "runs/demo", progress: bool = True) -> dict[str, Run]:
    """Run `synth` with each of the controls, which are not models."""
    folder = Path(out).expanduser()
    with open_benchmark(_DEMO_BENCHMARK) as benchmark:
        plan = make_plan(benchmark)
        return {
            name: execute(plan, open_caller(f"control:{name}"), folder / name, progress=progress)
            for name in CONTROLS
        }


def parse(
    protocol: Place,
    source: Place,
    drawn: Place,
    *,
    question: str = "",
    choices: Sequence[str] = (),
    hints: Mapping[str, Any] | None = None,
    out: Place | None = None,
) -> dict[str, Any]:
    """Read one drawing. With `out`, write a picture of each step there."""
    loaded = load_protocol(_name_or_path(protocol))
    return explain(loaded, Path(source), Path(drawn), question, choices, hints or {}, _path(out))


def list_(what: str) -> list[dict[str, Any]]:
    """The installed protocols, components, painters, metrics, benchmarks or models."""
    if what not in CATALOGUE:
        raise unknown("list", what, CATALOGUE)
    return CATALOGUE[what]()
