"""The command that tunes a prompt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

import provise
from provise.cli import options as shared
from provise.cli.display import console, new_table, say, warn
from provise.cli.output import interruptible, print_json, printable


def tune(
    context: Context,
    protocol: Annotated[str, Argument(metavar="PROTOCOL", help="A protocol's name or file.")],
    bench: Annotated[
        str,
        Option("--bench", metavar="BENCH", help="The questions to tune on. Answers are not used."),
    ],
    model: Annotated[list[str], Option(metavar="SPEC", help="A generator; may be repeated.")],
    agent: Annotated[str, Option(metavar="SPEC", help="The VLM that rewords the prompt.")],
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")],
    judge: shared.Judge = None,
    tasks: shared.Tasks = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="Questions to tune on, and to hold out; 8 by default.")
    ] = None,
    rounds: Annotated[
        int | None, Option(metavar="N", help="The most prompts to try; 4 by default.")
    ] = None,
    budget: shared.Budget = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Reword a prompt until generators draw it readably, and freeze it."""
    with interruptible():
        tuned = provise.tune(**shared.arguments(context))
    (print_json if as_json else _show)(tuned)
    warn(tuned["warnings"])


def _share(figures: Mapping[str, Any], key: str) -> str:
    low, high = figures[f"{key}_interval"]
    return f"{figures[key]:.0f}% ({low:.0f}–{high:.0f})"


def _show(tuned: Mapping[str, Any]) -> None:
    say(f"Readable drawings of {tuned['fresh_samples']} fresh questions, with 95% intervals:")
    table = new_table(["generator"], ["before", "after"])
    for name, figures in tuned["models"].items():
        label = f"{name} (a control)" if figures["control"] else name
        shares = (_share(figures, key) for key in ("readable_before", "readable_after"))
        table.add_row(printable(label), *shares)
    console().print(table)
    say(f"Prompts tried: {len(tuned['rounds'])}. It stopped because {tuned['stopped']}.")
    if not tuned["improved"]:
        better = any(each["outcome"] == "better" for each in tuned["rounds"])
        why = "The new wording did no better on fresh questions" if better else "None did better"
        say(
            f"{why}, so the prompt is as it was." if tuned["rounds"] else "The prompt is as it was."
        )
    file = Path(tuned["out"], tuned["file"])
    say(f"Frozen as {tuned['digest'][:12]} in {file}; prompt {tuned['prompt_check']}.")
    say(f"Use it for every model: provise run BENCH --protocols {tuned['out']} --model SPEC")
