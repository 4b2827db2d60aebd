"""Whether a prompt asks for what its parser reads, as far as that can be told with no model."""

import re
from collections.abc import Iterable, Sequence

from provise.core.samples import Question
from provise.drawings.conventions import convention, reading_steps, unstated
from provise.drawings.graph import BoundStep
from provise.protocols.protocol import Protocol
from provise.vision.colour import colour_name

BY_CONSTRUCTION, FOLLOWED, UNCHECKED = "by construction", "followed", "unchecked"
PROMPT_CHECKS = UNCHECKED, FOLLOWED, BY_CONSTRUCTION  # The weakest first.

# White, black and grey are no marks: they are the colours of labels, grids, masks and depth.
COLOUR_CODES = {
    "red": "#FF0000",
    "orange": "#FF8000",
    "yellow": "#FFFF00",
    "green": "#00FF00",
    "lime": "#00FF00",
    "cyan": "#00FFFF",
    "aqua": "#00FFFF",
    "teal": "#00C0C0",
    "turquoise": "#00E0D0",
    "blue": "#0000FF",
    "violet": "#9400FF",
    "purple": "#9400FF",
    "magenta": "#FF00FF",
    "fuchsia": "#FF00FF",
    "pink": "#FF0080",
}
_MEANINGS = {word: {colour_name(code)} for word, code in COLOUR_CODES.items()}
_MEANINGS["purple"].add("magenta")  # People say it of both.
_COLOUR = re.compile(rf"#[0-9a-f]{{6}}\b|\b(?:{'|'.join(_MEANINGS)})\b")


def colours_in(text: str) -> set[str]:
    """The colours that some words name. A hex code counts under its everyday name."""
    found = _COLOUR.findall(text.lower())
    return {colour_name(word) if word[0] == "#" else word for word in found} & _MEANINGS.keys()


def colours_set_in(steps: Iterable[BoundStep]) -> set[str]:
    """The colours in some steps' parameters, a judge's rule among them."""
    return colours_in(" ".join(str(value) for step in steps for value in step.params.values()))


def _not_among(colours: set[str], others: set[str]) -> list[str]:
    meant = {name for other in others for name in _MEANINGS[other]}
    return sorted(colour for colour in colours if not _MEANINGS[colour] & meant)


def _quoted(question: Question) -> set[str]:
    """The colours in a question's choices, hints and labels, which a prompt only passes on."""
    parts = (*(o.text for o in question.options), *(i.label for i in question.images))
    return colours_in(" ".join(map(str, (*parts, *question.hints.values()))))


def colour_fault(protocol: Protocol, questions: Sequence[Question]) -> str | None:
    """A colour that a step reads and the prompt never names, or the reverse, in words."""
    parser, steps = protocol.parser, reading_steps(protocol.parser)
    stated = not unstated(parser)
    scenery = colours_set_in(step for step in parser.steps if step not in steps)
    for question in questions:
        scenery |= colours_in(question.text) | _quoted(question)
    for question in questions:
        prompt = protocol.prompt.render(question)
        named = colours_in(prompt.replace(question.text, " ", 1))
        # A graph may hold more colours than one question uses, as with a bar for each choice.
        said = convention(parser, question) if stated else None
        read = colours_set_in(steps) & (colours_in(said) if said else _MEANINGS.keys())
        if missing := _not_among(read, named):
            instead = " and ".join(_not_among(named, read | scenery))
            return (
                f"The parser reads {' and '.join(missing)}, which the prompt never names"
                f"{instead and f' (it asks for {instead})'}. Put {{{{ convention }}}} or "
                "{{ marks.NAME }} in the prompt."
            )
        # A judge sees every colour once it is told of one, and a silent plug-in may read any.
        if said is None or (parser.needs_judge and read):
            continue
        if unread := _not_among(named, colours_in(said) | scenery):
            return (
                f"The prompt names {' and '.join(unread)}, which no step reads. Take it out of "
                "the prompt, or have a step read it."
            )
    return None


def includes_convention(protocol: Protocol, questions: Sequence[Question]) -> bool:
    """Whether each of these questions is asked with the parser's own words for what to draw."""
    if not protocol.prompt.uses_convention or not questions:
        return False
    return all(convention(protocol.parser, q) in protocol.prompt.render(q) for q in questions)


def prompt_check(protocol: Protocol, questions: Sequence[Question]) -> str:
    """How far the prompt is known to agree with the parser, with no model to follow it."""
    agrees = includes_convention(protocol, questions) and not colour_fault(protocol, questions)
    return BY_CONSTRUCTION if agrees else UNCHECKED


def prompt_mark(protocol: Protocol, questions: Sequence[Question]) -> str | None:
    """The check that scores carry: the certificate's, where there is one."""
    if protocol.measures:  # Its prompt asks for a picture, and not for a drawn answer.
        return None
    if protocol.spec.frozen and protocol.spec.frozen.certificate:
        return str(protocol.spec.frozen.certificate.get("prompt_check", UNCHECKED))
    return prompt_check(protocol, questions)
