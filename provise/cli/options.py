"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from provise.core.errors import InputError

Json = Annotated[bool, Option("--json", help="Print one JSON document on stdout.")]
Bench = Annotated[
    str, Argument(metavar="BENCH", help="A package, or a name from `provise list benchmarks`.")
]
Protocols = Annotated[
    Path | None, Option(metavar="DIR", help="Protocols to use for the tasks that they name.")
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
        help="Use this protocol for this task; or, of several with commas, the first that fits.",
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
    str | None, Option(metavar="SPEC", help="The VLM for protocols that a judge reads.")
]
Extractor = Annotated[
    str | None,
    Option(metavar="SPEC", help="For answers in text: a model to read what the rules cannot."),
]
Concurrency = Annotated[int | None, Option(metavar="N", help="Requests at once. By default, 8.")]
Budget = Annotated[
    float | None, Option(metavar="USD", help="The most that the run may spend, in all.")
]
RunFolder = Annotated[
    Path | None, Option(metavar="RUN", help="The run folder. By default, one under runs/.")
]
Perception = Annotated[
    str | None,
    Option(metavar="local", help="genspace: measure with local models; local[,KEY=VALUE…]."),
]
Semantic = Annotated[
    Path | None, Option(metavar="TABLE", help="vtl: scores by id, to correlate the values with.")
]
AllowOutside = Annotated[
    bool, Option("--allow-outside", help="Let the package name files outside its own folder.")
]


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InputError(f"{flag} {pair} has no `=`. Write it as {flag} KEY=VALUE.")
    return dict(pair.split("=", 1) for pair in given or ())


MeaningAgent = Annotated[
    str | None, Option(metavar="SPEC", help="A language model that says what the questions mean.")
]
MaxViews = Annotated[
    int | None, Option(metavar="N", help="Send at most so many views of each question.")
]
