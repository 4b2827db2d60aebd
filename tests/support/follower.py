"""A stand-in for a VLM that follows a prompt. It is not a model: it knows a few phrases."""

import json
import re


def is_following(call):
    return "shapes" in (call.schema or {}).get("properties", ())


def shape(kind, colour, *points, **more):
    return {"kind": kind, "colour": colour, "points": [{"x": x, "y": y} for x, y in points], **more}


def told(call):
    """The prompt that is under test, and the made-up answer."""
    prompt = json.loads(re.search(r"as a JSON string: (.*)", call.prompt)[1])
    return prompt, call.prompt.rpartition("The made-up answer: ")[2]


def follow(call):
    """It draws a letter, stars, a dot or a square in a slot, whichever the prompt speaks of."""
    prompt, answer = told(call)
    colours = re.findall(r"#[0-9A-F]{6}", prompt)
    if "star" in prompt:
        places = [(0.15 + 0.2 * (n % 4), 0.2 + 0.25 * (n // 4)) for n in range(int(answer))]
        zero = shape("ring", colours[1], (0.5, 0.5), size=0.3)
        shapes = [shape("star", colours[0], *places, size=0.08) if places else zero]
    elif answer.startswith("points"):
        places = json.loads(re.search(r"\[.*\]", answer)[0])
        shapes = [shape("dot", colours[0], *places, size=0.04)]
    elif "write the letter" in prompt:
        shapes = [shape("text", colours[0], (0.5, 0.5), text=answer[7], size=0.2)]
    else:
        slots = int(re.search(r"(\d+) slots", prompt)[1])
        x = (ord(answer[7]) - ord("A") + 0.5) / slots
        x = 1 - x if "right to left" in prompt else x
        shapes = [shape("rectangle", colours[0], (x - 0.04, 0.86), (x + 0.04, 0.96))]
    return json.dumps({"possible": True, "shapes": shapes})
