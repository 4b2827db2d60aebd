"""The commands that show what is installed, and try it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, print_table, say


def parse(
    protocol: shared.Protocol,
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
    question: Annotated[str, Option(metavar="TEXT", help="The question.")] = "",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The output folder; by default under runs/.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Read one drawing, and show each step as a picture."""
    given: dict[str, Any] = shared.pairs("--hint", hints)
    for name, text in given.items():
        with suppress(ValueError):
            given[name] = json.loads(f"[{text}]" if text[:1].isdigit() and "," in text else text)
    out = out or Path("runs", "parse", f"{Path(protocol).stem}-{drawn.stem}")
    reading = provise.parse(
        protocol, source, drawn, question=question, choices=choices or (), hints=given, out=out
    )
    (print_json if as_json else _show_reading)(reading)


def list_(
    what: Annotated[
        str,
        Argument(
            metavar="WHAT", help="protocols, components, painters, metrics, benchmarks or models."
        ),
    ],
    as_json: shared.Json = False,
) -> None:
    """List the available protocols, benchmarks, models and more."""
    entries = provise.list_(what)
    if as_json:
        print_json({what: entries})
    else:
        _show_list(entries)


def _show_reading(reading: Mapping[str, Any]) -> None:
    if reading["steps"]:
        rows = [[value or "" for value in step.values()] for step in reading["steps"]]
        print_table([["step", "component", "found", "picture"], *rows], words=4)
    if reading["reason"]:
        say(f"{reading['outcome']}: {reading['reason']}", "bold")
    else:
        say(f"Read: {json.dumps(reading['prediction']):.600}", "bold")


def _show_list(entries: Sequence[Mapping[str, Any]]) -> None:
    rows = [["name", "description"]]
    for entry in entries:
        lines = [entry["description"]]
        if "output" in entry:
            inputs = ", ".join(f"{name}: {kind}" for name, kind in entry["inputs"].items())
            lines.append(f"({inputs}) → {entry['output']}")
        facts = {
            "Reads": [entry["answer"]] if "answer" in entry else [],
            "Default for": entry.get("tasks"),
            "Hints": entry.get("hints"),
            "Settings": [
                name if param.get("default") is None else f"{name}={param['default']}"
                for name, param in entry.get("params", {}).items()
            ],
        }
        lines.append(" ".join(f"{name}: {', '.join(f)}." for name, f in facts.items() if f))
        rows.append([entry["name"], "\n".join(filter(None, lines)).strip()])
    print_table(rows, words=2, leading=1)
