"""Seeded values, written in many ways. None is ever read as another, and nearly all are read."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest
from num2words import num2words

from provise.language.units import METRES
from tests.support.text_replies import THINGS, read

CASES, LEAST_READ = 1000, 0.98
UNITS = {
    "m": ["m", "meters", "metres", "Meters"],
    "cm": ["cm", "centimeters", "centimetres"],
    "mm": ["mm", "millimeters"],
    "ft": ["ft", "feet", "ft."],
    "in": ["in", "inches"],
}
SIGNS = {"1/2": "½", "1/4": "¼", "3/4": "¾", "1/8": "⅛", "3/8": "⅜"}
PARTS = {"1/2": "a half", "1/4": "a quarter", "3/4": "three quarters", "1/8": "one eighth"}
PARTS |= {"3/8": "three-eighths"}
DECLARATIONS = [
    "Answer: {}", "**Answer:** {}", "ANSWER: **{}**", "Final answer:\n{}", "The answer is {}.",
    "So the final answer is: {}", r"\boxed{{{}}}", r"Hence $\boxed{{{}}}$.", "<answer>{}</answer>",
    "<|begin_of_box|>{}<|end_of_box|>", "### Answer\n{}", "json",
]  # fmt: skip
THOUGHTS = ["<think>{}</think>", "{}</think>\n", "[THINK]{}[/THINK]", "<thinking>\n{}\n</thinking>"]
REMARKS = ["", "", "\n\nI hope that this helps.", "\n\nThis answer is based on the shadows."]


def number(rng):
    """A value, and one way to write it."""
    whole = rng.choice([rng.randrange(1, 30), rng.randrange(1, 1000), rng.randrange(1000, 99_999)])
    words, part = num2words(whole), rng.choice(list(SIGNS))
    above, below = part.split("/")
    decimals = str(rng.randrange(1, 100)).zfill(rng.choice([1, 2]))
    spoken = " ".join(num2words(int(digit)) for digit in decimals)
    latex = rng.choice(["frac", "dfrac", "tfrac"]) + f"{{{above}}}{{{below}}}"
    wide = "".join(chr(ord(digit) + 0xFEE0) for digit in str(whole))
    value, ways = rng.choice([
        (whole, [whole, f"{whole:,}", f"{whole:,}".replace(",", "{,}"), f"{whole}.0", wide, words,
                 f"{whole:,}".replace(",", "\u202f"), f"{whole:,}".replace(",", r"\,"),
                 words.replace("-", " "), words.replace(" and", "").replace(",", "").title()]),
        (Fraction(part), [part, SIGNS[part], f"\\{latex}", f"{above}\u2044{below}", PARTS[part],
                          float(Fraction(part)), str(float(Fraction(part)))[1:]]),
        (whole + Fraction(part), [f"{whole} {part}", f"{whole}-{part}", f"{whole}{SIGNS[part]}",
                                  f"{whole} {SIGNS[part]}", f"{whole}\\{latex}",
                                  f"{whole} and {part}", f"{words} and {PARTS[part]}"]),
        (Fraction(f"{whole}.{decimals}"), [f"{whole}.{decimals}", f"{whole},{decimals}",
                                           f"{whole:,}.{decimals}", f"{words} point {spoken}"]),
        (Fraction(whole, 100), [f"{whole}e-2", rf"{whole} \times 10^{{-2}}", f"{whole}×10⁻²"]),
    ])  # fmt: skip
    return value, str(rng.choice(ways))


def length(rng):
    """In metres."""
    if rng.random() < 0.15:
        feet, inches = rng.randrange(1, 9), rng.randrange(1, 12)
        ways = [
            "{} ft {} in",
            "{}'{}\"",
            "{} feet and {} inches",
            "{}\u2032 {}\u2033",
            "{} foot {}",
        ]
        return (12 * feet + inches) * METRES["in"], rng.choice(ways).format(feet, inches)
    (value, written), unit = number(rng), rng.choice(list(UNITS))
    way = rng.choice(["{} {}", "about {} {}", r"{}\text{{ {}}}", r"{}\,\mathrm{{{}}}", "≈ {} {}"])
    return float(value) * METRES[unit], way.format(written, rng.choice(UNITS[unit]))


def count(rng):
    value, written = number(rng)
    return (value, written + rng.choice(["", " chairs"])) if value % 1 == 0 else count(rng)


def choice(rng):
    label, words = rng.choice(list(zip("ABCD", THINGS, strict=True)))
    ways = ["{0}", "({0})", "{0})", "[{0}]", "Option {0}", "{0}. {1}", "({0}) {1}", "{0}: {1}"]
    ways += ["{1}", "{1} ({0})", r"\text{{{0}}}", r"\textbf{{({0})}}", "*{0}*", "`{0}`"]
    wide = chr(ord(label) + 0xFEE0)
    return label, rng.choice([way.format(label, words) for way in ways] + [label.lower(), wide])


def point(rng):
    x, y = rng.sample(range(5, 100, 5), 2)
    own = {"x": x / 100, "y": y / 100, "X": x, "Y": y, "px": x * 64 // 10, "py": y * 48 // 10}
    ways = [
        "({x}, {y})", "[[{x}, {y}]]", "[{x},{y}]", "({x}; {y})", "{x}, {y}", "x={x}, y={y}",
        "y = {y}, x = {x}", "(y: {y}, x: {x})", '{{"y": {y}, "x": {x}}}', "(y, x) = ({y}, {x})",
        "[{y}, {x}] in (row, col) order", "({X}%, {Y}%)", "y={Y}%, x={X}%", "({X}/100, {Y}/100)",
        "({px}, {py}) in pixels", "({px}px, {py}px)", r"\left({x},\ {y}\right)", "({X}e-2, {Y}e-2)",
        '<point y="{y}" x="{x}">', '[{{"point_2d": [{x}, {y}], "label": "cup"}}]',
    ]  # fmt: skip
    return [[x / 100, y / 100]], rng.choice(ways).format(**own)


def declared(rng, written):
    form = rng.choice(DECLARATIONS)
    return json.dumps({"answer": written}) if form == "json" else form.format(written)


def reply(rng, write):
    """A value, and a reply that gives it after another one that was thought of or withdrawn."""
    (value, written), (_, other) = write(rng), write(rng)
    thought = rng.choice(THOUGHTS).format(declared(rng, other))
    before = rng.choice(["", thought, f"{declared(rng, other)}\nNo, let me look again.\n"])
    if rng.random() < 0.1:
        return value, rng.choice(["", thought]) + written
    return value, before + declared(rng, written) + rng.choice(REMARKS)


def is_same(found, value):
    if isinstance(found, dict):
        found = found["value"] * METRES[found["unit"]]
    return found == value if isinstance(value, str) else np.allclose(found, np.array(value, float))


WRITERS = {"quantity": length, "count": count, "choice": choice, "points": point}


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.slow
def test_no_spelling_is_read_as_another_value(kind):
    rng = random.Random(0)
    cases = [reply(rng, WRITERS[kind]) for _ in range(CASES)]
    found = [(read(text, kind, text="How far?"), value, text) for value, text in cases]
    assert [case for case in found if case[0] is not None and not is_same(*case[:2])] == []
    unread = [text for answer, _, text in found if answer is None]
    assert len(unread) <= (1 - LEAST_READ) * CASES, unread


@pytest.mark.parametrize("kind", WRITERS)
def test_an_answer_that_is_only_thought_of_or_is_withdrawn_is_never_read(kind):
    rng = random.Random(1)
    endings = ["\nAnswer: I don't know", "\nWait, no.", "\nThe answer is unclear.", "\nAnswer: N/A"]
    for _ in range(CASES // 4):
        answer = declared(rng, WRITERS[kind](rng)[1])
        unfinished = rng.choice(["<think>", "[THINK]", "◁think▷"]) + answer
        text = rng.choice([unfinished, answer + rng.choice(endings)])
        assert read(text, kind, text="How far?") is None, text
