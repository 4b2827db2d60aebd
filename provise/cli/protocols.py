"""The commands that make, measure and freeze protocols."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, print_table, say, warn
from provise.core.errors import IncompleteError

TestBench = Annotated[
    str | None,
    Option("--bench", metavar="BENCH", help="The benchmark to test on; synth by default."),
]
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
    built = provise.build(**shared.arguments(context))
    (print_json if as_json else _show_build)(built)
    for name, task in built["tasks"].items():
        if task["status"] != "frozen":
            warn([f"{task['status']}: {task['reason']}"], f"{name}: ")
        warn(task["warnings"], f"{name}: ")
    if not built["complete"]:
        raise Exit(IncompleteError.exit_status)


def freeze(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="A protocol written or edited by hand.")],
    bench: TestBench = None,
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
        say(f"Frozen as {result['digest'][:12]}: {_rates(result)}; {result['generation']}.")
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


def _rates(task: Mapping[str, Any]) -> str:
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
    rows = [["task", "mode", "protocol", "shows", "validation", "prompt", "generation"]]
    for name, task in built["tasks"].items():
        facts = (task["mode"] or task["status"], task["protocol"], task["shows"], _rates(task))
        marks = task["prompt_check"], task["generation"]
        rows.append([cell or "" for cell in (name, *facts, *marks)])
    print_table(rows, words=len(rows[0]))
    if not built["complete"]:
        say("Incomplete. Run the same command again to retry the other tasks.")
    elif any(task["status"] == "frozen" for task in built["tasks"].values()):
        say(f"Use them for every model: provise run BENCH --protocols {built['out']} --model SPEC")


def certify(
    context: Context,
    protocol: shared.Protocol,
    bench: TestBench = None,
    tasks: shared.Tasks = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="Pictures for each condition; 24 by default.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The random seed.")] = 0,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The output folder; by default under runs/.")
    ] = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Test a protocol's parser on painted answers. Exits 1 if it fails."""
    certificate = provise.certify(
        **shared.arguments(context, "out"), out=out or Path("runs", "certify", Path(protocol).stem)
    )
    (print_json if as_json else _show_certificate)(certificate)
    if not certificate["passed"]:
        raise Exit(1)


def _show_rates(certificate: Mapping[str, Any], titles: list[str], rate: str, key: str) -> None:
    def figures(count: int, trials: int, rate: float, rate_interval: list[float]) -> list[str]:
        low, high = rate_interval
        return [f"{count}/{trials}", f"{rate:.1%}", f"{100 * low:.1f}–{high:.1%}"]

    tallies = certificate[key]
    rows = [[name.replace("_", " "), *figures(**tally)] for name, tally in tallies.items()]
    count, trials = (sum(tally[of] for tally in tallies.values()) for of in ("count", "trials"))
    whole = figures(count, trials, certificate[rate], certificate[f"{rate}_interval"])
    rows.append(["all", *whole])
    print_table([[*titles, "rate", "95% interval"], *rows], totals=[len(rows)])


def _show_certificate(certificate: Mapping[str, Any]) -> None:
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


def tune(
    context: Context,
    protocol: shared.Protocol,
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
    tuned = provise.tune(**shared.arguments(context))
    (print_json if as_json else _show_tuning)(tuned)
    warn(tuned["warnings"])


def _share(figures: Mapping[str, Any], key: str) -> str:
    low, high = figures[f"{key}_interval"]
    return f"{figures[key]:.0f}% ({low:.0f}–{high:.0f})"


def _show_tuning(tuned: Mapping[str, Any]) -> None:
    say(f"Readable drawings of {tuned['fresh_samples']} fresh questions, with 95% intervals:")
    rows = [["generator", "before", "after"]]
    for name, figures in tuned["models"].items():
        label = f"{name} (a control)" if figures["control"] else name
        rows.append([label, _share(figures, "readable_before"), _share(figures, "readable_after")])
    print_table(rows)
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
