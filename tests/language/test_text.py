import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.text_replies import read


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("B", "B"),
        ("b.", "B"),
        ("The correct answer is (B).", "B"),
        ("Based on the image, (A).", "A"),
        ("Answer: **D**", "D"),
        ("**Answer:**\n\nC) the sofa", "C"),
        ("Answer: b", "B"),
        ("Answer: a lamp", "B"),
        ("Answer: A lamp", "B"),
        ("Answer: A because it is nearest", "A"),
        ("(A) looks close, but it is behind. Final answer: D.", "D"),
        ("The answer is A. Wait, that is wrong. The answer is C.", "C"),
        ("The answer is not A, it is C.", "C"),
        ("The answer is B, not A.", "B"),
        ("Option A is incorrect. Option C fits best.", "C"),
        ("(A) is too far.\n(B) is hidden.\nTherefore (D) is nearest.", "D"),
        ("(A) is too far, and (B) is hidden.\n\n**(D)**", "D"),
        ("It can't be (A), (B) or (D). That leaves (C).", "C"),
        ("C. the sofa\n\nThe door is further away, and so is the red cup.", "C"),
        ("<think>The answer is A.</think>C", "C"),
        (r"So we get $\boxed{\text{C}}$.", "C"),
        ('```json\n{"reasoning": "Not (A); the answer is hard", "answer": "D"}\n```', "D"),
        ('{"answer": "D", "why": "The answer is A in the mirror."}', "D"),
        ("<answer>B</answer>", "B"),
        ("I would choose C.", "C"),
        ("A sofa stands nearest.", "C"),
        ("The sofa is nearer than the door.", "C"),
        ("It is the lamp rather than the red cup.", "B"),
        ("- A) the red cup: far.\n- C) the sofa: near.\nThe nearest is **C) the sofa**.", "C"),
        ("(C) is nearest. The furthest is (D).", None),
        ("Although (A) seems plausible, (B) is the better choice.", "B"),
        ("Between (A) and (C), (C) is closer.", "C"),
        ("", None),
        ("A good question. I cannot tell.", None),
        ("Answer: A or B", None),
        ("Answer: A, B", None),
        ("Either (A) or (C).", None),
        ("Answer: E", None),
        ("(A) the red cup\n(B) a lamp\n(C) the sofa\n(D) the door", None),
        ("The sofa is there. Answer: none of these", None),
        ("Is it (B)?", None),
        ("It is not (B).", None),
    ],
)  # fmt: skip
def test_choices(reply, expected):
    assert read(reply) == expected


@pytest.mark.parametrize(
    ("reply", "options", "expected"),
    [
        ("It faces front-left.", ("front", "left", "front left"), "C"),
        ("Answer: left", ("front left", "left"), "B"),
        ("There are three pillows.", ("2", "3"), "B"),
        ("No, it is too wide.", ("yes", "no"), "B"),
        ("There is no bed here.", ("yes", "no"), None),
        ("Answer: none of the above", ("a cat", "None of the above"), "B"),
        ("I think it does not fit.", ("it fits", "it does not fit"), "B"),
        ("It drops into hole 12.", ("hole 1", "hole 12"), "B"),
    ],
)
def test_choices_by_their_words(reply, options, expected):
    assert read(reply, options=options) == expected


@pytest.mark.parametrize(
    ("kind", "reply", "expected"),
    [
        ("boolean", "Yes, it is.", True),
        ("boolean", "The statement is **false**.", False),
        ("boolean", '{"answer": false}', False),
        ("boolean", "There is no gap, so the answer is yes.", True),
        ("boolean", "True or false? Hard to say.", None),
        ("boolean", "Answer: No it is not", False),
        ("boolean", "The statement is not true.", False),
        ("count", "There are 2 dogs. One is black.", 2),
        ("points", "<point>0.3, 0.4</point>", [[0.3, 0.4]]),
        ("points", "Answer: [[0.3, 0.4]]\nThe other, at (0.9, 0.9), is a jar.", [[0.3, 0.4]]),
        ("boolean", "No bed is visible.", None),
        ("count", "There are 8 chairs.", 8),
        ("count", "Four on top and 4 below, so eight in total.", 8),
        ("count", "1. a cup\n2. a jar\n\nThat makes 2 objects.", 2),
        ("count", "3 + 4 = 7", 7),
        ("count", "Answer: 1,200", 1200),
        ("count", "Answer: none", 0),
        ("count", "Answer: 0", 0),
        ("count", "Answer: 3 or 4", None),
        ("count", "Answer: 3-4", None),
        ("count", "Answer: 2.5", None),
        ("count", "I see 2 cups and 5 jars.", None),
        ("quantity", "It is 75 cm high.\nAnswer: about 1.5 meters", {"value": 1.5, "unit": "m"}),
        ("quantity", r"\scalar{30} \distance_unit{millimeters}", {"value": 30, "unit": "mm"}),
        ("quantity", r"A is 2 m. \scalar{1} \distance_unit{meter}", {"value": 1, "unit": "m"}),
        ("quantity", "Roughly 2 feet (61 cm).", {"value": 2, "unit": "ft"}),
        ("quantity", "5 ft 6 in", {"value": 66, "unit": "in"}),
        ("quantity", "Answer: 1,5 m", {"value": 1.5, "unit": "m"}),
        ("quantity", '{"answer": {"value": 2, "unit": "cm"}}', {"value": 2, "unit": "cm"}),
        ("quantity", "Answer: 1-2 m", None),
        ("quantity", "Answer: 12", 12),
        ("direction", "Answer: Back Right", "back-right"),
        ("direction", "It points at 135°.", 135),
        ("points", "Near (0.1, 0.1) is a jar.\n\nThe cup: (0.5, 0.25)", [[0.5, 0.25]]),
        ("points", "Answer: [(0.5, 0.25), (.1, 1)]", [[0.5, 0.25], [0.1, 1]]),
        ("points", '[{"point_2d": [0.5, 0.25], "label": "cup"}]', [[0.5, 0.25]]),
        ("points", '{"x": 0.5, "y": 0.25}', [[0.5, 0.25]]),
        ("points", "Answer: 0.5, 0.25", [[0.5, 0.25]]),
        ("points", "(320, 240)", None),
        ("box", "Answer: [0.1, 0.2, 0.5, 0.6]", [0.1, 0.2, 0.5, 0.6]),
        ("box", "From (0.1, 0.2) to (0.5, 0.6).", [0.1, 0.2, 0.5, 0.6]),
        ("box", "[0.5, 0.2, 0.1, 0.6]", None),
        ("box", "[0, 0, 0.1, 0.1] or [0, 0, 0.2, 0.2]", None),
        ("polyline", "Answer:\n[[0, 0],\n [0.5, 1]]", [[0, 0], [0.5, 1]]),
        ("polyline", "[[0.5, 1]]", None),
        ("mask", "[[0, 0], [1, 1]]", None),
    ],
)  # fmt: skip
def test_other_kinds(kind, reply, expected):
    assert read(reply, kind, ()) == expected


def test_the_scale_is_declared_and_never_guessed():
    assert read("(320, 240)", "points", (), (640, 480)) == [[0.5, 0.5]]
    assert read("(0.5, 0.5)", "points", (), (640, 480)) is None


def test_a_unit_that_the_question_names_need_not_be_repeated():
    assert read("12", "quantity", (), text="How far, in inches?") == {"value": 12, "unit": "in"}


def test_polygons_are_joined():
    halves = "[[[0, 0], [0.25, 0], [0.25, 1], [0, 1]], [[0.75, 0], [1, 0], [1, 1], [0.75, 1]]]"
    mask = read(halves, "mask", ())
    assert sum(mask["counts"][1::2]) / sum(mask["counts"]) == pytest.approx(0.5, abs=0.005)


PIECES = ["Answer:", "(A)", "B", " or ", "not", "\n", "[", "]", "(", ")", ",", ".", "1", "0.5", "-"]
PIECES += ["1e999", "9" * 400, " m", "\\boxed{", "}", '"answer":', "left", "yes", "°", " ", "x="]
KINDS = ["choice", "boolean", "count", "quantity", "direction", "score"]


@pytest.mark.parametrize("kind", [*KINDS, "points", "box", "boxes", "polyline", "mask"])
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), min_size=8))
def test_any_text_gives_an_answer_or_none(kind, replies):
    for reply in replies:
        json.dumps(read(reply, kind), allow_nan=False)


def test_real_replies_are_read_as_the_blink_authors_read_them(shared):
    lines = (shared / "data/blink-replies/replies.jsonl").read_text().splitlines()
    options = {"Depth": ("A is closer", "B is closer"), "Relation": ("yes", "no")}
    read_as = {}
    for number, row in enumerate(map(json.loads, lines), 1):
        # The counting options were not published with the replies, so only labels can be read.
        words = options.get(row["idx"].split("_")[-2], "ABCD")
        read_as[number] = (read(row["full_prediction"], options=words) or "Z", row["prediction"][1])
    differing = {number: ours for number, (ours, theirs) in read_as.items() if ours != theirs}
    # Line 7's own label is wrong, and the other three need the missing options.
    assert (len(read_as), differing) == (48, dict.fromkeys((7, 27, 37, 47), "Z"))
