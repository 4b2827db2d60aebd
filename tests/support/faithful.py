"""Drawings of a given state on `synth`, and the damage that certification does to them."""

import numpy as np

import provise
from provise.baselines.controls import ideal_answer
from provise.benchmarks.package import read_package
from provise.benchmarks.synth import write_package
from provise.builder.validation.paintings import Painting
from provise.builder.validation.trials import hinted_places
from provise.drawings.base import Canvas
from provise.engine.plan import make_plan
from provise.protocols.protocol import Protocol
from provise.vision import damage, redrawing
from provise.vision.images import load

CHECKED = (
    "counting", "depth", "size", "grounding", "relationship", "prediction", "feasibility",
    "affordance", "navigation", "trajectory",
)  # fmt: skip


class Synth:
    """Some tasks of `synth`, with their truths and a grader."""

    def __init__(self, folder, tasks, per_task, seed=0):
        write_package(folder, per_task=per_task, seed=seed, tasks=tasks)
        self.folder, self.grader = folder, provise.grader(folder)
        self._items = make_plan(read_package(folder)).items.values()

    def items(self, task):
        return [item for item in self._items if item.question.task == task]

    def grade(self, item, drawing):
        return self.grader.grade(item.question.id, drawing)


def source(item):
    return load(item.question.images[0].path).copy()


def truth(item):
    return ideal_answer(item.question, item.sample.target)


def painted(item, answer=None, **geometry):
    """The true answer unless another is given, from this geometry and no other."""
    canvas = Canvas(source(item), item.question, np.random.default_rng(0), geometry)
    return item.protocol.paint(canvas, answer or truth(item))


def damaged(item, condition, rng):
    """The oracle's drawing under a condition of certification. Its marks move with the scene."""
    protocol, scene = item.protocol, source(item)
    marks = protocol.spec.marks
    if condition.off_shade:
        marks = {name: damage.off_shade(colour, rng) for name, colour in marks.items()}
        protocol = Protocol(protocol.spec.model_copy(update={"marks": marks}))

    def paint(scene):
        canvas = Canvas(scene, item.question, rng, item.sample.target.geometry)
        return Painting(scene, protocol.paint(canvas, truth(item)))

    painting, colours = paint(scene), list(marks.values())
    opaque = painting.keeps_scene and any(painting.inked_in(colour).any() for colour in colours)
    if opaque and condition.scenery:
        painting = paint(redrawing.with_scenery(scene, rng, colours[:2]))
    if opaque and condition.repainted:
        painting = paint(redrawing.repainted(scene, rng))
    image = painting.bare().image if opaque and condition.bare else painting.image
    if opaque and condition.labelled:
        colour = max(colours, key=lambda each: painting.inked_in(each).sum())
        image = redrawing.with_labels(image, rng, painting.ink, colour)
    if condition.moves and painting.keeps_scene:
        move = condition.moves[rng.integers(len(condition.moves))]
        places = np.reshape(list(hinted_places(item.question.hints)), (-1, 2))
        image = move(image, rng, painting.extent(places))
    for effect in condition.effects:
        image = effect(image, rng)
    return image
