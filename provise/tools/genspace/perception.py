"""Scoring by scenes that local models build: the option `--perception`, as protocols."""

from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from provise.core.errors import unknown, within
from provise.core.named_settings import split_settings
from provise.core.samples import Benchmark
from provise.core.schema import Record, validated
from provise.models.local.orientation import CHECKPOINT, ORIENT_ANYTHING
from provise.models.local.perception import (
    MATCHER,
    METRIC_DEPTH,
    SEGMENTER,
    TOOL_DETECTOR,
    Detector,
    Segmenter,
)
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.protocols.protocol import Protocol, load_protocol
from provise.tools.genspace.facing import facing_model
from provise.tools.genspace.geometry.task_types import RULES
from provise.tools.genspace.sightings import USES_FACING, metric_depth
from provise.verification.detector_trial import try_detector

_NONE, _LOCAL_FACING = "none", "local_facing"
_FACING_MODELS = {"local": MATCHER, _LOCAL_FACING: MATCHER, "orient_anything": ORIENT_ANYTHING}
_WITH_FACING = Path(__file__).with_name("with_facing.yaml")


class _Settings(Record):
    detector: str = TOOL_DETECTOR
    segmenter: str = SEGMENTER
    depth: str = METRIC_DEPTH
    facing: str | None = None
    threshold: Annotated[float, Field(gt=0, lt=1)] | None = None
    fov: Annotated[float, Field(gt=0, lt=180)] = 60


def _held(asked: Weights) -> Weights:
    """At one revision. That of a file is its digest, so that other weights make another run."""
    if not asked.name.endswith(CHECKPOINT):
        return Weights.find(asked.name, asked.revision)
    if not (file := Path(asked.name).expanduser()).is_file():
        return asked
    with file.open("rb") as opened:
        return Weights(asked.name, file_digest(opened, "sha256").hexdigest()[:40])


@dataclass
class LocalPerception:
    """`--perception local[,KEY=VALUE…]`, with each model held at one revision."""

    settings: _Settings
    weights: dict[str, Weights]
    facing: str | None

    @classmethod
    def parse(cls, spec: str, *, judged: bool) -> "LocalPerception":
        with within("--perception"):
            name, given = split_settings(spec)
            if name != "local":
                raise unknown("kind", name, ["local"])
            settings = validated(_Settings, given)
            require_local()
            weights = {}
            for part in ("detector", "segmenter", "depth"):
                if (model := getattr(settings, part)) != _NONE or part == "detector":
                    with within(part):
                        asked = Weights.pinned(model)
                        weights[part] = Weights.find(asked.name, asked.revision)
        facing = settings.facing or ("judge_facing" if judged else "local")
        if (model := _FACING_MODELS.get(facing, facing)) == MATCHER or model.endswith(CHECKPOINT):
            weights["facing"], facing = Weights.pinned(model), _LOCAL_FACING
        return cls(settings, weights, None if facing == _NONE else facing)

    def load(self) -> None:
        """Before any image is paid for."""
        with within("--perception"):
            detector = loaded_once(Detector, self.weights["detector"], None)
            try_detector(detector, self.weights["detector"].name, self.settings.threshold)
            if "segmenter" in self.weights:
                loaded_once(Segmenter, self.weights["segmenter"], None)
            if "depth" in self.weights:
                metric_depth(self.weights["depth"])
            if "facing" in self.weights:
                facing_model(self.weights["facing"])

    def protocols(self, benchmark: Benchmark) -> list[Protocol]:
        """A task that needs no facing has no step for it, and so is not marked as judged."""
        tasks: dict[bool, list[str]] = {}
        for task, samples in benchmark.by_task().items():
            rules = [RULES[str(s.metadata["rule"])] for s in samples if "rule" in s.metadata]
            faced = bool(self.facing) and any(rule.needs & USES_FACING for rule in rules)
            tasks.setdefault(faced, []).append(task)
        with within("--perception"):
            # Fetched only if a rule needs it.
            if (asked := self.weights.pop("facing", None)) and True in tasks:
                self.weights["facing"] = _held(asked)
            return [self._protocol(names, faced=faced) for faced, names in tasks.items()]

    def _protocol(self, tasks: list[str], *, faced: bool) -> Protocol:
        protocol = load_protocol("genspace_perception")
        names = {part: str(weights) for part, weights in self.weights.items()}
        model = {"model": names.pop("facing")} if "facing" in names else {}
        if faced:
            protocol = load_protocol(_WITH_FACING).with_step("faced", use=self.facing, params=model)
        params: dict[str, Any] = {"segmenter": None, "depth": None, "facing": faced, **names}
        params |= self.settings.model_dump(include={"threshold", "fov"})
        return protocol.with_step("perception", params=params).changed(tasks=tuple(tasks))
