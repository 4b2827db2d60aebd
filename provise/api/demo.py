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
from provise.core.yaml_files import yaml_text
from provise.drawings.checking import Check
from provise.protocols.freezing import frozen_data
from provise.protocols.protocol import load_protocol
from provise.reports.site import check_free, write_report

_PER_TASK = 4


def _write_wall_check(folder: Path) -> None:
    """Synth's paths are through mazes, so a system can tell that one crosses a wall."""
    protocol = load_protocol("trajectory")
    checks = (*(protocol.spec.checks or ()), Check(id="clear", use="crosses_no_wall"))
    data = frozen_data(protocol.changed(checks=checks), "trajectory", ["dfd"])
    write_whole(folder / "trajectory.yaml", yaml_text(data))


@checked
def demo(*, out: FilePath = "runs/demo", progress: bool = True) -> dict[str, Run]:
    """Run `synth` with each of the controls, which are not models, and report on them.

    The report also shows the noisy control as a system with rounds, and in text.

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
    with TemporaryDirectory(prefix="provise-demo-") as temporary:
        package, checks = Path(temporary, "synth"), Path(temporary, "protocols")
        write_package(package, per_task=_PER_TASK, seed=0)
        ask = partial(run, package, progress=progress)
        runs = {name: ask(f"control:{name}", out=home / name) for name in CONTROLS}
        _write_wall_check(checks)
        # These are in the report, for its systems and its comparison of showing with telling.
        further = [
            ask("control:noisy", rounds=3, protocols=checks, out=home / "noisy-system"),
            ask("control:noisy,seed=1", answer="text", out=home / "noisy-text"),
        ]
    write_report([each.path for each in (*runs.values(), *further)], home / "report")
    return runs
