"""The commands that measure protocols."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option

import provise
from provise.cli import options as shared
from provise.cli.display import console, new_table, say
from provise.cli.output import print_json


def certify(
    context: Context,
    protocol: Annotated[str, Argument(metavar="PROTOCOL", help="A protocol's name or file.")],
    bench: Annotated[
        str | None,
        Option("--bench", metavar="BENCH", help="The benchmark to test on; synth by default."),
    ] = None,
    tasks: shared.Tasks = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="Pictures for each condition; 24 by default.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The random seed.")] = 0,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The output folder; by default under runs/."),
    ] = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Test a protocol's parser on painted answers. Exits 1 if it fails."""
    certificate = provise.certify(
        **shared.arguments(context, "out"), out=out or Path("runs", "certify", Path(protocol).stem)
    )
    (print_json if as_json else _show)(certificate)
    if not certificate["passed"]:
        raise Exit(1)


def _show_rates(certificate: Mapping[str, Any], titles: list[str], rate: str, rows: str) -> None:
    def figures(count: int, trials: int, rate: float, rate_interval: list[float]) -> list[str]:
        low, high = rate_interval
        return [f"{count}/{trials}", f"{rate:.1%}", f"{100 * low:.1f}–{high:.1%}"]

    table, tallies = new_table(titles[:1], [titles[1], "rate", "95% interval"]), certificate[rows]
    for condition, tally in tallies.items():
        table.add_row(condition.replace("_", " "), *figures(**tally))
    count, trials = (sum(tally[key] for tally in tallies.values()) for key in ("count", "trials"))
    whole = figures(count, trials, certificate[rate], certificate[f"{rate}_interval"])
    table.add_row("all", *whole, style="bold")
    console().print(table)


def _show(certificate: Mapping[str, Any]) -> None:
    limits = certificate["limits"]
    say(
        f"\n{certificate['protocol']} ({certificate['digest'][:12]}) on {certificate['benchmark']}"
        f": {', '.join(certificate['tasks'])}; seed {certificate['seed']}",
        "bold",
    )
    _show_rates(certificate, ["answers", "read right"], "read_rate", "read_by_condition")
    _show_rates(
        certificate, ["non-answers", "answered"], "false_answer_rate", "false_answers_by_condition"
    )
    for check in certificate["metrics"]:
        settings = "".join(f", {name}={value}" for name, value in check["settings"].items())
        say(
            f"{check['name']}{settings} gives full marks ({limits['full_marks']} or more) to "
            f"{check['right_full_rate']:.0%} of right drawings and {check['wrong_full_rate']:.0%} "
            "of wrong ones."
        )
    say(f"Prompt against parser: {certificate['prompt_check']}.")
    if certificate["contact_sheet"]:
        say(f"Misses: {certificate['contact_sheet']}")
    if certificate["passed"]:
        say(
            f"Passed: it reads at least {limits['min_read_rate']:.0%} right, with at most "
            f"{limits['max_false_answer_rate']:.0%} false answers.",
            "bold",
        )
    else:
        say(f"Failed. {' '.join(certificate['failures'])}", "bold")
