"""A progress bar on stderr."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn


@contextmanager
def progress_bar(title: str, total: int | None, shown: bool) -> Iterator[Callable[[bool], None]]:
    """Yields the function to call as each item ends, with whether it failed."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[errors]}", style="red"),
    )
    errors = 0
    with Progress(*columns, console=Console(stderr=True), disable=not shown) as bar:
        task = bar.add_task(title, total=total, errors="")

        def advance(failed: bool) -> None:
            nonlocal errors
            errors += failed
            bar.update(task, advance=1, errors=f"{errors} failed" if errors else "")

        yield advance
