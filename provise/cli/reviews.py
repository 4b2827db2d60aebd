"""The commands by which people check the parser."""

import sys
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from shlex import quote
from threading import Thread
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, print_table, printable, say, show_samples, warn
from provise.cli.runs import finish
from provise.core.errors import IncompleteError

Figures = Mapping[str, Any]


def review(
    context: Context,
    runs: Annotated[
        list[str], Argument(metavar="RUN...", help="Finished runs; with --answer, one benchmark.")
    ],
    sample: Annotated[
        int | None, Option(metavar="N", help="Random drawings to label in each run; 50 by default.")
    ] = None,
    as_: Annotated[
        str | None,
        Option("--as", metavar="NAME", help="Your name, or model:NAME. By default, your login."),
    ] = None,
    pick: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Label this sample instead of random ones; may be repeated."),
    ] = None,
    answer: Annotated[
        bool, Option("--answer", help="Answer a benchmark's questions, as a human baseline.")
    ] = False,
    out: shared.RunOut = None,
    tasks: shared.Tasks = None,
    limit: shared.Limit = None,
    allow_outside: shared.AllowOutside = False,
    port: Annotated[int, Option(metavar="N", help="The local port; by default any free one.")] = 0,
    as_json: shared.Json = False,
) -> None:
    """Label drawings in your browser, to check the parser."""

    def ready(page: dict[str, Any]) -> None:
        if as_json:
            print_json(page)
        else:
            print(f"Open {page['url']}\n{_progress(page)} To stop, click Finish or press Ctrl-C.")
            if sys.stdout.isatty():
                Thread(target=webbrowser.open, args=[page["url"]], daemon=True).start()
        sys.stdout.flush()

    ended = provise.review(*runs, **shared.arguments(context, "runs"), ready=ready)
    if isinstance(ended, provise.Run):
        if not ended.complete:
            left = f"{ended.summary['error']} of {ended.summary['results']}"
            print(f"{left} have no answer. Run the command again to continue.", file=sys.stderr)
            raise Exit(IncompleteError.exit_status)
        if not as_json:
            finish(ended, as_json)
    elif not as_json:
        print(_progress(ended))
        for run in runs if ended["labelled"] else ():
            print(printable(f"To compare them with the parser: provise audit {quote(run)}"))


def _progress(page: Figures) -> str:
    return printable(f"Done by {page['reviewer']}: {page['labelled']} of {page['total']}.")


def audit(
    run: Annotated[Path, Argument(metavar="RUN", help="A finished run.")],
    labels: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Use these labels, not the run's own; may be repeated."),
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Compare the parser with your labels, and correct the score."""
    found = provise.audit(run, labels=labels or ())
    (print_json if as_json else _show)(found)
    warn(found["warnings"])


def _show(found: Figures) -> None:
    from provise.reports.formats import number, span
    from provise.reviews.audit import DIFFERENCES

    def cells(figures: Figures, key: str) -> tuple[str, str]:
        return number(figures[key]), span(figures[f"{key}_interval"])

    def share(figures: Figures) -> str:
        return "{}% ({}) of {}".format(*cells(figures, "agreement"), figures["n"])

    say(f"\n{found['model']}{' (a control, not a model)' * found['control']}", "bold")
    rows = [["task", "labelled", "agreement", "95% interval", "score", "corrected", "95% interval"]]
    tasks = [(name, task, "score") for name, task in found["tasks"].items()]
    for name, own, key in [*tasks, ("overall", found, "overall")]:
        figures = (*cells(own, "agreement"), number(own[key]), *cells(own, f"corrected_{key}"))
        rows.append([name, str(own["n"]), *figures])
    print_table(rows, totals=[len(rows) - 1])
    if found["model_labelled"]:
        say(f"Model-labelled: {found['model_labelled']} of the {found['n']}.", "bold")
    if found["not_blind"]:
        say(f"Not blind: {found['not_blind']} of the {found['n']}.")
    for kind, count in found["kinds"].items():
        if count:
            say(f"{count} {kind}: {DIFFERENCES[kind]}.")
    for name, reviewer in found["reviewers"].items():
        say(f"{name} agrees with the parser on {share(reviewer)}.")
    for pair in found["between_reviewers"]:
        say(f"{' and '.join(pair['reviewers'])} agree with each other on {share(pair)}.")
    _list("Disagreements", found["disagreements"])
    _list("Picked by hand (not counted above)", found["picked"])
    say(f"To see the drawings: provise report {quote(found['run'])}")


def _list(title: str, labels: list[Figures]) -> None:
    rows = [
        (
            label["id"] + (f" (repeat {label['repeat']})" if label["repeat"] else ""),
            _reading(label["prediction"], label["outcome"]),
            _reading(label["drawn"], label["label_outcome"]),
            label["reviewer"],
        )
        for label in labels
    ]
    show_samples(title, ["id", "the parser read", "the reviewer saw", "reviewer"], rows)


def _reading(answer: Any, outcome: str | None) -> str:
    match answer:
        case None:
            return "no answer" if outcome else "not that"
        case list() | {"counts": _}:
            answer = "a place"
        case dict():
            answer = " ".join(map(str, answer.values()))
    return f"{answer} ({outcome})"
