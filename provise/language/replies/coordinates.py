"""The coordinates in a passage, in the order and on the scale that the reply says they are."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from provise.core.answers import Point
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.language.replies.passages import NoAnswerGiven, Passage

Array = NDArray[np.float64]

# What each name of a coordinate stands for. A digit says which point it belongs to.
_MEANINGS = {
    "x": r"x|col|column|horizontal",
    "y": r"y|row|vertical",
    "x1": r"x_?(?:min|left|start)|(?:min|start|top_?left)_?x|left",
    "y1": r"y_?(?:min|top|start)|(?:min|start|top_?left)_?y|top",
    "x2": r"x_?(?:max|right|end)|(?:max|end|bottom_?right)_?x|right",
    "y2": r"y_?(?:max|bottom|end)|(?:max|end|bottom_?right)_?y|bottom",
    "cx": r"cx|xc|x_?cent(?:er|re)|cent(?:er|re)_?x",
    "cy": r"cy|yc|y_?cent(?:er|re)|cent(?:er|re)_?y",
    "w": r"w|width",
    "h": r"h|height",
}
_NAME = rf"(?<!\w)(?:[xy]_?\d{{1,3}}|{'|'.join(_MEANINGS.values())})(?:[-_ ]coord\w*)?(?!\w)"
_PLAIN = r"(?:\d{1,20}(?:\.\d{0,30})?|\.\d{1,30})"
_NUMBER = rf"(?>[-+]?{_PLAIN}(?:e[-+]?\d\d?)?(?: ?/ ?{_PLAIN})?(?: ?(?:%|px\b|pixels?\b))?)"
_VALUE = re.compile(_NUMBER, re.IGNORECASE)
_NAMED = re.compile(
    rf"""["']?({_NAME})["']? ?(?:[:=≈]|is\b) ?["']?({_NUMBER})(?!,?\d| ?[-–×+/^]? ?\d)["']?""",
    re.IGNORECASE,
)
_BETWEEN = rf"""[\s,;]*+(?:and |(?!"{_NAME})"\w+": ?(?:"[^"]*"|[\w.]+),\s*)*"""
_RECORD = re.compile(
    rf"(?:[({{]\s*)?{_NAMED.pattern}(?:{_BETWEEN}{_NAMED.pattern})+(?:\s*[)}}](?![)}}]))?",
    re.IGNORECASE,
)
_QUOTED = rf"""["']?{_NUMBER}["']?"""
_LIST = rf"{_QUOTED}(?:(?:\s*[,;]\s*|\s+){_QUOTED})+"
_GROUP = re.compile(rf"[(\[]\s*({_LIST})[\s,]*[)\]](\s*,?\s*[)\]])?", re.IGNORECASE)
_LEGEND = re.compile(
    rf"[(\[] ?{_NAME}(?: ?, ?{_NAME})+ ?[)\]]|"
    r"\b[xy](?:, ?| then | before |-)[xy]\b(?! ?[:=≈] ?[-.\d])|"
    r"(?<![a-z])(?:yx|yxyx|xywh|cxcywh)\b",
    re.IGNORECASE,
)
_IN_ORDER = "\ue002"  # Before a point whose numbers had names, and have been put in order.
_DENIED = re.compile(r"(?:\bnot|n't|\binstead of|\bthan)(?: \w+){0,3} \Z", re.IGNORECASE)
# What is left of a point that was misspelt or cut off.
_REMAINS = re.compile(r"[(\[]\s*[-+~]?\.?\d[^()\[\]\na-z]{0,40}?(?:[,;] ?[-+~\\(]?[.\d\\(?]|\s*\Z)")
_SENTENCE_END = re.compile(r"(?<=[)\]a-z][.!]) (?=[A-Z])")
_SAID_SCALES = {
    "pixels": r"\d ?px\b|\bin pixels\b|[)\]] ?\(?(?:pixels|px)\b|\bpixel (?:coord|position|space)|"
    r'": ?"(?:pixels?|px)"',
    "percent": r"\d ?%(?= ?[\"']?[,;)\]])|[)\]] ?\(?(?:%|percent)|\b(?:in|as) percent|"
    r'": ?"(?:%|percent)',
    "thousandths": r"\b0 ?(?:-|–|to) ?1,?000\b|\bthousandths\b|\bout of 1,?000\b",
    "fractions": r"\b0 ?(?:-|–|to) ?1\b(?![.,]?\d)|\b(?:as|in) fractions\b",
}
_OTHER_ORIGIN = re.compile(
    r"\b(?:origin|measured|counted)\b[^.\n]{0,20}\b(?:bottom|lower|cent)|\by (?:\w+ ){0,2}up\b",
    re.I,
)
_NEAR = 40  # Characters.


def lists_of_points(passage: Passage, question: Question, stated: Point) -> list[Array]:
    """Each list as (x, y) in 0–1. `stated` is the bottom right corner, on the prompt's scale."""
    text = re.sub(r"<(point|box)>([^<(\[]*)</\1>", r"[\2]", passage.text)
    if passage.declared:
        text = re.sub(rf"\A{_LIST}(?=\.?$| \(?in\b)", r"[\g<0>]", text, flags=re.MULTILINE)
    text = _RECORD.sub(lambda record: _as_groups(record[0], question), text)
    if not (own := _own_part(text, passage, question)):
        return []
    lead = _GROUP.split(passage.before.rpartition("\n")[2])[-1]
    context = re.sub(r"\by first\b", "yx", f"{lead} {own}")
    if _OTHER_ORIGIN.search(context):
        raise NoAnswerGiven("the reply's coordinates are not from the top left corner")
    runs = list(_runs(own, _legend(context, passage), question))
    return _in_fractions(runs, context, question, stated) if runs else []


def _own_part(text: str, passage: Passage, question: Question) -> str:
    """The paragraph or sentence that gives the answer."""
    paragraphs = [part for part in text.split("\n\n") if _GROUP.search(part)]
    if not paragraphs:
        return ""
    if passage.declared and _GROUP.search(paragraphs[0].partition("\n")[0]):
        return re.split(r"\n(?=[A-Za-z])(?!Point\b)", _SENTENCE_END.split(paragraphs[0])[0])[0]
    sentences = [part for part in _SENTENCE_END.split(paragraphs[-1]) if _GROUP.search(part)]
    if len(sentences) > 1 and re.match(r"(?:So|Thus|Therefore|Hence)\b", sentences[-1]):
        return sentences[-1]
    if len(sentences) > 1 and question.kind == "points":
        raise NoAnswer("the reply names several places and settles on none")
    return paragraphs[-1]


def _meaning(name: str) -> str:
    name = re.sub(r"[-_ ]coord\w*", "", name.lower())
    known = (meant for meant, names in _MEANINGS.items() if re.fullmatch(names, name))
    return next(known, name.replace("_", ""))


def _legend(context: str, passage: Passage) -> list[str] | None:
    """The order that the reply gives its numbers in, such as `(y, x)`, unless it is the usual."""

    def unusual(text: str) -> list[list[str]]:
        spelt = (re.findall(rf"{_NAME}|then|c?[xywh]", m[0], re.I) for m in _LEGEND.finditer(text))
        orders = [[_meaning(name) for name in names if name != "then"] for names in spelt]
        paired = [names for names in orders if any("x" in name for name in names)]
        axes = ["".join(name[0] for name in names) for names in paired]
        if len({own.replace("xy", "") == "" for own in axes}) > 1:
            raise NoAnswer("the reply gives its coordinates in two orders")
        return [names for names, own in zip(paired, axes, strict=True) if own.replace("xy", "")]

    if orders := unusual(context):
        return orders[-1]
    # In another line it may describe the answer, or only a step on the way.
    others = [
        line for line in (passage.before + passage.text).split("\n") if not _GROUP.search(line)
    ]
    if not _LEGEND.search(context) and (orders := unusual("\n".join(others))):
        if any(_GROUP.search(line) for line in passage.before.split("\n")):
            raise NoAnswer("the reply leaves the order of its coordinates in doubt")
        return orders[-1]
    return None


def _as_groups(record: str, question: Question) -> str:
    names, values = zip(*_NAMED.findall(record), strict=True)
    try:
        points = _ordered(list(map(_meaning, names)), values, question)
    except NoAnswer:
        return "(0, ?)"  # This spoils the reply only if it stands with the answer.
    unit = "%" if "%" in values[0] else "px" if "p" in values[0].lower() else ""
    return ", ".join(f"{_IN_ORDER}({x:.12f}{unit}, {y:.12f}{unit})" for x, y in points) or record


def _number(text: str) -> float:
    above, _, below = re.sub(r" |%|px|pixels?", "", text.lower()).partition("/")
    if below and not float(below):
        raise NoAnswer("a coordinate in the reply is no number")
    return float(above) / float(below or 1)


def _ordered(names: Sequence[str], values: Sequence[str], question: Question) -> list[Point]:
    """Points as (x, y). A name that comes again starts another point."""
    if len({"%" in value for value in values}) > 1:
        raise NoAnswer("the reply leaves the scale of its coordinates in doubt")
    records: list[dict[str, float]] = [{}]
    for name, value in zip(names, values, strict=True):
        if name in records[-1]:
            records.append({})
        records[-1][name] = _number(value)
    points, asks_for_box = [], question.kind in ("box", "boxes")
    for record in records:
        size = [record.pop(side) for side in "wh" if side in record]
        tags = sorted({name.strip("xy") for name in record}, key=lambda tag: tag.zfill(3))
        pairs = [("cx", "cy") if tag == "c" else (f"x{tag}", f"y{tag}") for tag in tags]
        if not all(name in record for pair in pairs for name in pair):
            raise NoAnswer("the reply's coordinates are not (x, y) pairs")
        own = [(record[x], record[y]) for x, y in pairs]
        if len(own) == 1 and len(size) == 2 and tags != ["c"] and not asks_for_box:
            raise NoAnswer("the reply gives a box, which was not asked for")
        if len(own) == 1 and len(size) == 2 and asks_for_box:
            corner = np.subtract(own[0], np.divide(size, 2) if tags == ["c"] else 0)
            own = [tuple(corner), tuple(corner + size)]
        points += own
    return points


def _runs(text: str, legend: Sequence[str] | None, question: Question) -> Iterator[Array]:
    if _REMAINS.search(_GROUP.sub(" ", text)) or text.count("[") > text.count("]"):
        raise NoAnswer("some of the reply's coordinates cannot be read")
    run: list[Point] = []
    for group in _GROUP.finditer(text):
        before = text[max(group.start() - _NEAR, 0) : group.start()]
        if _DENIED.search(before):
            continue
        values = _VALUE.findall(group[1])
        if run and re.search(r"\b(?:or|maybe|perhaps) \Z", before):
            raise NoAnswer("the reply gives more than one answer")
        boxed = question.kind == "points" and len(values) == 4 and "box" in before.lower()
        decimal_commas = re.search(r"(?<![\d.])0,\d+(?:[;,] | )", group[1]) and "." not in group[1]
        names = legend if legend and not before.endswith(_IN_ORDER) else ("x", "y")
        if boxed or decimal_commas or len(values) % len(names):
            raise NoAnswer("the reply's coordinates are not (x, y) pairs")
        run += _ordered([*names] * (len(values) // len(names)), values, question)
        if run and (group[2] or len(values) > 2):
            yield np.array(run)
            run = []
    if run:
        yield np.array(run)


def _in_fractions(
    runs: list[Array], context: str, question: Question, stated: Point
) -> list[Array]:
    scales: dict[str, Point] = {
        "percent": (100, 100),
        "thousandths": (1000, 1000),
        "fractions": (1, 1),
    }
    if question.images:
        scales["pixels"] = (question.images[0].width, question.images[0].height)
    said = [name for name, words in _SAID_SCALES.items() if re.search(words, context, re.I)]
    written = np.concatenate(runs)
    small = bool((written < 1).all() and written.any())
    if said == ["pixels"] and small:  # "The normalised pixel coordinates".
        said = []
    if len(said) > 1 or not set(said) <= scales.keys():
        raise NoAnswer("the reply leaves the scale of its coordinates in doubt")
    scale = scales[said[0]] if said else stated
    if not ((written >= 0) & (written / scale <= 1 + 1e-9)).all():
        bounds = f"0–{scale[0]:g} by 0–{scale[1]:g}"
        raise NoAnswerGiven(f"the reply's coordinates are outside the stated range, {bounds}")
    if scale != (1, 1) and small and said != ["percent"]:
        raise NoAnswerGiven(
            "the reply's coordinates are fractions, which is not the stated convention"
        )
    return [(run / scale).clip(0, 1) for run in runs]
