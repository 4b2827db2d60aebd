"""AGHI-QA's scorers, as protocols."""

from collections.abc import Mapping, Sequence
from typing import Any

from provise.core.errors import unknown, within
from provise.core.named_settings import split_settings
from provise.drawings.graph import Graph, Step
from provise.models.local.perception import DETECTOR, Detector
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.protocols.protocol import Protocol, load_protocol
from provise.protocols.schema import ProtocolSpec
from provise.verification.detector_trial import try_detector

Link = tuple[str, Mapping[str, Any]]  # A component from portrait to portrait, and its parameters.


def judging(crop: str | None) -> list[Link]:
    """`crop` is `local[,detector=REPO]`."""
    if crop is None:
        return [("judge_person", {})]
    with within("--crop"):
        name, settings = split_settings(crop)
        if name != "local":
            raise unknown("kind of crop", name, ["local"])
        for key in settings.keys() - {"detector"}:
            raise unknown("setting", key, ["detector"])
        require_local()
        asked = Weights.pinned(settings.get("detector", DETECTOR))
        weights = Weights.find(asked.name, asked.revision)
        try_detector(loaded_once(Detector, weights, None), weights.name)
    return [("find_person", {"detector": str(weights)}), ("judge_person", {})]


def judged(crop: str | None) -> Protocol:
    plain = load_protocol("aghi_judge")
    return chained(plain.name, plain.spec.description, judging(crop), "quality") if crop else plain


def chained(name: str, description: str, links: Sequence[Link], rating: str) -> Protocol:
    """A protocol that hands a portrait through `links`, and answers with one of its ratings."""
    steps, last = [Step(id="portrait", use="portrait")], "portrait"
    if any(use in ("detail_features", "part_features") for use, _ in links):
        steps.append(Step(id="features", use="image_features"))
    for use, params in (*links, ("person_rating", {"name": rating})):
        steps.append(Step(id=use, use=use, inputs={"portrait": last}, params=dict(params)))
        last = use
    graph = Graph(steps=tuple(steps))
    return Protocol(
        ProtocolSpec(name=name, description=description, prompt="{{ question }}", parser=graph)
    )
