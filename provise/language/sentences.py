"""The sentences that the rules know, for each form of question."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from provise.language.questions import bare_question, lettered_choices

_GAP = re.compile(r"<(subject|reference|viewer|facing|choices)>")
PICTURE = r"(?:the|this) (?:given |provided )?(?:image|picture|photo(?:graph)?|scene)(?: provided)?"
# Parts of sentences. <subject> and its like are gaps for names.
_PARTS = {
    "PICTURE": PICTURE,
    "VIEW": r"(?:perspective|view ?point|point of view)",
    "IS": r"(?:is|are)",
    "LIES": r"(?: (?:located|positioned|placed|situated))?",
    "FROM": r"(?:relative to|in relation to|with respect to|compared (?:to|with)|in comparison to)",
    "POSITION": r"(?:relative )?(?:position|location)",
    "WHERE": r"(?:where|in which direction|on which side)",
    "WAY": r"(?:in )?(?:which|what) (?:direction|way)",
    "TURNED": r"(?:facing|looking|pointing|heading)(?: (?:at|to|towards?))?",
    "WHICH": (
        r"(?:which|what)(?: of (?:these|the following|the listed|the two))?(?: (?P<sort>\w+))?"
    ),
    "NEAR": (
        r"(?:the )?(?:(?P<least>closer|closest|nearer|nearest)|"
        r"(?P<most>f[au]rth(?:er|est))(?: away)?)"
    ),
    "AMONG": r"(?:[,:] <choices>)?",
    "SIDES": r"(?:to |on |at )?(?:the )?(?:left|right|above|below|in front of|behind)(?: of)?",
}
# These say nothing that the other words do not, wherever they stand.
_ASIDES = (
    (
        r"^consider(?:ing)? the real-world 3d (?:locations?|orientations?)(?: and orientations)? "
        r"of the objects\."
    ),
    r"^estimate the real-world distances between objects in PICTURE\.",
    r"^considering the relative positions of (?:(?!\bfrom\b|VIEW)[^,])+,",
    r"^allowing for their distance from the camera,| ?\bin (?:the )?real (?:life|world)\b,?",
    r" ?\((?:highlighted|annotated|marked) by (?:the|an?) \w+ box\)| ?\(\w+ box\)",
    r"\nthe coordinates of bounding boxes are: .*",
    r" ?,? ?\b(?:with)?in PICTURE\b",
)
_CAMERAS_VIEW = (
    r" ?,? ?\b(?:(?:as )?seen from the camera|"
    r"from (?:the )?(?:(?:camera|viewer)'s VIEW|VIEW of the (?:camera|viewer)))\b"
)
_DEFINED_FRONT = r"(?:with|taking|considering) the camera(?:'s VIEW| lens) as the front, "
_STANDING = (
    r"(?:if (?:you|i) (?:stand|am standing|are standing)|imagine standing|when positioned|"
    r"standing) (?:at|by) <viewer>,? (?:and )?"
    r"(?:facing|(?:looking|gazing) (?:at|towards?)) <facing>[,.] "
)
_BEING = (
    r"(?:if you (?:are|were)|(?:imagine|suppose)(?: that)? you(?: are|'re| were)) <viewer>[,.] "
)
_SEEN_BY = r"from (?:<viewer>'s VIEW|the VIEW of <viewer>)"

_SENTENCES: dict[str, tuple[str, ...]] = {
    "side": (r"(?:which|what) side of <subject> (?:IS facing|faces) <reference>",),
    "place": (
        r"WHERE IS <subject>LIES FROM <reference>",
        r"how IS <subject>LIES FROM <reference>",
        (
            r"(?:(?:determine|describe|what is)|(?:can|could) you (?:describe|tell me)) the "
            r"POSITION of <subject> FROM <reference>"
        ),
        r"IS <subject>LIES SIDES or SIDES <reference>",
        rf"WHERE IS <subject>LIES {_SEEN_BY}",
        rf"{_SEEN_BY}, WHERE IS <subject>LIES(?: FROM <reference>)?",
        (
            rf"{_STANDING}(?:where (?:IS|(?:can|would) (?:you|i) find) <subject>LIES|"
            r"where should <subject> be|"
            r"IS <subject> to (?:my|your) (?:left|right),? or (?:my |your )?(?:left|right))"
        ),
        rf"{_BEING}WHERE (?:IS|would|will) <subject>(?: be)?LIES(?: (?:FROM|from) you(?:rself)?)?",
        rf"{_BEING}(?:on )?which side of you (?:IS|would) <subject>(?: be)?(?: on)?",
        (
            r"if i stand at <viewer>'s position facing where it is facing, IS <subject> "
            r"SIDES(?: me)? or SIDES me"
        ),
    ),
    "position": (
        r"where IS <subject>LIES",
        r"(?:on|in) (?:which|what) (?:side|part) of PICTURE IS <subject>LIES",
    ),
    "heading": (
        rf"(?P<away>{_DEFINED_FRONT})?WAY IS <subject> TURNED",
        r"WAY (?:does|do) <subject> (?:face|point)",
        rf"{_SEEN_BY}, WAY IS (?:he|she|it) looking",
    ),
    "depth": (
        r"WHICH IS NEAR (?:to|from) (?:the (?:camera(?: taking this photo)?|viewer)|you)AMONG",
    ),
    "distance": (
        r"WHICH IS NEAR (?:to|from) <reference>AMONG",
        (
            r"which (?:two(?: \w+)?|pair(?: of \w+)?) IS "
            r"NEAR(?: together| apart| (?:to|from) each other)?"
        ),
    ),
    "height": (
        (
            r"WHICH (?:has (?:an?|the) (?:(?P<most>higher|highest)|(?P<least>lower|lowest)) "
            r"(?:location|position))AMONG"
        ),
        (
            r"WHICH IS (?:the )?(?:(?P<most>higher|highest)|(?P<least>lower|lowest)) "
            r"(?:above|off|from) the (?:ground|floor)AMONG"
        ),
    ),
    "size": (
        (
            r"WHICH IS (?:really )?(?:the )?(?:(?P<most>(?:larg|bigg|tall|long|wid)(?:er|est))|"
            r"(?P<least>(?:small|short|narrow)(?:er|est)))AMONG"
        ),
    ),
    "whether_it_fits": (
        (
            r"(?:can|could|will|would|does) <subject> fit "
            r"(?:in(?:to|side)?|on|under|below|above|behind|beside|next to|in front of|"
            r"(?:to the )?(?:left|right) of) <reference>"
        ),
    ),
    "length": (
        (
            r"(?:what is|estimate|measure) the (?:(?:real|real-world|horizontal|vertical|minimum|"
            r"shortest) )*(?:distance|gap) between <subject> and <reference>"
        ),
        (
            r"(?:what is|estimate|measure) the (?:real |real-world )?(?:length|width|height) of "
            r"<subject>"
        ),
        r"how (?:tall|long|wide) IS <subject>",
        r"how far (?:away )?IS <subject> from <reference>",
        r"how far apart are <subject> and <reference>",
    ),
    "how_many": (
        (
            r"how many (?:instances of )?<subject>(?: (?:IS|can you see|do you see|can be seen|"
            r"appears?)(?: (?:there|visible|shown|present))?(?: "
            r"(?:in|on|at|under|near|next to|beside|behind|inside|above|below) <reference>)?)?"
        ),
        r"(?:count(?: the number of| all(?: of)?)?|what is the (?:total )?number of) <subject>",
    ),
    "order": (
        (
            r"(?:what is the order of|(?:order|list|sort)) <subject>,? from "
            r"(?:left to right|right to left|top to bottom|bottom to top)"
        ),
        (
            r"from (?:left to right|right to left|top to bottom|bottom to top), "
            r"(?:what is the order of <subject>|in (?:which|what) order are <subject>)"
        ),
    ),
    "way_through_grid": (
        (
            r"(?:in (?:the|this) (?:maze|grid), )?(?:which|what) "
            r"(?:sequence of moves|moves|path|route)(?: \([^)]*\))? leads? from \w+(?: "
            r"\w+){0,2} to \w+(?: \w+){0,2}?(?: (?:in|through) (?:the|this) (?:maze|grid))?(?: "
            r"without (?:crossing|hitting) (?:a |any )?walls?)?"
        ),
    ),
    "which_thing": (
        (
            r"(?:which|what) (?:object|thing|item|one)? ?IS "
            r"(?:SIDES|under|next to|beside|on(?: top of)?|inside) <reference>"
        ),
    ),
}  # fmt: skip


def _expanded(pattern: str) -> str:
    for name, words in _PARTS.items():
        pattern = pattern.replace(name, words)
    return pattern


@cache
def _compiled() -> list[tuple[str, re.Pattern[str]]]:
    def with_gaps(pattern: str) -> str:
        numbers = iter(range(99))  # A name may have a gap in each of two alternatives.
        return _GAP.sub(lambda gap: f"(?P<{gap[1]}_{next(numbers)}>[^?]+?)", pattern)

    return [
        (form, re.compile(with_gaps(_expanded(sentence)), re.IGNORECASE))
        for form, sentences in _SENTENCES.items()
        for sentence in sentences
    ]


def bare_sentence(text: str) -> tuple[str, bool]:
    """The question alone, and whether it named the camera's point of view."""
    text = bare_question(lettered_choices(text)[0]).replace("\u2019", "'")
    for aside in _ASIDES:
        text = re.sub(_expanded(aside), "", text.strip(), flags=re.IGNORECASE)
    text, named = re.subn(_expanded(_CAMERAS_VIEW), "", text, flags=re.IGNORECASE)
    return " ".join(text.split()).strip(" ,").rstrip("?. "), bool(named)


def matches(sentence: str) -> Iterator[dict[str, Any]]:
    """For each known sentence that this may be, a meaning's fields, and any `sort` or `choices`."""
    for form, pattern in _compiled():
        if not (found := pattern.fullmatch(sentence)):
            continue
        groups = {name: words for name, words in found.groupdict().items() if words}
        names, template = {"sort": groups["sort"]} if "sort" in groups else {}, sentence
        for gap in sorted((name for name in groups if "_" in name), key=found.start, reverse=True):
            role = gap.partition("_")[0]
            names[role] = groups[gap]
            template = f"{template[: found.start(gap)]}<{role}>{template[found.end(gap) :]}"
        extreme = next((end for end in ("most", "least") if end in groups), None)
        front = "away" if "away" in groups else "towards"
        yield names | {"form": form, "extreme": extreme, "front": front, "template": template}
