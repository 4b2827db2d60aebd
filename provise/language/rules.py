"""Find what a question means, by rules that account for every word of it.

A question must be one of those in `sentences`, with plain names of things in its gaps. Any other
has no known meaning, and gets a code: a drawing of the wrong thing is worse.
"""

import re
from contextlib import suppress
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
from provise.language.sentences import PICTURE, bare_sentence, matches
from provise.language.units import METRES, asked_unit, known_unit

_CHOSEN_THINGS = ("distance", "height", "size", "which_thing")
_ANY_THING = re.compile(r"(object|thing|item|one|point|person|animal)s?", re.IGNORECASE)
_NOT_ON_A_PLAN = re.compile(r"\b(ground|floor|ceiling|sky|horizon)$", re.IGNORECASE)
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
_FIGURATIVE = re.compile(r"(in|on|at|by|off) an? |.* of \d")
_LONGEST_QUESTION = 400  # Characters. A longer one says more than any known sentence.


def _lists_the_choices(words: str, question: Question) -> bool:
    listed = {plain_name(each).lower() for each in re.split(r",? or |, ", words)}
    return listed == {plain_name(own_words(option)).lower() for option in question.options}


def _is_complete(found: dict[str, Any], question: Question, from_camera: bool) -> bool:
    """Whether the names are plain, and the choices leave no doubt of the sense."""
    form = found["form"]
    roles = ("subject", "reference", "viewer", "facing")
    names = {role: found[role] for role in roles if role in found}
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
        in_picture = from_camera or re.search(PICTURE, question.text, re.IGNORECASE)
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
    apparent = re.search(rf"(?:er|est) in {PICTURE}", question.text, re.IGNORECASE)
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
        # What a thing does may be what is asked.
        acts = re.search(r"\w \w+ing (the|an?|his|her) ", claim.subject)
        figurative = _FIGURATIVE.match(f"{claim.relation} {claim.object}")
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
    sentence, by_camera = bare_sentence(question.text)
    if question.kind == "points":
        several = r"\b(points(?! (to|at|towards?)\b)|spots|dots|locations|places)\b"
        return {"form": "several_points"} if re.search(several, question.text, re.I) else None
    numeric, unit = question.kind in ("count", "quantity"), asked_unit(question.text)
    if numeric and (named := _IN_UNITS.search(sentence)) and known_unit(named[1]):
        sentence = sentence[: named.start()]
    if len(sentence) <= _LONGEST_QUESTION and not (unit and unit not in METRES):
        for found in matches(sentence):
            if (not unit or found["form"] == "length") and _is_complete(found, question, by_camera):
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
