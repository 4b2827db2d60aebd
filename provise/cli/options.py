"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from provise.core.errors import InputError

Json = Annotated[bool, Option("--json", help="Print one JSON document on stdout.")]
Bench = Annotated[
    str,
    Argument(metavar="BENCH", help="A benchmark folder, or a name from `provise list benchmarks`."),
]
Protocol = Annotated[str, Argument(metavar="PROTOCOL", help="A protocol's name or file.")]
Protocols = Annotated[
    Path | None,
    Option(metavar="DIR", help="A folder of protocols to use instead of the built-in ones."),
]
Reading = Annotated[
    str | None,
    Option(
        metavar="paper|ours",
        help="For the paper's own protocols: read by its rules (default), or by our parsers.",
    ),
]
Routes = Annotated[
    list[str] | None,
    Option(
        "--route",
        metavar="TASK=PROTOCOL",
        help="Choose the protocol for a task. Separate alternatives with commas.",
    ),
]
Tasks = Annotated[
    list[str] | None, Option("--task", metavar="NAME", help="Only this task; may be repeated.")
]
Limit = Annotated[int | None, Option(metavar="N", help="Only the first N samples of each task.")]
Answer = Annotated[
    str, Option(metavar="image|text", help="Whether the model draws its answers or writes them.")
]
Coordinates = Annotated[
    str | None,
    Option(
        metavar="SCALE", help="For answers in text: fractions (default), thousandths or pixels."
    ),
]
Judge = Annotated[
    str | None,
    Option(metavar="SPEC", help="A VLM that reads the drawings, for protocols that need one."),
]
Extractor = Annotated[
    str | None,
    Option(metavar="SPEC", help="For answers in text: a model that reads unclear replies."),
]
Concurrency = Annotated[
    int | None, Option(metavar="N", help="Simultaneous requests; 8 by default.")
]
Budget = Annotated[
    float | None, Option(metavar="USD", help="The most to spend in total, in US dollars.")
]
RunOut = Annotated[
    Path | None, Option(metavar="RUN", help="The run folder. By default, one under runs/.")
]
RunName = Annotated[str | None, Option(metavar="LABEL", help="The run's name in tables and plots.")]
Perception = Annotated[
    str | None,
    Option(metavar="local", help="genspace: measure with local models; local[,KEY=VALUE…]."),
]
Semantic = Annotated[
    Path | None, Option(metavar="TABLE", help="vtl: scores by id, to correlate the values with.")
]
AllowOutside = Annotated[
    bool, Option("--allow-outside", help="Let the benchmark use files outside its own folder.")
]
MeaningAgent = Annotated[
    str | None, Option(metavar="SPEC", help="A language model that helps choose the drawings.")
]
MaxViews = Annotated[
    int | None, Option(metavar="N", help="Send at most N images with each question.")
]


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InputError(f"{flag} {pair} has no `=`. Write it as {flag} KEY=VALUE.")
    return dict(pair.split("=", 1) for pair in given or ())


def arguments(context: Context, *but: str) -> dict[str, Any]:
    """A command's arguments, as the function of the same name takes them."""
    given = {name: value for name, value in context.params.items() if name not in ("as_json", *but)}
    return given | ({"routes": pairs("--route", given["routes"])} if "routes" in given else {})
