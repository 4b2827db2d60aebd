"""The parts of the manual that are made from the code. `make docs` renews them."""

import inspect
import re
import textwrap
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import griffe
import numpy as np
from PIL import Image, ImageOps

import provise
from provise.benchmarks.sources import open_benchmark
from provise.builder.validation.trial_questions import from_synth
from provise.builder.validation.trials import AnswerRange, TrialPainter
from provise.core.errors import InputError
from provise.protocols.protocol import library
from provise.vision.images import load

DOCS = Path(__file__).parents[2] / "docs"
GROUPS = {
    "Evaluating": ("run", "Run", "grader", "Grader", "demo", "export", "rescore", "merge"),
    "Results": ("report", "compare", "review", "audit"),
    "Benchmarks and protocols": ("import_", "parse", "build", "certify", "freeze", "tune", "list_"),
    "Verification tools": ("verify", "agree", "fit"),
    "Errors": ("ProviseError", "InputError"),
}
OPENING = """\
# API reference

<!-- Made from the docstrings, by `make docs`. Edit those. -->

This is the public API, apart from [`provise.plugin`](plugins.md). Start with [Python](python.md).
In the examples, `photo` is a PIL image and `run` is a finished run.

## Common arguments

These have the same meaning in every function, unless it says otherwise.
"""
THUMBNAIL = (280, 210)


def _call(name, function):
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    listed = re.sub(r"<function \w+ at \w+>", "...", str(inspect.Signature(bare)))
    return textwrap.fill(name + listed, 90, subsequent_indent="    ")


def _parsed(thing):
    return griffe.Docstring(inspect.getdoc(thing)).parse("google", warnings=False)


def _arguments(section):
    return [f"- `{p.name}`: {' '.join(p.description.split())}" for p in section.value]


@cache
def _common():
    """The arguments that several functions describe alike, which the page lists only once."""
    sections = (s for names in GROUPS.values() for n in names for s in _parsed(getattr(provise, n)))
    uses = Counter(line for s in sections if s.kind.value == "parameters" for line in _arguments(s))
    best = {line.split(":")[0]: line for line, n in reversed(uses.most_common()) if n > 1}
    return sorted(best.values())


def _sections(thing):
    for section in _parsed(thing):
        match section.kind.value:
            case "parameters":
                if own := [line for line in _arguments(section) if line not in _common()]:
                    yield "\n".join(own)
            case "returns":
                yield f"**Returns:** {' '.join(part.description for part in section.value)}"
            case "admonition":
                yield section.value.description
            case _:
                yield section.value


def _entry(name, thing, depth=3):
    yield f"{'#' * depth} `{name}`"
    if inspect.isfunction(thing):
        yield f"```text\n{_call(name if depth > 3 else f'provise.{name}', thing)}\n```"
    yield from _sections(thing)
    if inspect.isclass(thing) and not issubclass(thing, Exception):
        for member, value in vars(thing).items():
            if not member.startswith("_"):
                yield from _entry(f"{name}.{member}", value, depth + 1)


def api_reference():
    parts = [OPENING.strip(), "\n".join(_common())]
    for title, names in GROUPS.items():
        parts.append(f"## {title}")
        parts += [part for name in names for part in _entry(name, getattr(provise, name))]
    return "\n\n".join(parts) + "\n"


def pictured_protocols():
    """The learned one has the painter and the picture of `navigation`."""
    return [p for p in library() if p.spec.painter and p.name != "navigation_learned"]


def _true_drawing(protocol, folder):
    """The oracle's answer to the first of synth's tasks that this protocol is for, if any."""
    with open_benchmark("synth", ["trajectory"], 1) as synth:
        routed = [task for task, name in synth.routes.items() if name == protocol.name]
    alike = {"maze": "trajectory", "mask_overlay": "affordance", "arrow_compass": "orientation"}
    for task in filter(None, [*routed, *protocol.spec.tasks, alike.get(protocol.name)]):
        options = {"tasks": task, "limit": 2, "routes": {task: protocol.name}, "progress": False}
        try:
            run = provise.run("synth", "control:oracle", out=folder / protocol.name, **options)
        except InputError:
            continue
        return load(run.path / run.results[-1]["reply"])
    return None


def _made_up_drawing(protocol):
    with from_synth(protocol, 2, 0) as material:
        question, rng = material.questions[0], np.random.default_rng(2)
        source = load(question.images[0].path)
        return TrialPainter(protocol, question, source, AnswerRange(), rng).paint()[1].image


def write_pictures(folder):
    for protocol in pictured_protocols():
        drawing = _true_drawing(protocol, folder)
        image = Image.fromarray(_made_up_drawing(protocol) if drawing is None else drawing)
        ImageOps.contain(image, THUMBNAIL).save(DOCS / f"images/drawings/{protocol.name}.webp")
    options = {"tasks": "grounding", "limit": 1, "out": folder / "method", "progress": False}
    shown = provise.run("synth", "control:oracle", **options).show("grounding-0000")
    shown.save(DOCS / "images/method.webp", quality=88)


if __name__ == "__main__":
    (DOCS / "api.md").write_text(api_reference(), encoding="utf-8")
    with TemporaryDirectory() as scratch:
        write_pictures(Path(scratch))
