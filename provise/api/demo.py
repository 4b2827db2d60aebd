"""The demo: controls on the built-in benchmark, and their report."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from provise.api.arguments import FilePath, checked
from provise.api.finished import Run
from provise.api.runs import run
from provise.baselines.controls import CONTROLS
from provise.benchmarks.synth import write_package
from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.core.paths import library_folder
from provise.core.yaml_files import read_yaml, yaml_text
from provise.reports.site import check_free, write_report

_PER_TASK = 8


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
        progress: Whether to show progress.

    Returns:
        The single attempt of each control, by its name.

    Example:
        ```python
        provise.demo()["oracle"].overall
        ```
    """
    home = Path(out).expanduser()
    if home.is_file() or (
        any(home.glob("[!.]*")) and not (home / next(iter(CONTROLS)) / "run.json").is_file()
    ):
        raise InputError(f"{home} holds other files. Give --out a new or empty folder.")
    check_free(home / "report")
    with TemporaryDirectory(prefix="provise-demo-") as folder:
        write_package(synth := Path(folder, "synth"), per_task=_PER_TASK, seed=0)
        on_synth = partial(run, synth, progress=progress)
        runs = {name: on_synth(f"control:{name}", out=home / name) for name in CONTROLS}
        # These are in the report, for its systems and its comparison of showing with telling.
        checks = _with_wall_check(Path(folder, "protocols"))
        further = [
            on_synth(
                "control:noisy", rounds=2, vote=3, protocols=checks, out=home / "noisy-system"
            ),
            on_synth("control:noisy,seed=1", answer="text", out=home / "noisy-text"),
        ]
    write_report([each.path for each in (*runs.values(), *further)], home / "report")
    return runs
