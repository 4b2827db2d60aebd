"""Validate and freeze a protocol that was written or edited by hand."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from provise.builder.briefs import Brief, brief_of
from provise.builder.build import summary_of
from provise.builder.settings import BuildSettings
from provise.builder.validation.made_up_questions import questions_to_measure
from provise.builder.validation.metric_check import MetricUse, default_metrics
from provise.builder.validation.trial_questions import from_synth, samples_for
from provise.core.errors import InputError, within
from provise.core.files import write_keeping
from provise.core.samples import Benchmark, Sample, fields_of
from provise.core.yaml_files import read_yaml, yaml_text
from provise.metrics.base import MEASURING_METRICS
from provise.protocols.protocol import Protocol, compile_protocol
from provise.store.reply_store import ReplyStore
from provise.verification.tool import all_tools


def freeze(file: Path, benchmark: Benchmark | None, settings: BuildSettings) -> dict[str, Any]:
    """The file is replaced only if the protocol passes."""
    written = read_yaml(file)
    earlier = written.pop("frozen", None)
    protocol = compile_protocol(written, file)
    reads_answers = protocol.needs_judge and not protocol.measures
    if benchmark is None and (settings.generator or reads_answers):
        raise InputError("a judge or a generator must be tried on real questions. Give --bench.")
    listed = earlier.get("metrics") if isinstance(earlier, dict) else None
    samples = samples_for(protocol, benchmark) if benchmark else []
    with (
        TemporaryDirectory() as replies,
        _brief(protocol, samples, list(listed or ()), settings.samples) as brief,
        settings.stopping_models(),
    ):
        validator = settings.validator(brief, samples, ReplyStore(Path(replies)))
        with within(file):
            validator.check(protocol)
        settings.connect()
        validation = validator.validate(protocol)
    result = {"file": str(file), "passed": not validation.failures, "failures": validation.failures}
    result |= validation.summary() | {"warnings": validation.warnings()}
    if validation.failures:
        return result
    by_hand = "Edited by hand." if earlier else "Written by hand."
    tasks = list(protocol.spec.tasks or dict.fromkeys(s.question.task for s in samples))
    data = validator.frozen(replace(validation, rationale=by_hand), tasks)
    # Freezing drops comments and writes the graph out, so the author's own text is kept.
    kept = write_keeping(file, yaml_text(data)) or file
    return result | summary_of(data) | {"tasks": tasks, "original": str(kept)}


@contextmanager
def _brief(
    protocol: Protocol, samples: Sequence[Sample], metrics: Sequence[str], scenes: int
) -> Iterator[Brief]:
    """What to validate on. With no samples, questions are made up."""
    if samples:
        yield brief_of(samples, [protocol])
    elif protocol.measures:
        own = [name for tool in all_tools() if tool.is_used_by(protocol) for name in tool.metrics]
        names = metrics or protocol.spec.metrics or (*MEASURING_METRICS, *own)
        uses = [MetricUse(name=name) for name in names]
        yield Brief(protocol.name, questions_to_measure(protocol), uses)
    else:
        with from_synth(protocol, scenes, 0) as material:
            fields = fields_of(protocol.spec.hints)
            questions = [
                q.model_copy(update={"hints": {fields[n]: hint for n, hint in q.hints.items()}})
                for q in material.questions
            ]
            uses = [MetricUse(name=name) for name in metrics]
            yield Brief(protocol.name, questions, uses or default_metrics(protocol, questions))
