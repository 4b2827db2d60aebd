"""What sort of thing a question asks, by its English words.

A protocol's own steps say whether it can read the choices. A form says whether its drawing would
answer the question: "left" may be a place, a turn, or the taller of two cups.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from provise.core.bearings import bearings
from provise.core.choice_words import own_words
from provise.core.errors import InputError
from provise.core.measures import may_ask_length
from provise.core.nearness import wants_farthest
from provise.core.samples import Question

_ACTS = (
    r"(fac(e|es|ing)|look(s|ing)?|gaz(es?|ing)|point(s|ing)?|head(ed|ing)|mov(e|es|ed|ing)|"
    r"go(es|ing)?|turn(s|ed|ing)?|rotat(e|es|ed|ing)|travel\w*|walk\w*|driv(e|es|ing)|fly(ing)?|"
    r"run(ning)?|roll\w*|oriented)"
)
# The verb follows in the same clause: "facing the sink, which way is the door?" is a place.
_HEADING = (
    rf"(which|what) (\w+ )?(direction|way)\b((?!\b(if|when|while|who|that|you find)\b)[^,?.;])*? "
    rf"{_ACTS}(?! (the|a|an) )|where (is|are) [^,?.;]* {_ACTS}(?=\s*\?)|orientation|"
    r"(facing|moving) direction|direction of (\w+ )?(motion|movement|travel)"
)
_PLACE = (
    r"where|(which|what) (side|hand|(\w+ )?direction|way)|position\w*|locat\w+|situated|"
    r"relat(ive|ion\w*)|with respect to|arrange\w+|(left|right|above|below|front of|behind|"
    r"in front),? or( \w+){0,3} (left|right|above|below|front|behind|back)"
)
_SOMEONE = r"you|your|yourself|i|me|my|we|imagine|suppose|(his|her|its|their|own) (left|right)"
_VIEW = r"perspective|view ?point|point of view|as the front|standing|facing|(which|what) hand"
_CAMERAS_VIEW = r"(camera|viewer)('s)? (perspective|view ?point|point of view)|(can|could) you"
# These need not be in the picture at all, or are the whole of it, so no outline can go round them.
_NO_OUTLINE = (
    r"sun|the light|light source|wind|"
    r"(side|part|half|corner) of (the|this) (image|picture|photo|frame)"
)
_NO_THING = re.compile(
    r"\b(is|are|was|will|yes|no|not|true|false|same|equal\w*|both|neither|none|cannot|and|or|"
    r"image|picture|view|frame|left|right|front|back|above|below|\w+(ly|wise))\b|\d|^\w?$"
)
_LONGEST_NAME = 5  # Words.


def _says(text: str, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", text.replace("\u2019", "'"), re.IGNORECASE))


def _how_many(question: Question) -> bool:
    amounts = r"how many (degrees|times|steps|turns|moves|seconds|minutes|hours)"
    asks = _says(question.text, r"how many|number of|count") and not _says(question.text, amounts)
    return question.kind == "count" or asks


def _several_points(question: Question) -> bool:
    return _says(question.text, r"points(?! (to|at|towards?)\b)|spots|dots|locations|places")


def _nearest(question: Question) -> bool:
    with suppress(InputError):
        return not wants_farthest(question)
    return False


def _heading(question: Question) -> bool:
    with suppress(InputError):
        return _says(question.text, _HEADING) or bearings(question.options).moving
    return False


def _heading_in_picture(question: Question) -> bool:
    """With no viewer named, a thing faces the front when it faces the camera."""
    viewer = _says(question.text, rf"{_SOMEONE}|camera's|perspective|view ?point|as the front|turn")
    own_move = _says(question.text, r"should|must|(did|does|is|has|was) the camera")
    return _heading(question) and len(question.images) == 1 and not viewer and not own_move


def _place(question: Question) -> bool:
    """Choices such as "The cup is above the jug" say what is asked, whatever the question does."""
    stated = [re.match(r"the .+ (is|are) .+ the ", own_words(each)) for each in question.options]
    asks = _says(question.text, _PLACE) or (bool(stated) and all(stated))
    return asks and not _heading(question)


def _place_in_picture(question: Question) -> bool:
    text = re.sub(_CAMERAS_VIEW, "", question.text, flags=re.IGNORECASE)
    seen_by_another = _says(text, f"{_SOMEONE}|{_VIEW}") or len(question.images) > 1
    return _place(question) and not seen_by_another and not _says(text, _NO_OUTLINE)


def _which_thing(question: Question) -> bool:
    names = [own_words(option) for option in question.options]
    named = all(len(name.split()) <= _LONGEST_NAME and not _NO_THING.search(name) for name in names)
    asks = _says(
        question.text,
        r"(which|what) (\w+ )?(objects?|things?|items?|furniture|animal|person|vehicle)|"
        r"which (one|is|of)|what is (\w+ ){0,3}(left|right|behind|front|above|below|under|next)",
    )
    of_a_kind = _says(question.text, r"colou?rs?|shapes?|actions?|words?|statements?|describ\w+")
    return bool(names) and named and asks and not of_a_kind and len(question.images) == 1


def _whether_it_fits(question: Question) -> bool:
    return _says(question.text, r"(can|could|will|would|does|do)\b[^.?]* fit|enough (room|space)")


def _way_through_grid(question: Question) -> bool:
    return _says(question.text, r"maze|grid|cells?|squares?|tiles?") and len(question.images) == 1


def _no_length(question: Question) -> bool:
    return not may_ask_length(question.text)


FORMS: dict[str, Callable[[Question], bool]] = {
    "how_many": _how_many,
    "several_points": _several_points,
    "nearest": _nearest,
    "heading": _heading,
    "heading_in_picture": _heading_in_picture,
    "place": _place,
    "place_in_picture": _place_in_picture,
    "which_thing": _which_thing,
    "whether_it_fits": _whether_it_fits,
    "way_through_grid": _way_through_grid,
    "no_length": _no_length,
}


def known_form(name: str) -> str:
    if name not in FORMS:
        raise ValueError(f"it is none of {', '.join(FORMS)}")
    return name
