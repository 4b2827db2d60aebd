"""Validate and freeze a protocol that was written or edited by hand."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from provise.builder.briefs import Brief, brief_of
from provise.builder.build import summary_of
from provise.builder.settings import BuildSettings
from provise.builder.validation.certificate import MetricUse
from provise.builder.validation.measuring_check import made_up_brief
from provise.builder.validation.metric_check import default_metrics
from provise.builder.validation.trial_questions import from_synth, samples_for
from provise.builder.validation.validator import ChosenProtocol
from provise.core.errors import InputError, within
from provise.core.files import write_keeping
from provise.core.samples import Benchmark, Sample, fields_of
from provise.core.yaml_files import read_yaml, yaml_text
from provise.protocols.protocol import Protocol, compile_protocol
from provise.store.reply_store import ReplyStore


def freeze(file: Path, benchmark: Benchmark | None, settings: BuildSettings) -> dict[str, Any]:
    """The file is replaced only if the protocol passes."""
    written = read_yaml(file)
    earlier = written.pop("frozen", None)
    protocol = compile_protocol(written, file)
    reads_answers = protocol.parser.needs_judge and not protocol.measures
    if benchmark is None and (settings.generator or reads_answers):
        raise InputError("a judge or a generator must be tried on real questions. Give --bench.")
    listed = earlier.get("metrics") if isinstance(earlier, dict) else None
    with (
        TemporaryDirectory() as replies,
        _brief(protocol, benchmark, list(listed or ()), settings.samples) as (brief, samples),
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
    tasks = list(protocol.spec.tasks or (brief.tasks if benchmark else ()))
    data = validator.frozen(ChosenProtocol(validation, by_hand), tasks)
    # Freezing drops comments and writes the graph out, so the author's own text is kept.
    kept = write_keeping(file, yaml_text(data)) or file
    return result | summary_of(data) | {"tasks": tasks, "original": str(kept)}


@contextmanager
def _brief(
    protocol: Protocol, benchmark: Benchmark | None, metrics: Sequence[str], samples: int
) -> Iterator[tuple[Brief, Sequence[Sample]]]:
    """What to validate on, and its samples if it has any."""
    if benchmark:
        chosen = samples_for(protocol, benchmark)
        yield brief_of(chosen, [protocol]), chosen
        return
    if protocol.measures:
        yield made_up_brief(protocol, metrics), ()
        return
    with from_synth(protocol, samples, 0) as material:
        kinds = {question.kind for question in material.questions}
        uses = [MetricUse(name=name) for name in metrics] or default_metrics(protocol, kinds)
        fields = fields_of(protocol.spec.hints)
        questions = [
            q.model_copy(update={"hints": {fields[name]: hint for name, hint in q.hints.items()}})
            for q in material.questions
        ]
        yield Brief(protocol.name, questions, uses), ()
