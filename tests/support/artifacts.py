"""Small artifacts in the format of the paper's authors, with prompts of our own."""

import hashlib
import json
from pathlib import Path

import yaml
from PIL import Image, ImageDraw, ImageEnhance, ImageFont

import provise
from tests.support.packages import lettered, record, scene, write_package

MAGENTA, CYAN, GREEN, YELLOW = "#FF00FF", "#00FFFF", "#00FF00", "#FFFF00"
HUES = {MAGENTA: (140, 179), CYAN: (80, 100), GREEN: (35, 90), YELLOW: (18, 40)}
SIZE = (640, 480)
GRAPH, JUDGED = "agentic_parser_ops_protocol", "agentic_vlm_protocol"


def task(reader, prompt="Draw this: {question}", metric="accuracy", **settings):
    return {"protocol": reader, "prompt": prompt, "metric": metric, "protocol_config": settings}


def write_artifact(tasks, specs={}, name="tiny"):  # noqa: B006
    folder = Path("clone/configs/protocols", name, "configs")
    folder.mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump({"benchmark": name, "tasks": tasks}, sort_keys=False).encode()
    (folder / f"{name}.yaml").write_bytes(text)
    frozen = {"protocol_artifact": {"config_sha256": hashlib.sha256(text).hexdigest()}}
    (folder / f"{name}.agentic_manifest.json").write_text(json.dumps(frozen))
    Path("clone/configs/protocol_specs").mkdir(exist_ok=True)
    for reader, spec in specs.items():
        Path(f"clone/configs/protocol_specs/{reader}.yaml").write_text(yaml.safe_dump(spec))
    return folder.parent


def op(name, operator, *inputs, **params):
    return {"id": name, "op": operator, "inputs": list(inputs), "params": params}


def new_colour(name, colour):
    bounds = {"lower": [HUES[colour][0], 110, 110], "upper": [HUES[colour][1], 255, 255]}
    return [
        op(f"{name} now", "hsv_color_mask", "drawn", **bounds),
        op(f"{name} before", "hsv_color_mask", "source", **bounds),
        op(f"{name} new", "mask_subtract", f"{name} now", f"{name} before"),
        op(f"{name} mask", "morphology", f"{name} new", operation="close"),
    ]


def largest(name, colour):
    return [
        *new_colour(name, colour),
        op(f"{name} all", "connected_components", f"{name} mask"),
        op(f"{name} large", "filter_components", f"{name} all", min_area=40),
        op(name, "select_largest", f"{name} large"),
    ]


def graph(*steps, metric="accuracy", **settings):
    loaded = [op("raw", "load_generated"), op("source", "load_source", index=0)]
    steps = [*loaded, op("drawn", "align_to_reference", "raw", "source"), *steps]
    pipeline = {"steps": steps, "output": steps[-1]["id"]}
    return task(GRAPH, metric=metric, parser_pipeline=pipeline, **settings)


PAIR = [*largest("first", MAGENTA), *largest("second", CYAN)]
GRAPHS = {
    "point": task("agentic_point_marker", metric="point_in_mask"),
    "count": task("instance_marker_count", metric="exact_count"),
    "zone": graph(
        *PAIR,
        *new_colour("zone", GREEN),
        op("centre", "component_centroid", "first"),
        op("holds", "point_in_mask", "centre", "zone mask"),
    ),
    "relation": graph(
        *PAIR,
        op("side", "component_relation", "first", "second", mode={"$config": "axis"}),
        op("choice", "map_relation_to_choice", "side"),
        axis="horizontal",
    ),
    "length": graph(
        *PAIR,
        *largest("line", YELLOW),
        op("crop", "crop_dimension_label", "drawn", "line"),
        op("read", "ocr_measurement", "crop", unit_hint={"$config": "unit", "default": "cm"}),
        op("length", "validate_dimension_between", "read", "first", "second", "line"),
        metric="qspatial_ratio",
    ),
}


def drawing(*pens, size=SIZE):
    """On a scene so pale that none of it is within their bounds of colour."""
    image = ImageEnhance.Color(Image.fromarray(scene(1, SIZE))).enhance(0.25)
    for pen in pens:
        pen(ImageDraw.Draw(image, "RGBA"))
    return image.resize(size)


def disk(x, y, colour, radius=12):
    return lambda pen: pen.circle((x, y), radius, colour)


def outline(x, y, colour):
    return lambda pen: pen.rectangle((x - 50, y - 60, x + 50, y + 60), outline=colour, width=7)


def square(x, y, colour=MAGENTA, half=18):
    return lambda pen: pen.rectangle((x - half, y - half, x + half, y + half), colour)


def wash(left, right):
    return lambda pen: pen.rectangle((left, 100, right, 400), GREEN + "90")


def dimension(words, start=(175, 240), end=(465, 240)):
    def draw(pen):
        pen.line((start, end), YELLOW, 7)
        pen.rectangle((330, 120, 470, 175), "white")
        pen.text((340, 127), words, "black", ImageFont.load_default(36))

    return draw


SIDES = {"choices": lettered("to the right", "to the left"), "answer_type": "choice"}
YES_OR_NO = {"choices": lettered("yes", "no"), "answer_type": "boolean"}
ANCHORS = outline(120, 240, MAGENTA), outline(520, 240, CYAN)
IN_CENTIMETRES = {"answer_type": "number", "metadata": {"answer_unit": "centimeter"}}
# For each sort of graph: records, and a drawing of each one's answer.
CASES = {
    "point": [
        (
            {
                "answer": None,
                "answer_type": "points",
                "evaluation": {"mask_path": "assets/mask.png"},
            },
            [disk(320, 240, CYAN)],
        )
    ],
    "count": [({"answer": 3}, [disk(x, 200, GREEN, 16) for x in (100, 300, 500)])],
    "zone": [
        (
            YES_OR_NO | {"answer": "yes"},
            [wash(40, 300), disk(150, 250, MAGENTA), disk(400, 250, CYAN)],
        ),
        (
            YES_OR_NO | {"answer": "no"},
            [wash(440, 620), disk(150, 250, MAGENTA), disk(400, 250, CYAN)],
        ),
    ],
    "relation": [
        (SIDES | {"answer": "B"}, ANCHORS),
        (SIDES | {"answer": "A"}, [outline(520, 240, MAGENTA), outline(120, 200, CYAN)]),
    ],
    "length": [(IN_CENTIMETRES | {"answer": 150}, [*ANCHORS, dimension("1.5 m")])],
}


def pale_package(records):
    write_package("bench", records)
    drawing(size=(320, 240)).save("bench/assets/0.png")
    return "bench"


def drawn_package(cases, size=SIZE):
    """`bench`, and `drawn` with a drawing for each record's fields and pens."""
    Path("drawn").mkdir(exist_ok=True)
    source = {"media": [{"path": "assets/source.png", "role": "primary"}]}
    records = [record(f"q{n}", **{"input": source} | fields) for n, (fields, _) in enumerate(cases)]
    write_package("bench", records)
    drawing().save("bench/assets/source.png", compress_level=1)
    for number, (_, pens) in enumerate(cases):
        drawing(*pens, size=size).save(f"drawn/q{number}.png", compress_level=1)


def read(entry, cases, **options):
    """The results of one task of an artifact."""
    drawn_package([({"task": "t"} | fields, pens) for fields, pens in cases])
    artifact = write_artifact({"t": entry})
    return provise.run("bench", "folder:drawn", protocols=artifact, **options).results
