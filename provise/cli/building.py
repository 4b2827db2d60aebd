"""The commands that make and freeze protocols."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option

import provise
from provise.cli import options as shared
from provise.cli.display import console, new_table, say, warn
from provise.cli.output import INCOMPLETE, interruptible, print_json, printable

SmokeModel = Annotated[
    str | None, Option(metavar="SPEC", help="A generator to test the protocol on.")
]
Samples = Annotated[
    int | None, Option(metavar="N", help="Pictures for each kind of damage; 12 by default.")
]
_UNCHECKED = " Put {{ convention }} in the prompt, or give --agent to test it with a VLM."


def build(
    context: Context,
    bench: Annotated[str, Argument(metavar="BENCH|TASK.yaml", help="A benchmark or a task file.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the frozen protocols.")],
    agent: Annotated[
        str | None,
        Option(metavar="SPEC", help="A VLM to design them; by default the library is searched."),
    ] = None,
    smoke_model: SmokeModel = None,
    judge: shared.Judge = None,
    protocols: Annotated[
        Path | None, Option(metavar="DIR", help="Protocols of your own that may be reused.")
    ] = None,
    tasks: shared.Tasks = None,
    hints: Annotated[
        list[str] | None,
        Option("--hint", metavar="FIELD", help="Let the agent use this field of the metadata."),
    ] = None,
    samples: Samples = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Make, validate and freeze a protocol for each task."""
    with interruptible():
        built = provise.build(**shared.arguments(context))
    (print_json if as_json else _show_build)(built)
    for name, task in built["tasks"].items():
        if task["status"] != "frozen":
            print(printable(f"{name}: {task['status']}: {task['reason']}"), file=sys.stderr)
        warn(task["warnings"], f"{name}: ")
    if not built["complete"]:
        raise Exit(INCOMPLETE)


def freeze(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="A protocol written or edited by hand.")],
    bench: Annotated[
        str | None,
        Option("--bench", metavar="BENCH", help="The benchmark to test on; synth by default."),
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="SPEC", help="A VLM that follows the prompt, to test it.")
    ] = None,
    smoke_model: SmokeModel = None,
    judge: shared.Judge = None,
    tasks: shared.Tasks = None,
    samples: Samples = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Validate a protocol, and freeze it in place. Exits 1 if it fails."""
    result = provise.freeze(**shared.arguments(context))
    warn(result["warnings"])
    if as_json:
        print_json(result)
    elif result["passed"]:
        say(f"Frozen as {result['digest'][:12]}: {_figures(result)}; {result['generation']}.")
        if result["prompt_check"]:
            advice = _UNCHECKED if result["prompt_check"] == "unchecked" else ""
            say(f"Prompt against parser: {result['prompt_check']}.{advice}")
        say(f"Your original file is kept as {result['original']}.")
    else:
        rates = result["gates"]["parsing"]
        missed = "read_rate" in rates and (rates["read_rate"] < 1 or rates["false_answer_rate"] > 0)
        misses = " `provise certify` shows the misses." if missed else ""
        say(f"Not frozen. {' '.join(result['failures'])}{misses}")
    if not result["passed"]:
        raise Exit(1)


def _figures(task: Mapping[str, Any]) -> str:
    rates = task["gates"].get("parsing", {})
    words = {
        "read_rate": "read",
        "measured_rate": "measures",
        "false_answer_rate": "false",
        "abstain_rate": "abstains",
        "scribble_abstain_rate": "on scribbles",
        "agreement_rate": "agrees",
    }
    return ", ".join(f"{word} {rates[key]:.1%}" for key, word in words.items() if key in rates)


def _show_build(built: Mapping[str, Any]) -> None:
    table = new_table(["task", "mode", "protocol", "shows", "validation", "prompt", "generation"])
    for name, task in built["tasks"].items():
        facts = (task["mode"] or task["status"], task["protocol"], task["shows"], _figures(task))
        marks = task["prompt_check"], task["generation"]
        table.add_row(*(printable(cell or "") for cell in (name, *facts, *marks)))
    console().print(table)
    if not built["complete"]:
        say("Incomplete. Run the same command again to retry the other tasks.")
    elif any(task["status"] == "frozen" for task in built["tasks"].values()):
        say(f"Use them for every model: provise run BENCH --protocols {built['out']} --model SPEC")
