"""Find what a question means, by rules that account for every word of it.

A question must be one of the sentences below, with plain names of things in its gaps. Any other has
no known meaning, and gets a code: a drawing of the wrong thing is worse.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from provise.core.errors import InputError
from provise.core.meanings import Meaning
from provise.core.samples import Question
from provise.core.schema import validated
from provise.language.bearings import bearings
from provise.language.choice_words import own_words
from provise.language.claims import claim_in
from provise.language.directions import FRONT
from provise.language.names import CAMERA, is_name, plain_name
from provise.language.questions import bare_question, lettered_choices
from provise.language.units import METRES, asked_unit, known_unit

# Parts of sentences. <subject> and its like are gaps for names.
_PARTS = {
    "PICTURE": (
        r"(?:the|this) (?:given |provided )?(?:image|picture|photo(?:graph)?|scene)(?: provided)?"
    ),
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
_CHOSEN_THINGS = ("distance", "height", "size", "which_thing")
_ANY_THING = re.compile(r"(object|thing|item|one|point|person|animal)s?", re.IGNORECASE)
_NOT_ON_A_PLAN = re.compile(r"\b(ground|floor|ceiling|sky|horizon)$", re.IGNORECASE)
_GAP = re.compile(r"<(subject|reference|viewer|facing|choices)>")
# What follows "how many" and is no set of things that could each bear a mark.
_NOT_COUNTED = re.compile(
    r"\b(degrees|times|steps|turns|moves|seconds|minutes|hours|days|years|percent|pixels|kinds|"
    r"types|sorts|colou?rs|shapes|categories|classes|ways|pairs|groups|rows|columns|layers|more|"
    r"fewer|less|different|distinct|unique|hidden|missing|invisible|total|square|cubic|"
    r"calories|dollars|euros|cents|goals|points)\b",
    re.IGNORECASE,
)
_MEASURES = re.compile(
    r"how (?:far|long|tall|high|wide|deep|big|large|much|heavy|fast|old)\b|what is the (?:\w+ )?"
    r"(?:length|width|height|depth|distance|size|area|volume|angle)\b",
    re.IGNORECASE,
)
_IN_UNITS = re.compile(r",? ?\(?(?:measured )?\bin ((?:square |cubic )?\w+)\)?$", re.IGNORECASE)
_OWN_SIDE = re.compile(r"(\b(its|his|her|their)|'s) (own )?(left|right|front|back)\b")
_LONGEST_QUESTION = 400  # Characters. A longer one says more than any sentence here.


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


def _sentence(text: str) -> tuple[str, bool]:
    """The question alone, and whether it named the camera's point of view."""
    text = bare_question(lettered_choices(text)[0]).replace("\u2019", "'")
    for aside in _ASIDES:
        text = re.sub(_expanded(aside), "", text.strip(), flags=re.IGNORECASE)
    text, named = re.subn(_expanded(_CAMERAS_VIEW), "", text, flags=re.IGNORECASE)
    return " ".join(text.split()).strip(" ,").rstrip("?. "), bool(named)


def _matches(sentence: str) -> Iterator[dict[str, Any]]:
    for form, pattern in _compiled():
        if found := pattern.fullmatch(sentence):
            groups = {name: words for name, words in found.groupdict().items() if words}
            names = {name.partition("_")[0]: words for name, words in groups.items() if "_" in name}
            template = sentence
            for name in sorted((n for n in groups if "_" in n), key=found.start, reverse=True):
                gap = f"<{name.partition('_')[0]}>"
                template = template[: found.start(name)] + gap + template[found.end(name) :]
            extreme = next((end for end in ("most", "least") if end in groups), None)
            front = "away" if "away" in groups else "towards"
            names |= {"sort": groups["sort"]} if "sort" in groups else {}
            yield names | {"form": form, "extreme": extreme, "front": front, "template": template}


def _lists_the_choices(words: str, question: Question) -> bool:
    listed = {plain_name(each).lower() for each in re.split(r",? or |, ", words)}
    return listed == {plain_name(own_words(option)).lower() for option in question.options}


def _is_complete(found: dict[str, Any], question: Question, from_camera: bool) -> bool:
    """Whether the names are plain, and the choices leave no doubt of the sense."""
    form = found["form"]
    names = {
        role: found[role] for role in ("subject", "reference", "viewer", "facing") if role in found
    }
    if form == "side" and CAMERA.fullmatch(names["reference"]):
        del names["reference"]
    if not all(map(is_name, names.values())) or (from_camera and "viewer" in names):
        return False
    if "choices" in found and not _lists_the_choices(found.pop("choices"), question):
        return False
    if "viewer" not in names and any(_OWN_SIDE.search(own_words(o)) for o in question.options):
        return False
    sort = found.pop("sort", "thing")
    if form in _CHOSEN_THINGS:
        return _chooses_a_thing(found, sort, question)
    if form == "position":
        # "Where is the man's watch?" may ask for his own left, unless it names the picture.
        in_picture = from_camera or re.search(_PARTS["PICTURE"], question.text, re.IGNORECASE)
        return bool(in_picture or not re.search(r"'s | (on|in|of) ", found["subject"]))
    if form == "heading":
        return _has_one_front(question, from_camera)
    if form == "how_many":
        counted = plain_name(found["subject"])
        return not (_NOT_COUNTED.search(counted) or known_unit(counted.split()[0]))
    return form != "length" or not question.options


def _chooses_a_thing(found: dict[str, Any], sort: str, question: Question) -> bool:
    """A question of "which cone" chooses among cones, and one of "which word" chooses no thing."""
    things = [name for option in question.options for name in own_words(option).split(" and ")]
    of_that_sort = _ANY_THING.fullmatch(sort) or any(sort.lower().rstrip("s") in t for t in things)
    apparent = re.search(_expanded(r"(?:er|est) in PICTURE"), question.text, re.IGNORECASE)
    unplaced = found["form"] == "distance" and _NOT_ON_A_PLAN.search(found.get("reference", ""))
    return bool(things and of_that_sort and all(map(is_name, things))) and not (
        (apparent and found["form"] == "size") or unplaced
    )


def _has_one_front(question: Question, from_camera: bool) -> bool:
    """From "the camera's perspective", benchmarks disagree on which way the front is."""
    with suppress(InputError):
        offered = bearings(question.options)
        return not (from_camera and offered.uses(FRONT)) and offered.system == "sides"
    return False


def _claim(sentence: str, question: Question) -> dict[str, Any] | None:
    stated = r"is (?:this|the following) statement true(?: or false| based on the image)?[?:] '?"
    sentence = re.sub(stated, "", sentence, flags=re.IGNORECASE).strip(" ,'.")
    with suppress(InputError):
        claim = claim_in(question.model_copy(update={"text": sentence, "hints": {}}))
        parts = (re.escape(part) for part in (claim.subject, claim.relation, claim.object))
        whole = "(?:(?:is|are) )?{} (?:(?:is|are) )?(?:(?:located|positioned|placed) )?{} {}"
        acts = re.search(
            r"\w \w+ing (the|an?|his|her) ", claim.subject
        )  # That may be what is asked.
        figurative = re.match(
            r"(in|on|at|by|off) an? |.* of \d", f"{claim.relation} {claim.object}"
        )
        plain = is_name(claim.subject) and is_name(claim.object) and not (acts or figurative)
        if plain and re.fullmatch(whole.format(*parts), sentence, re.IGNORECASE):
            things = {"subject": claim.subject, "reference": claim.object}
            template = f"Is <subject> {claim.relation} <reference>"
            return things | {"form": "claim", "relation": claim.relation, "template": template}
    return None


def _by_signs(question: Question) -> bool:
    """A choice such as "Above,Left" makes two statements, where "upper-left" names a sector."""
    return any(re.search(r"\w ?, ?\w|\w and \w", own_words(option)) for option in question.options)


def _found(question: Question) -> dict[str, Any] | None:
    sentence, from_camera = _sentence(question.text)
    if question.kind == "points":
        several = r"\b(points(?! (to|at|towards?)\b)|spots|dots|locations|places)\b"
        return {"form": "several_points"} if re.search(several, question.text, re.I) else None
    numeric, unit = question.kind in ("count", "quantity"), asked_unit(question.text)
    if numeric and (named := _IN_UNITS.search(sentence)) and known_unit(named[1]):
        sentence = sentence[: named.start()]
    if len(sentence) <= _LONGEST_QUESTION and not (unit and unit not in METRES):
        for found in _matches(sentence):
            if _is_complete(found, question, from_camera) and not (
                unit and found["form"] != "length"
            ):
                return found
        if found_claim := _claim(sentence, question):
            return found_claim
    # It is then known to be no count, whatever its task is called.
    amount = re.match(r"(?:by )?how many (\w+)", sentence, re.IGNORECASE)
    other = unit or _MEASURES.match(sentence) or (amount and _NOT_COUNTED.match(amount[1]))
    return {"form": "other"} if numeric and other else None


def understood(question: Question) -> Meaning | None:
    """None unless a rule accounts for the whole question."""
    if question.kind not in ("choice", "boolean", "count", "quantity", "points"):
        return None
    if any(option.image for option in question.options) or not (found := _found(question)):
        return None
    if found["form"] == "place":
        found.setdefault("reference", found.get("viewer"))
        found["by_signs"] = _by_signs(question)
    if found["form"] == "heading":
        found.setdefault("subject", found.get("viewer"))
    return Meaning(**found, by="rules")


def _things_in_choices(question: Question) -> dict[str, str]:
    """Where every choice is a sentence about the same two things, in the same order."""
    sentence = re.compile(r"(the .+?) (?:is|are) .+ (the .+?)\.?", re.IGNORECASE)
    pairs = {(said := sentence.fullmatch(o.text)) and said.groups() for o in question.options}
    names = pairs.pop() if len(pairs) == 1 else None
    return dict(zip(("subject", "reference"), names, strict=True)) if names else {}


def meaning_for(question: Question, given: object) -> Meaning | None:
    """What a record states, with any things that the rules find for the same form. A `meaning`
    with no `form` is one of the benchmark's own fields."""
    found = understood(question)
    if not (isinstance(given, dict) and "form" in given):
        return found
    same = found.model_dump(exclude={"by"}) if found and found.form == given["form"] else {}
    named = _things_in_choices(question) if given["form"] == "place" else {}
    return validated(Meaning, named | same | given)
