"""The forms of question that a protocol can say it `suits`, and a meaning in words."""

import re
from collections.abc import Callable, Sequence
from typing import get_args

from provise.core.hashing import digest
from provise.core.meanings import HINT, Form, Meaning
from provise.core.samples import Question
from provise.core.schema import validated
from provise.language.names import with_article
from provise.language.questions import bare_question

# These need not be in the picture at all, so no mark can go on them.
_UNSEEN = re.compile(r"\b(sun|light source|wind|sound)\b|^(the )?light$", re.IGNORECASE)
_ON_ONE_PICTURE = ("how_many", "length", "position", "order", "whether_it_fits", "way_through_grid")
_OPENING_WORDS = 4  # Enough to tell one benchmark's sorts of question apart.


def _in_picture(meaning: Meaning, views: int) -> bool:
    unseen = any(_UNSEEN.search(name or "") for name in (meaning.subject, meaning.reference))
    return views == 1 and not (meaning.viewer or unseen) and meaning.front == "towards"


# Each is narrower or wider than one form. It is given a meaning and the number of views.
_VARIANTS: dict[str, Callable[[Meaning, int], bool]] = {
    "place_in_picture": lambda m, views: m.form == "place" and _in_picture(m, views),
    "claim_in_picture": lambda m, views: m.form == "claim" and _in_picture(m, views),
    "heading_in_picture": lambda m, views: m.form == "heading" and _in_picture(m, views),
    "nearest": lambda m, views: m.form == "depth" and m.extreme != "most",
    "which_thing": lambda m, views: (
        views == 1 and m.form in ("which_thing", "distance", "height", "size")
    ),
    "no_length": lambda m, views: m.form != "length",
}
FORMS = tuple(dict.fromkeys((*get_args(Form), *_VARIANTS)))


def known_forms(names: str | tuple[str, ...]) -> str | tuple[str, ...]:
    if not set([names] if isinstance(names, str) else names) <= set(FORMS):
        raise ValueError(f"it is none of {', '.join(FORMS)}")
    return names


def has_form(meaning: Meaning, views: int, names: str | Sequence[str]) -> bool:
    def has(name: str) -> bool:
        if name in _VARIANTS:
            return _VARIANTS[name](meaning, views)
        return meaning.form == name and (name not in _ON_ONE_PICTURE or _in_picture(meaning, views))

    return any(map(has, [names] if isinstance(names, str) else names))


def meaning_of(question: Question) -> Meaning | None:
    """None unless the protocol declares the hint, and a meaning is known."""
    return validated(Meaning, question.hints[HINT]) if HINT in question.hints else None


def named(question: Question, role: str, otherwise: str) -> str:
    """A thing of the question, by its role in the meaning, as a prompt names it."""
    name = getattr(meaning_of(question), role, None)
    return with_article(name) if name else otherwise


def is_own_view(question: Question) -> bool | None:
    """Whether the viewer is the thing that is measured from. None if that is not known."""
    if (meaning := meaning_of(question)) is None or not meaning.subject:
        return None
    return bool(meaning.viewer) and meaning.reference in (None, meaning.viewer)


def faces_the_camera(question: Question) -> bool:
    """Whether a heading to the front is known to be one towards the camera."""
    meaning = meaning_of(question)
    return bool(
        meaning and meaning.form == "heading" and not meaning.viewer and meaning.front == "towards"
    )


def template_of(question: Question, meaning: Meaning | None) -> str:
    """What the questions of one sort share. With no meaning, that is only how they open."""
    if meaning and meaning.template:
        return meaning.template
    opening = re.sub(r"\d+(\.\d+)?", "N", bare_question(question.text)).split("?")[0]
    words = re.split(r"(?<=\w\w[.!])\s+(?=[A-Z])", opening)[-1].split()
    return " ".join(words[:_OPENING_WORDS]) + " …" * (len(words) > _OPENING_WORDS)


def group_of(question: Question, meaning: Meaning | None) -> str:
    """A short name for a task's questions of one template, which `--route` takes."""
    return f"@{digest([question.task, template_of(question, meaning).lower()])[:6]}"


def in_words(meaning: Meaning | None) -> str:
    if meaning is None:
        return "not understood"
    subject, reference = (f"<{role}>" for role in ("subject", "reference"))
    viewer = "<viewer>" if meaning.viewer else "the camera"
    origin = viewer if meaning.reference == meaning.viewer else reference
    least = meaning.extreme == "least"
    near = "nearest to" if least else "farthest from"
    front = "away from" if meaning.front == "away" else "towards"
    return {
        "how_many": "a count of things",
        "length": "a length in the scene",
        "position": f"where {subject} is in the picture",
        "place": f"where {subject} is from {origin}, for {viewer}{', by signs' * meaning.by_signs}",
        "claim": f"whether {subject} is {meaning.relation} {reference}",
        "heading": f"the way that {subject} faces, with the front "
        + ("that of <viewer>" if meaning.viewer else f"{front} the camera"),
        "side": f"the side of {subject} that is turned to {reference}",
        "depth": f"which is {near} the camera",
        "distance": f"which is {near} {reference if meaning.reference else 'its pair'}",
        "size": f"which is really the {'smallest' if least else 'largest'}",
        "height": f"which is {'lowest' if least else 'highest'} above the ground",
        "order": "an order across the picture",
        "whether_it_fits": f"whether {subject} fits in a space",
        "way_through_grid": "a way through a grid",
        "which_thing": "which of the named things",
        "several_points": "several points",
        "other": "nothing that can be drawn",
    }[meaning.form]
