"""A stand-in generator that knows a scene's geometry and obeys its prompt. It is no model, and it
never sees a label, a choice or the question: only the instructions that follow the question."""

import re

import cv2
import numpy as np

from provise.benchmarks.synth.arranging import name_of, screen_box
from provise.benchmarks.synth.scene import heading

SIDE = 640


def instructions(prompt):
    return prompt.partition("\n\n")[2]


def marks_in(prompt):
    """Each colour, with the words that follow it up to the line's end."""
    found = re.findall(r"#([0-9A-F]{6})\)(.*)", instructions(prompt))
    return [(tuple(bytes.fromhex(colour)), words) for colour, words in found]


def _pixel(point):
    return tuple(np.rint(point).astype(int).tolist())


def dot(image, colour, point):
    cv2.circle(image, _pixel(point), 8, colour, -1, cv2.LINE_AA)


def arrow(image, colour, tail, way, length=70):
    way = np.asarray(way) / np.hypot(*way)
    tip, aside = tail + way * length, np.array([-way[1], way[0]])
    neck = tip - way * 24
    cv2.line(image, _pixel(tail), _pixel(neck), colour, 5, cv2.LINE_AA)
    head = [_pixel(corner) for corner in (tip, neck + aside * 12, neck - aside * 12)]
    cv2.fillPoly(image, [np.array(head)], colour, cv2.LINE_AA)


def outline(image, colour, corners):
    cv2.rectangle(image, *map(_pixel, corners), colour, max(2, image.shape[1] // 100))


class Obedient:
    def __init__(self, things, camera, photo):
        self.things, self.camera, self.photo = {name_of(t): t for t in things}, camera, photo
        self.size = np.array(photo.shape[1::-1])

    def named(self, words):
        """What the words name, in their order."""
        names = re.findall("|".join([*self.things, "camera"]), words)
        return [self.things.get(name, self.camera) for name in names]

    def draw(self, prompt):
        told = instructions(prompt)
        if "from straight above" in told:
            return self.plan(prompt)
        if "from the side" in told:
            return self.from_the_side(prompt)
        return self.on_the_photo(prompt)

    def plan(self, prompt):
        """North is up, wherever the camera stands."""
        image = np.full((SIDE, SIDE, 3), 255, np.uint8)

        def place(thing):
            return SIDE / 2 + np.array(thing.position[:2]) * (1, -1) * SIDE / 9

        def way_of(thing):
            return heading(self.camera.yaw if thing is self.camera else thing.facing) * (1, -1)

        marks = marks_in(prompt)
        dots = [(c, self.named(words)[0]) for c, words in marks if "arrow" not in words[:7]]
        for colour, words in (mark for mark in marks if "arrow" in mark[1][:7]):
            starts, _, points = (self.named(part) for part in words.partition(" points "))
            if "beside that dot" in words:
                starts = [dots[-1][1]]
            tail = place(starts[0]) if starts else np.array([80.0, 80.0])
            towards = "straight towards" in words
            way = place(points[0]) - tail if towards else way_of((points or starts)[0])
            if "beside" in words:
                tail = tail + 14 * way / np.hypot(*way)
            arrow(image, colour, tail, way, 45 if "short" in prompt or "beside" in words else 60)
        for colour, thing in dots:
            dot(image, colour, place(thing))
        return image

    def from_the_side(self, prompt):
        image = np.full((SIDE, SIDE, 3), 255, np.uint8)
        for number, (colour, words) in enumerate(marks_in(prompt), 1):
            (thing,) = self.named(words)
            dot(image, colour, (120 * number, 600 - 300 * (thing.position[2] + thing.height / 2)))
        return image

    def on_the_photo(self, prompt):
        image = self.photo.copy()
        for colour, words in marks_in(prompt):
            (thing,) = self.named(words.partition(". ")[0])
            box = screen_box(thing, self.camera) * self.size
            if words.startswith(" outline"):
                outline(image, colour, box)
            elif words.startswith(" dot"):
                dot(image, colour, box.mean(axis=0))
            else:
                assert "Towards the camera is straight down" in words
                away, left = heading(thing.facing - self.camera.yaw)
                centre = box.mean(axis=0).clip(70, self.size - 70)
                arrow(image, colour, centre + np.array([left, away]) * 60, (-left, -away), 120)
        return image
