"""Try the steps that read only the source, so that nothing is paid for that could not be read."""

import logging
from collections.abc import Mapping

from provise.core.errors import InputError, NoAnswer, Unscored
from provise.core.samples import Question
from provise.drawings.base import Picture
from provise.drawings.graph import BoundStep, Parser
from provise.drawings.tints import GREY_GRAIN
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol, source_of
from provise.vision.tone import colourfulness

log = logging.getLogger(__name__)
_TURNS_GREY = "tinted_or_grey"  # The component for which a drawing answers no by turning grey.


def _without_drawing(parser: Parser) -> list[BoundStep]:
    """A learned step is left out: it would load its model even in a dry run."""
    known, steps = {"question", "source"}, []
    for step in parser.steps:
        if known.issuperset(step.inputs) and step.component.method == "deterministic":
            known.add(step.id)
            steps.append(step)
    return steps


def source_fault(protocol: Protocol, question: Question) -> str | None:
    """Why no drawing on this question's source could be read, if that is so."""
    steps = _without_drawing(protocol.parser)
    needs_colour = any(step.component.name == _TURNS_GREY for step in protocol.parser.steps)
    if not (needs_colour or any("source" in step.inputs for step in steps)):
        return None
    try:
        source = source_of(question)
        if needs_colour and source is not None and colourfulness(source)[0] < GREY_GRAIN:
            return (
                "the source is grey already, so it cannot be turned grey to answer no. Name a "
                "protocol such as relation_zone with --route."
            )
        values: dict[str, object] = {"question": question}
        values["source"] = None if source is None else Picture(source)
        for step in steps:
            values[step.id] = step.call(*(values[name] for name in step.inputs))
    except InputError as error:
        return str(error)
    except (NoAnswer, Unscored):
        pass  # The run reports these for itself.
    return None


def warn_if_unusable(items: Mapping[str, Item]) -> None:
    if faults := [(name, item.unusable) for name, item in items.items() if item.unusable]:
        log.warning(
            "%d of %d samples have a source that cannot be used. They are not sent, and count as "
            "errors. The first is %r: %s",
            len(faults),
            len(items),
            *faults[0],
        )
