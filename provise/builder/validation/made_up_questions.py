"""Questions for a protocol that has no benchmark: candidates are tried until it accepts one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.random import Generator

from provise.benchmarks.sources import PROMPT_SETS
from provise.builder.validation.trials import AnswerRange, TrialPainter
from provise.core.errors import InputError, MissingExtraError
from provise.core.hashing import stable_seed
from provise.core.meanings import HINT
from provise.core.samples import Option, Question
from provise.protocols.protocol import Protocol
from provise.vision.arrays import Array
from provise.vision.images import pixels_of

TASK = "made_up"
TEXT = "Which of them is the largest?"
MOST_HINT_SETS = 2000  # Every mixture of shapes for three hints.
SOURCES = 6  # The questions that are tried where each costs a model's replies.
_THINGS = ("cube", "ball", "cone", "chair", "duck", "dog", "lamp", "cup")
_WORDINGS = (
    *(_THINGS[:count] for count in (4, 2, 3, 6, 8)),
    ("front-left", "left", "back", "back-right"),
    ("left", "right", "above", "below"),
    ("in front of", "behind", "left of", "right of"),
    ("front-up", "down-left", "back", "above"),
    ("north", "south-east", "west"),
    ("blocking", "touching", "left of", "outside"),
    ("left", "right"),
    ("above", "below"),
    ("yes", "no"),
)
# For protocols that read what the question and its options say.
_WORDED = (
    ("How many are there?", ("none", "1-2", "3-5", "6 or more")),
    ("How many are there?", ("four", "two", "seven")),
    ("Which is closest to the camera?", _THINGS[:3]),
    ("Which is farthest from the camera?", _THINGS[:5]),
    ("From left to right?", ("cube, ball, cup", "ball, cup, cube", "cup, ball, cube")),
    ("From top to bottom?", ("dog, duck, cup, lamp", "duck, dog, cup, lamp")),
    ("Which moves lead there?", ("RRDDR", "RDRDR", "DDRRR", "DRRUR")),
    ("Which moves lead there?", ("up 2, left 3", "left, up, up, left, left", "up 3, left 2")),
)
_CLAIMS = ("Is the cube behind the ball?", "Is the cup in front of the lamp?")


def _spots(count: int, rng: Generator) -> Array:
    """Centres in different cells of a 3×3 grid."""
    cells = np.column_stack(np.divmod(rng.permutation(9)[:count], 3))
    return np.asarray(0.22 + 0.28 * cells + rng.uniform(-0.03, 0.03, (count, 2)))


def _boxes(count: int, rng: Generator) -> Array:
    centres, halves = _spots(count, rng), rng.uniform(0.06, 0.1, (count, 2))
    return np.hstack([centres - halves, centres + halves])


def _polygon(centre: Array, radius: float, rng: Generator) -> Array:
    angles = np.linspace(0, 2 * np.pi, 7, endpoint=False) + rng.random()
    radii = radius * rng.uniform(0.8, 1, (7, 1))
    return np.asarray(centre + np.c_[np.cos(angles), np.sin(angles)] * radii)


# Given the number of options. A shape that another can pass for comes after it.
_HINTS: tuple[Callable[[int, Generator], Any], ...] = (
    lambda count, rng: rng.choice(_THINGS),
    lambda count, rng: rng.choice(("largest", "smallest")),
    lambda count, rng: rng.choice(("left of", "right of", "above", "below")),
    lambda count, rng: rng.uniform((0.15, 0.1), (0.85, 0.6)),
    lambda count, rng: _boxes(1, rng)[0],
    lambda count, rng: _polygon(rng.uniform(0.4, 0.6, 2), 0.27, rng),
    lambda count, rng: _boxes(count, rng),
    lambda count, rng: [_polygon(centre, 0.1, rng) for centre in _spots(count, rng)],
    lambda count, rng: _spots(count, rng),
    lambda count, rng: rng.integers(2, 9),
    lambda count, rng: None,
)


def _forms(protocol: Protocol, scene: Question, turn: int) -> Iterator[Question]:
    """The scene with each set of options, starting at another one in each turn."""
    fields = {"task": TASK, "text": TEXT, "kind": protocol.kind, "options": ()}
    bare = scene.model_copy(update=fields)
    if protocol.kind != "choice":
        yield bare
        yield bare.model_copy(update={"text": _CLAIMS[turn % len(_CLAIMS)]})
        return
    if scene.options:
        yield bare.model_copy(update={"options": scene.options})
    for forms in ([(TEXT, wording) for wording in _WORDINGS], _WORDED):
        for place in range(turn, turn + len(forms)):
            asked, wording = forms[place % len(forms)]
            words = zip(ascii_uppercase, wording, strict=False)
            options = tuple(Option(label=label, text=text) for label, text in words)
            yield bare.model_copy(update={"text": asked, "options": options})


def _hinted(protocol: Protocol, form: Question, rng: Generator) -> Iterator[Question]:
    names, count = [n for n in protocol.spec.hints if n != HINT], max(2, len(form.options))
    values = [[np.asarray(make(count, rng)).tolist() for make in _HINTS] for _ in names]
    for chosen in islice(product(*values), MOST_HINT_SETS):
        hints = {name: v for name, v in zip(names, chosen, strict=True) if v is not None}
        yield form.model_copy(update={"hints": hints})


def refusal(protocol: Protocol, question: Question) -> str | None:
    """Why the protocol cannot ask a question, or its painter answer it, if they cannot."""
    source = pixels_of(question.images[0])
    try:
        protocol.check(question)
        TrialPainter(protocol, question, source, AnswerRange(), np.random.default_rng(0)).paint()
    except MissingExtraError:
        raise
    except Exception as error:  # A painter trusts its hints, and may fail in any way.
        return str(error)
    return None


def _fitting(protocol: Protocol, scene: Question, turn: int, seed: int) -> Question:
    refusals, rng = [], np.random.default_rng(stable_seed(seed, TASK, turn))
    for form in _forms(protocol, scene, turn):
        for question in _hinted(protocol, form, rng):
            if (reason := refusal(protocol, question)) is None:
                return question
            refusals.append(reason)
    raise InputError(
        f"no question could be made up for the protocol {protocol.name} "
        f"({refusals[0].rstrip('.')}). If it needs questions of its own, give them with --bench."
    )


def made_up_questions(protocol: Protocol, scenes: Sequence[Question], seed: int) -> list[Question]:
    """For each scene, a question that the protocol accepts and its painter can answer."""
    return [_fitting(protocol, scene, turn, seed) for turn, scene in enumerate(scenes)]


def questions_to_measure(protocol: Protocol) -> list[Question]:
    """For a protocol that measures: bare ones, or else those of the first tool's that it fits."""
    bare = [Question(id=str(n), task="", text="", kind="score") for n in range(SOURCES)]
    made = (prompts.bind({"per_task": 4})().samples for prompts in PROMPT_SETS)
    problems = []
    for questions in (bare, *([s.asked(protocol.spec.hints) for s in own] for own in made)):
        try:
            protocol.check(questions[0])
        except MissingExtraError:
            raise
        except InputError as error:
            problems.append(str(error).rstrip("."))
        else:
            return questions
    raise InputError(f"{problems[0]}. Give --bench, with questions that it fits.")
