import json
from pathlib import Path
from xml.etree import ElementTree

import provise

SVG = "{http://www.w3.org/2000/svg}"


def plotted(rows, score="s"):
    Path("t.json").write_text(json.dumps(rows))
    provise.agree("aghi-qa", "t.json", score=score, human="h", plot="plots/a.svg")
    return ElementTree.parse("plots/a.svg").getroot()


def texts(root):
    return {node.text: node for node in root.iter(f"{SVG}text")}


def test_each_point_lies_at_its_ticks_in_its_generators_colour():
    root = plotted([{"s": 10 * n, "h": n % 2 + 1, "generator": "ab"[n % 2]} for n in range(1, 5)])
    ticks, points = texts(root), {dot.get("cx"): dot for dot in root.iter(f"{SVG}circle")}
    first, second = points[ticks["10"].get("x")], points[ticks["20"].get("x")]
    assert len(points) == 4
    assert (first.get("cy"), second.get("cy")) == (ticks["2"].get("y"), ticks["1"].get("y"))
    assert float(first.get("cy")) < float(second.get("cy"))
    assert first.get("fill") != second.get("fill")


def test_users_text_stays_text():
    name = '<script>"&</script>'
    root = plotted([{name: n, "h": n, "generator": "<b>\x01"} for n in range(20)], score=name)
    assert {name, "<b> "} <= texts(root).keys()
    assert not list(root.iter(f"{SVG}script"))
    assert len(list(root.iter(f"{SVG}polyline"))) == 1
