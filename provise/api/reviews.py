"""Letting people check the parser, or answer the questions themselves."""

import getpass
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import (
    FilePath,
    FilePaths,
    Names,
    checked,
    flattened,
    listed,
    name_or_path,
    optional_path,
)
from provise.api.finished import Run
from provise.benchmarks.sources import open_benchmark
from provise.core.errors import InputError
from provise.reviews.answering import answering
from provise.reviews.kept_audit import audit_and_keep
from provise.reviews.server import serve
from provise.reviews.session import USUAL_SAMPLE, Session, reviewing


def _print_address(page: dict[str, Any]) -> None:
    print(f"Open {page['url']}", flush=True)


@checked
def review(
    *runs: FilePath,
    sample: int | None = None,
    as_: str | None = None,
    pick: Names = (),
    answer: bool = False,
    out: FilePath | None = None,
    tasks: Names = (),
    limit: int | None = None,
    allow_outside: bool = False,
    port: int = 0,
    ready: Callable[[dict[str, Any]], object] = _print_address,
) -> Run | dict[str, Any]:
    """Serve the page on which a person labels drawings, until they finish.

    Args:
        *runs: Finished runs; or with `answer`, one benchmark.
        sample: How many drawings of each run, drawn at random. 50 by default.
        as_: The reviewer's name. By default, that of the user.
        pick: The ids of samples to correct, in place of a random sample.
        answer: Have the person answer the benchmark's questions, for a human baseline.
        out: With `answer`, the run's folder.
        tasks: Only these tasks.
        limit: The most samples to take from each task.
        allow_outside: Let the benchmark use files outside its own folder.
        port: The local port. By default, any free one.
        ready: Called with the page's `url`, in a dict, once it can be opened.

    Returns:
        How many are `labelled`, of what `total`; or with `answer`, the person's `Run`.

    Example:
        ```python
        provise.review(run, as_="first")
        ```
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


@checked
def audit(run: FilePath, *, labels: FilePaths = ()) -> dict[str, Any]:
    """Compare the parser with people's labels, and estimate a corrected score.

    Args:
        run: A finished run.
        labels: Files of labels. By default, those that `review` saved in the run.

    Returns:
        The parser's `agreement` on `n` drawings and the run's `corrected_overall`, with intervals.

    Example:
        ```python
        provise.audit(run, labels="labels.csv")["corrected_overall"]
        ```
    """
    places = flattened([labels]) if labels else []
    files = {(path := Path(place).expanduser()).resolve(): path for place in places}
    return audit_and_keep(Path(run).expanduser(), list(files.values()))
