"""Read a stored drawing again, for the parser's own pictures. No judge or network is run."""

import logging
from pathlib import Path

from provise.core.errors import ProviseError
from provise.core.samples import Sample
from provise.drawings.base import Viewable
from provise.protocols.protocol import Protocol, load_protocol, source_of
from provise.store.records import Result
from provise.vision.images import RGB, load

_MOST_VIEWS = 2
log = logging.getLogger(__name__)


def replayable(file: Path) -> Protocol | None:
    """None where the protocol is costly to run, or needs a plug-in that is not here."""
    try:
        protocol = load_protocol(file)
    except ProviseError:
        return None
    methods = {step.component.method for step in protocol.parser.steps}
    return protocol if methods == {"deterministic"} and not protocol.parser.needs_judge else None


def parser_views(
    protocol: Protocol, sample: Sample, drawn: Path, result: Result
) -> list[tuple[str, RGB]]:
    """The pictures that the reading ended in, with their captions.

    There are none unless the reading is the one that the run recorded.
    """
    question = sample.asked(protocol.spec.hints)
    try:
        reading = protocol.read(question, source_of(question), load(drawn))
        if (reading.answer and reading.answer.plain()) != result.prediction:
            return []
        seen = {name: value for name, value in reading.steps.items() if isinstance(value, Viewable)}
        superseded = {name for s in protocol.parser.steps if s.id in seen for name in s.inputs}
        last = [value for name, value in seen.items() if name not in superseded]
        return [(str(value), value.view()) for value in last[:_MOST_VIEWS]]
    except Exception:  # These pictures are an extra, and the recorded result stands without them.
        log.debug("Sample %s could not be read again.", question.id, exc_info=True)
        return []
