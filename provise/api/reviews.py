"""Letting people check the parser, or answer the questions themselves."""

import getpass
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, listed, name_or_path, optional_path
from provise.benchmarks.sources import open_benchmark
from provise.core.errors import InputError
from provise.engine.run import Run
from provise.reviews import audit as auditing
from provise.reviews.answering import answering
from provise.reviews.server import serve
from provise.reviews.session import USUAL_SAMPLE, Session, reviewing


def _print_address(page: dict[str, Any]) -> None:
    print(f"Open {page['url']}", flush=True)


def review(
    *runs: Place,
    sample: int | None = None,
    as_: str | None = None,
    pick: str | Sequence[str] = (),
    answer: bool = False,
    out: Place | None = None,
    tasks: str | Sequence[str] = (),
    limit: int | None = None,
    allow_outside: bool = False,
    port: int = 0,
    ready: Callable[[dict[str, Any]], object] = _print_address,
) -> Run | dict[str, Any]:
    """Serve the page on which `as_` labels a random `sample` of each run, until they finish.

    It returns how many are `labelled`, of what `total`. With `answer`, name one benchmark instead:
    the person answers its questions, and their `Run` is returned. `ready` is called with the
    page's `url` once it can be opened.
    """
    reviewer = (getpass.getuser() if as_ is None else as_).strip()
    if not (reviewer and reviewer.isprintable()):
        raise InputError("--as needs a name, in printable characters.")

    def show(session: Session, paths: Sequence[Path]) -> None:
        about = {**session.progress, "runs": list(map(str, paths))}
        serve(session, port, lambda url: ready({"url": url, **about}))

    if answer:
        if len(runs) != 1 or pick or sample is not None:
            raise InputError("--answer takes one benchmark. Choose from it by --task and --limit.")
        with (
            open_benchmark(name_or_path(runs[0]), listed(tasks), limit, allow_outside) as benchmark,
            answering(benchmark, reviewer, optional_path(out)) as (session, folder),
        ):
            show(session, [folder])
        return Run(folder)
    if out or tasks or limit is not None or allow_outside:
        raise InputError("--out, --task, --limit and --allow-outside are for --answer.")
    if not runs:
        raise InputError("name at least one finished run.")
    if sample is not None and (pick or sample < 1):
        raise InputError("--sample must be at least 1, and does not go with --pick.")
    paths = [Path(run).expanduser() for run in runs]
    with reviewing(paths, reviewer, sample or USUAL_SAMPLE, listed(pick)) as session:
        show(session, paths)
    return session.progress


def audit(run: Place, *, labels: Place | Sequence[Place] = ()) -> dict[str, Any]:
    """The parser's `agreement` with people on `n` drawings, and the run's `corrected_overall`.

    The labels are those that `review` saved in the run, unless `labels` names files of them.
    """
    places = labels if isinstance(labels, Sequence) and not isinstance(labels, str) else [labels]
    files = {(path := Path(place).expanduser()).resolve(): path for place in places}
    return auditing.audit(Path(run).expanduser(), list(files.values()))
