"""Does a reader who does just what the prompt says draw what the parser reads?

A model is given the rendered prompt, the images and a made-up answer, and never the graph, the
painter or a truth. It lists shapes, we draw them, and the parser must read that answer back.
"""

import json
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any

import cv2
import numpy as np

from provise.builder.asking import Asker, Strict, read_reply
from provise.builder.validation.listed_shapes import GUIDE, ListedShape, drawn
from provise.builder.validation.readability import Misses, TrialDrawing, misses_in
from provise.builder.validation.trials import AnswerRange, TrialPainter
from provise.core.answers import Answer, Boolean, Choice, Direction, Mask, Quantity
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.core.workers import parallel_map
from provise.drawings.conventions import reading_steps, unstated
from provise.engine.calls.judge import ModelJudge
from provise.metrics.sameness import same_answer
from provise.protocols.prompt_marks import colours_set_in, includes_convention
from provise.protocols.protocol import Protocol
from provise.vision.images import pixels_of, shrink

TRIALS = 6
MOST_MISSES = 1  # A model may slip once. Two answers that are swapped miss twice.
_PICKS = 24  # At an answer that no earlier trial has had.
_SHOWN_SIDE = 768
# The model works out a slope by eye. A wrong convention errs by 45° or more.
_DEGREES, _UNITLESS = 20, 0.15
_OUTLINE_SLACK = 0.004  # Of a region's perimeter, when it is given as a polygon.
_PLAIN_PROMPT = "{{ question }}\n\n{{ convention }}"

_REQUEST = """\
You stand in for an image generator, in a test of how clear its instructions are. Do exactly what
the instructions below say, in their colours and by their convention, even if it seems odd.

Do not solve the question. Take the answer to be the made-up one below, whether or not it is true of
the image, and bend the scene's facts as far as that needs.

List the shapes that the generator would add to the attached image ({width}×{height} pixels).
{guide}

Reply with one JSON object: {{"possible": true, "shapes": [...]}}. Only if the instructions ask for
a picture that no shapes could make, such as a new photograph, give "possible": false.

The instructions, as a JSON string: {prompt}

The made-up answer: {answer}"""


class ListedDrawing(Strict):
    possible: bool = True
    shapes: list[ListedShape]


def _outline(mask: Mask) -> list[list[float]]:
    found, _ = cv2.findContours(mask.pixels().view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    largest = max(found, key=cv2.contourArea)
    corners = cv2.approxPolyDP(largest, _OUTLINE_SLACK * len(largest), closed=True)[:, 0]
    return [[round(x / mask.width, 3), round(y / mask.height, 3)] for x, y in corners + 0.5]


def _in_words(answer: Answer, question: Question) -> str:
    match answer:
        case Choice(label=label) if text := question.words_of(label):
            return f"choice {label}, {json.dumps(text, ensure_ascii=False)}"
        case Boolean(value=value):
            return "yes, or true" if value else "no, or false"
        case Direction(name=None):
            return f"{answer.plain()} degrees anticlockwise from the image's right"
        case Quantity(value=value, unit=unit):
            return f"{value:g} {unit or ''}".strip()
        case Mask():
            return f"the region inside the polygon {json.dumps(_outline(answer))}"
    plain = answer.plain()
    return (
        f"{answer.kind} {json.dumps(plain)}, in x and y" if isinstance(plain, list) else f"{plain}"
    )


def _is_read_back(read: Answer, given: Answer) -> bool:
    if isinstance(read, Direction) and isinstance(given, Direction):
        return read.apart(given) <= _DEGREES
    if isinstance(read, Quantity) and isinstance(given, Quantity) and not given.unit:
        return abs(read.value - given.value) <= _UNITLESS * abs(given.value)
    return same_answer(read, given)


def _made_up(protocol: Protocol, questions: Sequence[Question]) -> list[tuple[Question, Answer]]:
    """Answers that the protocol can express, as unlike each other as they can be."""
    rng, used, trials = np.random.default_rng(0), list[Answer](), []
    for question in islice(cycle(questions), TRIALS):
        source = pixels_of(question.images[0])
        painter = TrialPainter(protocol, question, source, AnswerRange(), rng)
        picks = []
        for _ in range(_PICKS):
            painted = protocol.spec.painter and painter.paint()
            answer = painted[0] if painted else AnswerRange().pick(question, rng)
            picks.append((answer, painted))
            if answer not in used:
                break
        answer, painted = min(picks, key=lambda pick: used.count(pick[0]))
        used.append(answer)
        if painted and isinstance(answer, Quantity):  # Only the parser knows if it has a unit.
            answer = protocol.read(question, source, painted[1].image).answer or answer
        trials.append((question, answer))
    return trials


def _attempt(
    asker: Asker, judge: ModelJudge | None, protocol: Protocol, trial: tuple[Question, Answer]
) -> TrialDrawing:
    question, answer = trial
    images = [pixels_of(image) for image in question.images]
    shown = [shrink(image, _SHOWN_SIDE) for image in images]
    given = _in_words(answer, question)
    request = _REQUEST.format(
        width=shown[0].shape[1],
        height=shown[0].shape[0],
        guide=GUIDE,
        prompt=json.dumps(protocol.prompt.render(question), ensure_ascii=False),
        answer=given,
    )
    said = asker.ask(request, shown, ListedDrawing)
    try:
        listed = read_reply(ListedDrawing, said)
    except InputError:
        return TrialDrawing(None, "its reply was no list of shapes")
    if not listed.possible:
        return TrialDrawing(None, "it says that shapes cannot make this drawing")
    image = drawn(images[0], listed.shapes)
    reading = protocol.read(question, images[0], image, judge and judge.afresh(0))
    if not reading.answer:
        return TrialDrawing(image, f"told {given:.80}; {reading.reason}")
    miss = f"told {given:.80}; the parser read {_in_words(reading.answer, question):.80}"
    return TrialDrawing(image, None if _is_read_back(reading.answer, answer) else miss)


def follow_prompt(
    protocol: Protocol, questions: Sequence[Question], asker: Asker, judge: ModelJudge | None
) -> tuple[dict[str, Any], Misses]:
    """In the figures, `passed` is None where the trials show nothing, and `note` says why."""
    trials = _made_up(protocol, questions)

    def follow(worded: Protocol) -> list[TrialDrawing]:
        """If the first gives no drawing, the rest are not paid for."""
        attempt = partial(_attempt, asker, judge, worded)
        if (first := attempt(trials[0])).drawn is None:
            return [first]
        return [first, *parallel_map(attempt, trials[1:], asker.caller.concurrency)]

    attempts = follow(protocol)
    misses, drawings = misses_in(attempts), sum(each.drawn is not None for each in attempts)
    passed, note, failures = _passes(attempts), None, []
    if not passed:
        plain = protocol.changed(prompt=_PLAIN_PROMPT)
        if len(misses) <= MOST_MISSES:
            note = next(each.miss for each in attempts if each.drawn is None)
        elif _needs_control(protocol, questions) and not _passes(follow(plain)):
            note = "it cannot follow the parser's own words either"
        else:
            failures.append(
                f"The prompt does not ask for what the parser reads: of {drawings} drawings that "
                f"followed it, {len(misses)} were not read back ({misses[0][0]}). Put "
                "{{ convention }} in it, in place of your own words for how to draw."
            )
    return {
        "model": asker.caller.record.spec,
        "passed": None if note else passed,
        "failures": failures,
        "drawings": drawings,
        "read_back": drawings - len(misses),
        "note": note,
    }, misses


def _passes(attempts: Sequence[TrialDrawing]) -> bool:
    return len(attempts) == TRIALS and sum(a.miss is not None for a in attempts) <= MOST_MISSES


def _needs_control(protocol: Protocol, questions: Sequence[Question]) -> bool:
    """Might the misses be the model's fault? They might if the prompt holds the parser's own
    words, or if it asks for more than coloured marks, such as a depth map or a redrawn scene.
    """
    parser = protocol.parser
    marked = colours_set_in(reading_steps(parser)) and not parser.needs_judge
    return not unstated(parser) and (not marked or includes_convention(protocol, questions))
