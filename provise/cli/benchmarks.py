"""The command that makes a package."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
from provise.cli.display import console, new_table, say
from provise.cli.output import print_json, printable

_ORIGINS = {
    "given": "the card {card}",
    "recognised": "the card {card}, which recognises this layout",
    "proposed": "a card that was guessed from the fields",
    "agent": "a card that the agent proposed",
}


def import_(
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
        str | None, Option(metavar="NAME|FILE", help="How records become samples.")
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="SPEC", help="A language model to propose the card.")
    ] = None,
    images: Annotated[
        Path | None, Option(metavar="DIR", help="Where the images are, if not with the table.")
    ] = None,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Leave out the records that do not fit.")
    ] = False,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Make a package from a benchmark as it was published."""
    report = provise.import_(
        source,
        out=out,
        card=card,
        agent=agent,
        images=images,
        skip_invalid=skip_invalid,
        allow_outside=allow_outside,
    )
    (print_json if as_json else _show)(report)


def _show(report: dict[str, Any]) -> None:
    origin = _ORIGINS[report["card_origin"]].format(card=report["card"])
    say(f"Read {report['records']} records from {', '.join(report['files'])} with {origin}.")
    table = new_table(["task", "protocol"], ["samples"])
    for name, task in report["tasks"].items():
        table.add_row(printable(name), task["protocol"] or "none fits", str(task["samples"]))
    console().print(table)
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
