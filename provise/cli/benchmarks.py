"""The command that makes a package."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, print_table, say

_ORIGINS = {
    "given": "the card {card}",
    "recognised": "the card {card}, which recognises this layout",
    "proposed": "a card that was guessed from the fields",
    "agent": "a card that the agent proposed",
}


def import_(
    context: Context,
    source: Annotated[
        str,
        Argument(
            metavar="SOURCE", help="A table, folder or zip file; a card's name; or hf:OWNER/NAME."
        ),
    ],
    out: Annotated[
        Path | None, Option(metavar="PACKAGE", help="A new folder; by default under packages/.")
    ] = None,
    card: Annotated[
        str | None, Option(metavar="NAME|FILE", help="A card, which says what each field is.")
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="SPEC", help="A language model to propose the card.")
    ] = None,
    images: Annotated[
        Path | None, Option(metavar="DIR", help="Where the images are, if not with the table.")
    ] = None,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Skip invalid records instead of stopping.")
    ] = False,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Import a benchmark from a table of questions and its images."""
    report = provise.import_(**shared.arguments(context))
    (print_json if as_json else _show)(report)


def _show(report: dict[str, Any]) -> None:
    origin = _ORIGINS[report["card_origin"]].format(card=report["card"])
    say(f"Read {report['records']} records from {', '.join(report['files'])} with {origin}.")
    rows = [["task", "protocol", "samples"]]
    for name, task in report["tasks"].items():
        rows.append([name, task["protocol"] or "none fits", str(task["samples"])])
    print_table(rows, words=2)
    for reason, count in report["skipped"].items():
        say(f"Skipped {count}: {reason}", "yellow")
    for note in report["notes"]:
        say(note, "yellow")
    for quirk in report["quirks"]:
        say(quirk)
    say(f"Wrote {report['samples']} samples and {report['images']} images.")
    say(f"Licence of the data: {report['licence']}.")
    say(f"Check how the fields were understood in {report['card_file']}")
    say(f"Next: provise run {shlex.quote(report['package'])} --model control:oracle")
