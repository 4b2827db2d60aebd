"""The demo: controls on the built-in benchmark, and their report."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from provise.api.arguments import FilePath, checked
from provise.api.finished import Run
from provise.api.runs import run
from provise.baselines.controls import CONTROLS
from provise.benchmarks.sources import open_benchmark
from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.core.paths import library_folder
from provise.core.yaml_files import read_yaml, yaml_text
from provise.engine.calls.open_models import open_caller
from provise.engine.plan import make_plan
from provise.engine.run.execution import describe, execute
from provise.reports.site import check_free, write_report

_BENCHMARK = "synth,per_task=8"


def _with_wall_check(folder: Path) -> Path:
    """Synth's paths are through mazes, so a system can tell that one crosses a wall."""
    protocol = read_yaml(library_folder("protocols") / "trajectory.yaml")
    protocol["checks"].append({"id": "clear", "use": "crosses_no_wall"})
    write_whole(folder / "trajectory.yaml", yaml_text(protocol))
    return folder


@checked
def demo(*, out: FilePath = "runs/demo", progress: bool = True) -> dict[str, Run]:
    """Run `synth` with each of the controls, which are not models, and report on them.

    The report also shows the noisy control as a system with rounds and a vote, and in text.

    Args:
        out: The folder for the runs, and for `report/index.html`.
        progress: Whether to show progress bars.

    Returns:
        The single attempt of each control, by its name.

    Example:
        ```python
        provise.demo()["oracle"].overall
        ```
    """
    runs, home = {}, Path(out).expanduser()
    if home.is_file() or (
        any(home.glob("[!.]*")) and not (home / next(iter(CONTROLS)) / "run.json").is_file()
    ):
        raise InputError(f"{home} holds other files. Give --out a new or empty folder.")
    check_free(home / "report")
    with open_benchmark(_BENCHMARK) as benchmark:
        plan = make_plan(benchmark)
        for name in CONTROLS:
            caller = open_caller(f"control:{name}")
            record = describe(plan, caller, None, 1)
            runs[name] = Run(execute(plan, record, caller, None, home / name, progress))
    # These are in the report, for its systems and its comparison of showing with telling.
    noisy = partial(run, _BENCHMARK, progress=progress)
    with TemporaryDirectory(prefix="provise-demo-") as folder:
        checks = _with_wall_check(Path(folder))
        further = [
            noisy("control:noisy", rounds=2, vote=3, protocols=checks, out=home / "noisy-system"),
            noisy("control:noisy,seed=1", answer="text", out=home / "noisy-text"),
        ]
    write_report([each.path for each in (*runs.values(), *further)], home / "report")
    return runs
