"""A library protocol's answer, drawn on other photos and in other styles than its painter's."""

import numpy as np

from provise.builder.validation.trial_questions import from_synth
from provise.builder.validation.trials import AnswerRange, TrialPainter
from provise.vision.arrays import grown
from provise.vision.colour import like, to_rgb
from provise.vision.images import decode, encode, inspect_image, load
from provise.vision.shapes import blobs
from tests.fit import marks


def dark(image, cover, ink, rng):
    marks.flat(image, cover, ink / 2, rng)


STYLES = (marks.glossy, marks.bevelled, marks.graded, dark)


def painters_on(protocol, photos, seed=0):
    """One for each photo's path, with a question that the protocol can ask of it."""
    with from_synth(protocol, 2, seed) as material:
        for number, photo in enumerate(photos):
            question = material.questions[number % len(material.questions)]
            question = question.model_copy(update={"images": (inspect_image(photo),)})
            rng = np.random.default_rng([seed, number])
            yield TrialPainter(protocol, question, load(photo), AnswerRange(), rng)


def read_back(painter, image):
    drawn = decode(encode(image, ".jpg", 90))
    return painter.protocol.read(painter.question, painter.source, drawn)


def in_style(painter, style):
    """A random answer and its drawing, with no white outline and each mark in some style."""
    answer, painting = painter.paint()
    painting = painting.bare() if painting.keeps_scene else painting
    image = painting.image.copy()
    for colour in painter.protocol.spec.marks.values():
        ink, own = np.array(to_rgb(colour), float), painting.inked_in(colour)
        for mark in blobs(own, 12):
            window = mark.window(2)
            cover = grown(mark.within(own, 2), 1) & like(painting.image[window], ink, 110)
            style(image[window], cover * np.uint8(255), ink.astype("f4"), painter.rng)
    return answer, image
