"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

import provise
from provise.cli import options as shared
from provise.core.errors import ProviseError

INCOMPLETE = 3
_REAL_MODEL = "provise run synth --limit 2 --model openai:gpt-image-2.6-flare"

app = Typer(
    help="Evaluate the spatial ability of image generators: they draw the answer, and a parser "
    "reads it. Start with `provise demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(provise.__version__)
        raise Exit


@app.callback()
def _top(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _print_json(document: Mapping[str, Any]) -> None:
    print(json.dumps(document, indent=2))


def _finish(finished: "provise.Run", as_json: bool) -> None:
    from provise.cli.display import printable, say, show_run

    summary = finished.summary
    if as_json:
        _print_json(summary | {"run": str(finished.path)})
    else:
        show_run(summary)
        say(f"Each sample's prompt, drawing and reading: {finished.path / 'results.jsonl'}")
    for cause in summary["error_causes"]:
        others = f" and {cause['count'] - 1} more" if cause["count"] > 1 else ""
        line = f"{cause['stage']} error in {cause['first_id']}{others}: {cause['reason']}"
        print(printable(line), file=sys.stderr)
    if not summary["complete"]:
        raise Exit(INCOMPLETE)


@app.command()
def demo(
    out: Annotated[Path, Option(metavar="DIR", help="Where the runs go.")] = Path("runs/demo"),
    as_json: shared.Json = False,
) -> None:
    """Run the built-in benchmark with controls. Needs no key."""
    from provise.cli.display import say, show_runs
    from provise.engine.controls import CONTROLS

    runs = provise.demo(out=out)
    if as_json:
        _print_json({"runs": {name: r.summary | {"run": str(r.path)} for name, r in runs.items()}})
    else:
        say("\nThese are controls, not models. They show that the harness reads what is drawn:")
        say("\n".join(f"  {name:7} {what}" for name, what in CONTROLS.items()))
        show_runs({name: finished.summary for name, finished in runs.items()})
        say(f"Prompts, drawings and results are in {out}.")
        say("To evaluate a real model on 28 questions, set OPENAI_API_KEY and run:\n")
        say(f"  {_REAL_MODEL}", "bold")
    if not all(finished.complete for finished in runs.values()):
        raise Exit(INCOMPLETE)


@app.command()
def run(
    bench: shared.Bench,
    model: Annotated[
        str, Option(metavar="SPEC", help="PROVIDER:NAME[,KEY=VALUE…]; see `provise list models`.")
    ],
    out: Annotated[
        Path | None, Option(metavar="RUN", help="The run folder. By default, one under runs/.")
    ] = None,
    protocols: shared.Protocols = None,
    routes: shared.Routes = None,
    tasks: shared.Tasks = None,
    limit: shared.Limit = None,
    repeats: Annotated[int, Option(metavar="K", help="Ask each question K times.")] = 1,
    concurrency: Annotated[
        int | None, Option(metavar="N", help="Requests at once. By default, 8.")
    ] = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Evaluate a model on a benchmark. The same command resumes."""
    finished = provise.run(
        bench,
        model,
        out=out,
        protocols=protocols,
        routes=shared.pairs("--route", routes),
        tasks=tasks or (),
        limit=limit,
        repeats=repeats,
        concurrency=concurrency,
        allow_outside=allow_outside,
    )
    _finish(finished, as_json)


@app.command()
def parse(
    protocol: Annotated[str, Argument(metavar="PROTOCOL", help="A protocol's name or file.")],
    source: Annotated[Path, Option(metavar="IMG", help="The image that the model was given.")],
    drawn: Annotated[Path, Option(metavar="IMG", help="The image that it returned.")],
    choices: Annotated[
        list[str] | None,
        Option("--choice", metavar="TEXT", help="A choice's words or image; A, B, … in order."),
    ] = None,
    hints: Annotated[
        list[str] | None,
        Option("--hint", metavar="KEY=VALUE", help="Such as start_point=[0.2,0.8]."),
    ] = None,
    question: Annotated[str, Option(metavar="TEXT", help="The question's words.")] = "",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For the steps' pictures; by default under runs/.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Read one drawing, and show each step as a picture."""
    from provise.cli.display import show_reading

    given: dict[str, Any] = shared.pairs("--hint", hints)
    for name, text in given.items():
        with suppress(ValueError):
            given[name] = json.loads(f"[{text}]" if text[:1].isdigit() and "," in text else text)
    out = out or Path("runs", "parse", f"{Path(protocol).stem}-{drawn.stem}")
    reading = provise.parse(
        protocol, source, drawn, question=question, choices=choices or (), hints=given, out=out
    )
    (_print_json if as_json else show_reading)(reading)


@app.command("list")
def list_(
    what: Annotated[
        str,
        Argument(
            metavar="WHAT", help="protocols, components, painters, metrics, benchmarks or models."
        ),
    ],
    as_json: shared.Json = False,
) -> None:
    """Show what is installed."""
    from provise.cli.display import show_list

    entries = provise.list_(what)
    if as_json:
        _print_json({what: entries})
    else:
        show_list(entries)


def main() -> None:
    try:
        app(prog_name="provise")
    except (ProviseError, OSError) as error:
        from provise.cli.display import printable

        status = error.exit_status if isinstance(error, ProviseError) else 1
        print(f"Error: {printable(error)}", file=sys.stderr)
        if "--json" in sys.argv:
            _print_json({"error": str(error), "exit_status": status})
        sys.exit(status)
