"""Assemble protocols from plug-ins' components, by their types alone."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from provise.builder.offered import is_plug_in, offered
from provise.core.answers import Kind, kinds_in
from provise.core.registry import Definition
from provise.core.samples import Question
from provise.drawings.base import COMPONENTS, PAINTERS, Picture
from provise.drawings.conventions import unstated
from provise.drawings.graph import Graph, Step
from provise.protocols.protocol import Protocol, library
from provise.protocols.schema import PainterUse, ProtocolSpec

_DEEPEST, _MOST = 4, 6
_PROMPT = """\
Question: {{{{ question }}}}

Answer by editing the image, as follows. {{% raw %}}{how}{{% endraw %}}{colour}
Keep the framing and everything else in the image exactly as it is.
"""
_STATED_PROMPT = "Question: {{ question }}\n\nAnswer by drawing. {{ convention }}\n"


def _params(definition: Definition) -> dict[str, Any] | None:
    """None if it needs a setting that cannot be guessed."""
    needed = {name for name, field in definition.params.model_fields.items() if field.is_required()}
    return dict.fromkeys(needed, "$mark") if needed <= {"colour"} else None


def _ways_to(component: Definition, depth: int) -> Iterator[dict[str, Step]]:
    """Each set of steps that ends in this component."""
    if (params := _params(component)) is None or component.method == "vlm" or not depth:
        return
    sources: list[list[tuple[str, dict[str, Step]]]] = []
    for name, wanted in component.inputs.items():
        if wanted is Question:
            sources.append([("question", {})])
        elif wanted is Picture:
            sources.append([("source" if name == "source" else "drawn", {})])
        else:
            makers = [maker for maker in offered(COMPONENTS) if maker.output == wanted]
            sources.append([(m.name, way) for m in makers for way in _ways_to(m, depth - 1)])
    for picked in product(*sources):
        if any(component.name in way for _, way in picked):
            continue  # One that takes what it gives would otherwise follow itself.
        inputs = dict(zip(component.inputs, (origin for origin, _ in picked), strict=True))
        step = Step(id=component.name, use=component.name, inputs=inputs, params=params)
        earlier = {name: each for _, way in picked for name, each in way.items()}
        yield earlier | {step.id: step}


def assembled(name: str, kind: Kind, colour: str) -> Iterator[Protocol]:
    """Graphs with a plug-in's component, each with a painter of its kind."""
    familiar = {protocol.spec.painter.use for protocol in library() if protocol.spec.painter}
    ends = [c for c in offered(COMPONENTS) if kinds_in(c.output) == [kind]]
    graphs = [
        way
        for end in ends
        for way in _ways_to(end, _DEEPEST)
        if any(is_plug_in(COMPONENTS[name]) for name in way)
    ]
    graphs = [way for way in graphs if any("drawn" in s.inputs.values() for s in way.values())]
    painters = [
        p
        for p in offered(PAINTERS)
        if kind in kinds_in([*p.inputs.values()][1]) and _params(p) is not None
    ]
    painters.sort(key=lambda painter: painter.name in familiar)
    for painter, way in islice(product(painters, graphs), _MOST):
        params = _params(painter) or {}
        coloured = " Use {{ marks.mark }}." if params else ""
        protocol = Protocol(
            ProtocolSpec(
                name=name,
                description=painter.summary,
                marks={"mark": colour} if params or any(s.params for s in way.values()) else {},
                prompt=_PROMPT.format(how=painter.summary, colour=coloured),
                parser=Graph(steps=tuple(way.values())),
                painter=PainterUse(use=painter.name, params=params),
            )
        )
        yield protocol if unstated(protocol.parser) else protocol.changed(prompt=_STATED_PROMPT)
