"""A reply is read whole or not at all, and its last declared answer outside reasoning counts."""

import pytest

from tests.support.text_replies import read

REASONING = [
    ("<think>", "</think>"),
    ("<THINKING>\n", "\n</THINKING>"),
    ('<thought step="1">', "</thought>"),
    ("<seed:think>", "</seed:think>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    ("◁think▷", "◁/think▷"),
    ("[THINK]", "[/THINK]"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("analysis", "assistantfinal"),
    ("Thinking...\n", "\n...done thinking.\n"),
    ('<details type="reasoning" done="true">', "</details>"),
    ("```thinking\n", "\n```\n"),
    ("Thinking Process:\n", "\n\nResponse: "),
    ('{"reasoning": "', '", "answer": "'),
]


@pytest.mark.parametrize(("opens", "closes"), REASONING)
def test_reasoning_is_never_the_answer(opens, closes):
    thought = f"{opens}Let us see. The answer is A. Or"
    assert read(thought) is None
    assert read(f"{thought}{closes}") is None
    assert read(f"{thought}{closes}C") == "C"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("<think>Hmm, maybe the answer is A. Wait…", None),
        ("Maybe the answer is A. Wait…", None),
        ("The answer is A.</think>C", "C"),
        ("Answer: B\n<think>The answer is A.</think>", "B"),
        ("<think>A</think>B?<think>Answer: D</think>Answer: C", "C"),
        ("<think>a<reflection>b</reflection>Answer: A", None),
        ("(B) seemed plausible at first.\nAnswer: I don't know", None),
        ("(B) is near.\nAnswer: ???", None),
        ("(B) is near.\nAnswer: the window", None),
        ("(B) is near. I can't tell.", None),
        ("Answer: I don't know, maybe B", None),
        ("Answer: B\nOn reflection, the answer is unclear.", None),
        ("Answer: E, because A is far", None),
        ("Answer: the window. The sofa is far.", None),
        ('{"answer": "A"}\nI take that back.\nAnswer: C', "C"),
        ('Answer: C\n{"answer": "A"}', "A"),
        ('{"final_answer": "B", "rejected": [{"answer": "A"}]}', "B"),
        ('{"answer": "B", "note": "A. Wait, no. Answer: C"}', "B"),
        ("{'answer': 'B'}", "B"),
        ('(B) is near. {"answer": null}', None),
        (r"\boxed{A} Then again: \boxed{C}", "C"),
        (r"\boxed{A} or \boxed{C}", None),
        ("Answer: B\nI was asked to use \\boxed{}.", "B"),
        ("The answer is A. Wait, no.", None),
        ("The answer is A. Wait, no, it's C.", "C"),
        ("The answer is A. Actually, the answer is not A.", None),
        ("Answer: A\n\nActually, it's C.", None),
        ("The answer is A. However, looking again, C is closer.", None),
        ("The answer is A. Hmm, wait", None),
        ("Answer: A\nCorrection: C", "C"),
        ("Answer: C\nI was wrong to say A.", "C"),
        ("Answer: B. Wait, let me check. Yes.", "B"),
        ("Answer: B. This answer is based on the sofa's shadow.", "B"),
        ("Answer: B. The answer is not A.", "B"),
        ("Answer: B\nIf the picture were mirrored, the answer would be A.", "B"),
        ("Answer: B\nA tempting answer is A.", "B"),
        ("If we go by the shadows, the answer is B.", "B"),
        ("To answer this, it is best to compare. (C) is nearest.", "C"),
        ("The answer to the question is (C).", "C"),
        ("Answer: Going by the picture, A is far. B is near. So B is correct.", "B"),
        ("## Answer\n\nC", "C"),
        ("Answer: B (or maybe C)", None),
        ("Answer: (A) the sofa", None),
        ("Answer: b\nIt is nearest.", "B"),
        ("The answer is ~~A~~ C", "C"),
        ("答案\uff1aB", "B"),
        ("Réponse : (C)", "C"),
        ("Die Antwort ist nicht A.", None),
        ("我认为 A 不对", None),
        ("The answer is B." + " It stands nearer to us." * 1000, "B"),
        ("The answer is B.\n" + "A, C, D, " * 30_000, "B"),
        ("<think>The answer is A. " + "And so on. " * 3000, None),
    ],
    ids=lambda value: str(value)[:60],
)  # fmt: skip
def test_the_last_declared_answer_counts(reply, expected):
    assert read(reply) == expected


@pytest.mark.parametrize(
    ("reply", "options", "expected"),
    [
        ("Answer: right", ("left", "right", "right"), "B"),
        ("Answer: (C) right", ("left", "right", "right"), "C"),
        ("It is 2.5 m.", ("5 m", "0.5 m"), None),
        ("Answer: twenty one", ("20", "1"), None),
        ("Answer: twenty one", ("20", "21"), "B"),
        ("Answer: 2 1/2", ("1", "2"), None),
        ("Answer: A glass", ("a cup", "a glass"), "B"),
        ("Answer: I don't know", ("yes", "I don't know"), "B"),
    ],
)
def test_an_option_is_named_whole(reply, options, expected):
    assert read(reply, options=options) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (r"\boxed{\frac{3}{4}\text{ m}}", "0.75 m"),
        (r"$\boxed{2\tfrac12}$ feet", "2.5 ft"),
        (r"\boxed{1{,}200\,\mathrm{mm}}", "1200 mm"),
        (r"\SI{1.5}{\metre}", "1.5 m"),
        (r"$1.2 \times 10^{-2}$ km", "0.012 km"),
        ('{"answer": "\\frac{3}{4} \\text{ m}"}', "0.75 m"),
        ('{"answer": 75, "unit": "cm"}', "75 cm"),
        ("2 1/2 feet", "2.5 ft"),
        ("2-1/2 in.", "2.5 in"),
        ("2½ ft", "2.5 ft"),
        ("1.2×10³ mm", "1200 mm"),
        ("twenty one inches", "21 in"),
        ("one hundred and three quarters cm", "100.75 cm"),
        ("two point five meters", "2.5 m"),
        ("half a meter", "0.5 m"),
        ("about a metre and a half", "1.5 m"),
        ("three quarters of an inch", "0.75 in"),
        ("5'6\"", "66 in"),
        ("5 ft. 6 1/2 in.", "66.5 in"),
        ("five foot six", "66 in"),
        ("1 m 20 cm", "120 cm"),
        ("0,750 m", "0.75 m"),
        ("1.200,5 mm", "1200.5 mm"),
        ("2 ± 0.1 m", "2 m"),
        ("3 dm", "30 cm"),
        ('{"distance_cm": 75}', "75 cm"),
        ("6 in tall", "6 in"),
        ("Answer (in cm): 75", "75 cm"),
        ('Answer: "12"', "12 m"),
        ("Answer: 2 m, or 200 cm", "2 m"),
        ("Answer: 3/4 = 0.75 m", "0.75 m"),
        ("Answer: 2 m since 1 m = 100 cm", "2 m"),
        ("The two chairs are just over 2 m apart.", "2 m"),
        *((unclear, None) for unclear in (
            r"\boxed{2\sqrt{2}} m", r"\frac{\pi}{4} m", r"\frac{1+2}{4} m", r"\boxed{3", "2*3 m",
            "2^3 m", "1 m 50", "2 x 3 m", "between 2 and 3 m", "2~3 m", "2 m (or 3 m)", "> 2 m",
            "at least 2 m", "2 m²", "2 m/s", "2 metros", "2 米", "3 furlongs", "1/0 m", "1.2.3 m",
            "nineteen eighty cm", "point five meters", "two and a", "50%",
        )),
    ],
)  # fmt: skip
def test_a_length(reply, expected):
    reply = f"Answer: {reply}" if reply.startswith(">") else reply
    value, _, unit = (expected or "").partition(" ")
    found = read(reply, "quantity", (), text="How far is it, in metres?")
    assert found == (expected and {"value": float(value), "unit": unit})


@pytest.mark.parametrize(
    ("asked", "reply", "expected"),
    [
        ("What does the gauge read?", "4.5 bar", "4.5 bar"),
        ("What does the gauge read?", "Of the 2 gauges, the near one shows 4½ bars.", "4.5 bar"),
        ("What does the gauge read?", "Answer: 4.5 bar, or 450 kPa", "4.5 bar"),
        ("What does the gauge read?", "Answer: 4.5 bar or 5 bar", None),
        ("What does the gauge read?", "120 mm Hg", "120 mmHg"),
        ("What is the pressure, in psi?", "Answer: 65", "65 psi"),
        ("What is the temperature?", r"$\boxed{-5^\circ\text{C}}$", "-5 °C"),
        ("What is the temperature?", "twenty one degrees Celsius", "21 °C"),
        ("What is the floor's area?", "Answer: 12 m²", "12 m2"),
        ("What is the floor's area?", "Answer: 12 square feet", "12 ft2"),
        ("How fast is it?", "60 miles per hour", "60 mph"),
        ("How fast is it?", "60 cm per minute", None),
        ("How heavy is it?", "Answer: 5kg", "5 kg"),
        ("How much does it hold?", "half a litre", "0.5 l"),
        ("How long does it take?", "Answer: 3 seconds", "3 s"),
        ("How long does it take?", "Answer: 2 h 30 min", None),
        ("How long does it take?", "Answer: 2 hours and a half", None),
        ("How far is it, in furlongs?", "It is 3 furlongs.", "3 furlong"),
        ("How far is the chair?", "Answer: 2 chairs", None),
        ("How far is it?", "After 3 seconds, it is 2 m in front.", "2 m"),
    ],
)
def test_a_quantity_keeps_its_own_unit(asked, reply, expected):
    value, _, unit = (expected or "").partition(" ")
    found = read(reply, "quantity", (), text=asked)
    assert found == (expected and {"value": float(value), "unit": unit})


@pytest.mark.parametrize(
    ("kind", "reply", "expected"),
    [
        ("count", "twenty one", 21),
        ("count", "There are a hundred and five.", 105),
        ("count", "Answer: two dozen", 24),
        ("count", "Answer: half a dozen", 6),
        ("count", "Answer: 1 200", 1200),
        ("count", "Answer: 5 (3 red and 2 blue)", 5),
        ("count", "Answer: 3 out of 5", 3),
        ("count", "Answer: 2 red + 3 blue = 5", 5),
        ("count", "In image 1, the 2nd shelf holds 4 cups.", 4),
        ("count", "There are 4.\nAnswer: 2 1/2", None),
        ("count", "Answer: 3 red and 2 blue", None),
        ("count", "Answer: 3 rows of 4", None),
        ("count", "Answer:\n1. a chair\n2. a stool\n\nTotal: 2", None),
        ("count", "Answer: 10+", None),
        ("count", "Answer: -3", None),
        ("count", "Answer: 2k", None),
        ("count", "There are 3 or more.", None),
        ("count", "I am 90% sure of several.", None),
        ("quantity", "Answer: 2.5 times", 2.5),
        ("quantity", "Answer: \u22121.5", -1.5),
        ("score", "Answer: 7 out of 10", 7),
        ("score", "Answer: 7/10", None),
        ("direction", r"\boxed{22\frac{1}{2}^\circ}", 22.5),
        ("direction", "Answer: forty-five degrees clockwise", 315),
        ("direction", "Answer: 45° counter-clockwise", 45),
        ("direction", "Answer: 45° east of north", None),
        ("boolean", "Yes.\nAnswer: cannot be determined", None),
        ("points", '{"y": 0.3, "x": 0.8}', [[0.8, 0.3]]),
        ("points", '[{"y": 0.3, "x": 0.8}, {"x": 0.1, "y": 0.2}]', [[0.8, 0.3], [0.1, 0.2]]),
        ("points", '{"y": 0.3, "label": "cup", "x": 0.8}', [[0.8, 0.3]]),
        ("points", "y: 0.3\nx: 0.8", [[0.8, 0.3]]),
        ("points", "Answer: (y, x) = (0.3, 0.8)", [[0.8, 0.3]]),
        ("points", "I give [row, col].\nAnswer: [0.3, 0.8]", [[0.8, 0.3]]),
        ("points", '{"answer": [0.3, 0.8], "order": "yx"}', [[0.8, 0.3]]),
        ("points", '{"point_yx": [0.3, 0.8]}', [[0.8, 0.3]]),
        ("points", "(y, x) = (0.3, 0.8).\nAnswer: [[0.8, 0.3]]", [[0.8, 0.3]]),
        ("points", "Answer: (0.3, 0.8), with y first", [[0.8, 0.3]]),
        ("points", "It is in the top, left corner, at (0.3, 0.1).", [[0.3, 0.1]]),
        ("points", "Answer: [[0.3, 0.4]]\n\nIt spans left: 0.2, right: 0.4.", [[0.3, 0.4]]),
        ("points", '{"x": 320, "y": 120, "units": "pixels"}', [[0.5, 0.25]]),
        ("points", "Answer: (80%, 30%)", [[0.8, 0.3]]),
        ("points", "Answer: (320, 120) in pixels", [[0.5, 0.25]]),
        ("points", "On a 0-1000 scale, it is at (800, 300).", [[0.8, 0.3]]),
        ("points", r"$\left(\frac{1}{2}, \frac{1}{4}\right)$", [[0.5, 0.25]]),
        ("points", "Answer: not (0.1, 0.1) but (0.5, 0.5)", [[0.5, 0.5]]),
        ("points", "Answer: (0.1, 0.1) or (0.5, 0.5)", None),
        ("points", "The jar is at (0.1, 0.1). The cup is at (0.5, 0.5).", None),
        ("points", "Answer: (0.8, 0.3), measured from the bottom left", None),
        ("points", "Answer: [[0.1, 0.2], [0.3, 0.4], [0.5,", None),
        ("points", "Answer: (0.1, 0.2), (0.3-0.4, 0.5)", None),
        ("points", "Answer: (80%, 0.3)", None),
        ("points", "It is at (0.1, 0.1).\nAnswer: nowhere", None),
        ("boxes", "Answer: []", []),
        ("boxes", "I looked at [0.1, 0.1, 0.2, 0.2].\nAnswer: none", []),
        ("boxes", "Answer: [[0, 0, 0.5, 0.5], [0.5, 0, 1, 1]]", [[0, 0, 0.5, 0.5], [0.5, 0, 1, 1]]),
        ("boxes", '[{"y": 0.2, "x": 0.1, "w": 0.4, "h": 0.4}]', [[0.1, 0.2, 0.5, 0.6]]),
        ("boxes", "Answer: [[0, 0, 0.5, 0.5], [0.5, 0.5]]", None),
        ("boxes", "Answer: I cannot tell", None),
        ("box", '{"ymin": 0.2, "xmin": 0.1, "ymax": 0.6, "xmax": 0.5}', [0.1, 0.2, 0.5, 0.6]),
        ("box", "top=0.2, left=0.1, width=0.4, height=0.4", [0.1, 0.2, 0.5, 0.6]),
        ("box", '{"cx": 0.3, "cy": 0.4, "w": 0.4, "h": 0.4}', [0.1, 0.2, 0.5, 0.6]),
        ("box", "Answer: [0.1, 0.2, 0.4, 0.4] as [x, y, w, h]", [0.1, 0.2, 0.5, 0.6]),
        ("box", "[ymin, xmin, ymax, xmax]: [0.2, 0.1, 0.6, 0.5]", [0.1, 0.2, 0.5, 0.6]),
        ("box", "Answer: [x1, y1, x2, y2] = [0.1, 0.2, 0.5, 0.6]", [0.1, 0.2, 0.5, 0.6]),
    ],
)  # fmt: skip
def test_other_kinds(kind, reply, expected):
    assert read(reply, kind, ()) == expected
