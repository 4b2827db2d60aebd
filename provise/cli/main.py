"""The entry point. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import sys
from collections.abc import Callable
from functools import wraps
from io import TextIOWrapper
from typing import Annotated

from typer import Exit, Option, Typer

import provise
from provise.cli import benchmarks, library, protocols, reports, reviews, runs, verification
from provise.cli.display import print_json, printable
from provise.core.errors import IncompleteError, ProviseError


def _resumable(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that keeps what it has done when it is interrupted."""

    @wraps(command)
    def running(**arguments: object) -> None:
        try:
            command(**arguments)
        except KeyboardInterrupt:
            raise IncompleteError("interrupted. Run the same command again to resume.") from None

    return running


app = Typer(
    help="Evaluate the spatial ability of image generators: they draw the answer, and a parser "
    "reads it. Start with `provise demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(runs.demo)
app.command()(_resumable(runs.run))
app.command()(reports.report)
app.command()(reports.compare)
app.command()(_resumable(reviews.review))
app.command()(reviews.audit)
app.command()(_resumable(runs.rescore))
app.command()(runs.export)
app.command()(runs.merge)
app.command("import")(benchmarks.import_)
app.command()(library.parse)
app.command()(_resumable(protocols.build))
app.command()(protocols.certify)
app.command()(protocols.freeze)
app.command()(_resumable(protocols.tune))
app.command()(_resumable(verification.verify))
app.command()(verification.agree)
app.command()(_resumable(verification.fit))
app.command("list")(library.list_)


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


def main() -> None:
    atexit.register(gc.freeze)  # A last sweep of the SDKs' many objects would take half a second.
    if isinstance(sys.stdout, TextIOWrapper):  # Not every terminal has our tables' characters.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="provise")
    except SystemExit as stop:
        if stop.code == 2 and "--json" in sys.argv:  # Typer has explained it on stderr.
            print_json({"error": "bad usage; see --help", "exit_status": 2})
        raise
    except (ProviseError, OSError) as error:
        status = error.exit_status if isinstance(error, ProviseError) else 1
        from provise.core.secrets import redacted

        print(f"Error: {printable(message := redacted(str(error)))}", file=sys.stderr)
        if "--json" in sys.argv:
            print_json({"error": message, "exit_status": status})
        sys.exit(status)
