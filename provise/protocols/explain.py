"""Read one drawing, and show what each step of the parser saw."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from provise.benchmarks.package_records import option_label, place_hints
from provise.core.answers import Answer
from provise.core.errors import InputError, unknown, within
from provise.core.files import check_replaceable, writing_whole
from provise.core.samples import Option, Question
from provise.drawings.base import Viewable
from provise.protocols.protocol import Protocol
from provise.vision.images import IMAGE_SUFFIXES, RGB, inspect_image, load

_MADE_BY = "provise parse"


def explain(
    protocol: Protocol,
    source: Path,
    drawn: Path,
    text: str,
    choices: Sequence[str | Path],
    hints: Mapping[str, Any],
    out: Path | None,
) -> dict[str, Any]:
    question = _question(protocol, source, text, choices, dict(hints))
    if why := protocol.misfit(question):
        raise InputError(
            f"the protocol {protocol.name} cannot read this: {why} "
            "Describe the question with --choice TEXT and --hint KEY=VALUE."
        )
    reading = protocol.read(question, load(source), load(drawn))
    steps = []
    for number, step in enumerate(protocol.parser.steps, 1):
        if step.id not in reading.steps:
            break
        value, picture = reading.steps[step.id], None
        if out and isinstance(value, Viewable):
            _save(value.view(), picture := out / f"{number}-{step.id}.png")
        found = f"{value.kind} {value.plain()!s:.200}" if isinstance(value, Answer) else str(value)
        steps.append(
            {
                "id": step.id,
                "component": step.component.name,
                "found": found,
                "picture": picture and str(picture),
            }
        )
    return {
        "protocol": protocol.name,
        "outcome": "unscored" if reading.answer or reading.unscored else "no_answer",
        "prediction": reading.answer and reading.answer.plain(),
        "reason": reading.reason,
        "registered": reading.registered,
        "steps": steps,
    }


def _save(view: RGB, path: Path) -> None:
    """With a tag, by which the next call knows that it may replace the picture."""
    check_replaceable(path, _MADE_BY)
    (tags := PngInfo()).add_text("Software", _MADE_BY)
    with writing_whole(path) as file:
        Image.fromarray(view).save(file, "PNG", pnginfo=tags, compress_level=1)


def _question(
    protocol: Protocol,
    source: Path,
    text: str,
    choices: Sequence[str | Path],
    hints: dict[str, Any],
) -> Question:
    image = inspect_image(source)
    for name in hints.keys() - protocol.spec.hints.keys():
        raise unknown(f"hint for {protocol.name}", name, protocol.spec.hints)
    with within("--hint"):
        place_hints(hints, (image.width, image.height))
    options = tuple(_option(option_label(index), choice) for index, choice in enumerate(choices))
    kind = "choice" if options else protocol.kind
    return Question(
        id="", task="", text=text, kind=kind, images=(image,), options=options, hints=hints
    )


def _option(label: str, choice: str | Path) -> Option:
    """A choice is its words, or the path of a candidate image."""
    if isinstance(choice, Path) or choice.lower().endswith(IMAGE_SUFFIXES):
        return Option(label=label, text=label, image=inspect_image(Path(choice)))
    return Option(label=label, text=choice)
