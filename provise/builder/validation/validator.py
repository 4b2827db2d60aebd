"""The gates that a protocol passes before it is frozen, cheapest first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from provise.builder.asking import Asker
from provise.builder.briefs import Brief, varied
from provise.builder.validation.certificate import Certificate, about_prompt
from provise.builder.validation.contact_sheet import contact_sheet
from provise.builder.validation.made_up_questions import SOURCES
from provise.builder.validation.metric_check import MetricCheck
from provise.builder.validation.painted_check import certify, require_certifiable
from provise.builder.validation.prompt_check import follow_prompt
from provise.builder.validation.readability import SmokeTest
from provise.builder.validation.unpainted_check import check_judge, check_measuring
from provise.core.errors import InputError, within
from provise.core.hashing import digest
from provise.core.samples import Question
from provise.engine.calls.judge import ModelJudge
from provise.engine.calls.open_models import judge_name
from provise.language.forms import has_form, in_words, meaning_of
from provise.protocols.digests import sealed
from provise.protocols.freezing import frozen_data
from provise.protocols.prompt_marks import FOLLOWED, UNCHECKED, colour_fault
from provise.protocols.protocol import Protocol, library
from provise.protocols.schema import UNTESTED
from provise.vision.images import RGB

SAMPLES = 12  # For each condition: some 280 pictures, in about ten seconds.
_MISSES_SHOWN = 6


@dataclass(frozen=True)
class Validation:
    """What the gates found. `misses` describes what `pictures` show.

    Whoever picks a protocol that passed gives the `rationale`, and says if it is `reused` as it is.
    """

    protocol: Protocol
    certificate: Certificate
    smoke: dict[str, Any] | None = None
    misses: tuple[str, ...] = ()
    pictures: tuple[RGB, ...] = ()
    rationale: str = ""
    reused: bool = False

    @property
    def failures(self) -> list[str]:
        return [*self.certificate.failures, *(self.smoke["failures"] if self.smoke else ())]

    @property
    def generation(self) -> str:
        if self.smoke is None:
            return UNTESTED
        control = ", which is a control and not a generator" if self.smoke["control"] else ""
        return f"tried with {self.smoke['model']}{control}"

    def with_findings(self, **fields: Any) -> "Validation":
        return replace(self, certificate=self.certificate.model_copy(update=fields))

    def warnings(self) -> list[str]:
        """What is no reason to refuse the protocol, but bears on its scores."""
        checks = [each for each in self.certificate.metrics if isinstance(each, MetricCheck)]
        found = [warning for check in checks if (warning := check.warning())]
        if (following := self.certificate.following) and following["note"]:
            found.append(f"{following['model']} could not test the prompt: {following['note']}.")
        return found

    def summary(self) -> dict[str, Any]:
        """What a command reports of it."""
        gates = {
            "parsing": self.certificate.rates(),
            "metric": self.certificate.plain()["metrics"],
            "following": self.certificate.following,
            "generation": self.smoke,
        }
        check = self.certificate.prompt_check
        return {"prompt_check": check, "warnings": tuple(self.warnings()), "gates": gates}


@dataclass(frozen=True)
class Validator:
    """`asker` is the agent, or else the judge. `samples` pictures are tried for each condition."""

    brief: Brief
    judge: ModelJudge | None
    asker: Asker | None
    smoke: SmokeTest | None
    samples: int
    _certified: dict[str, Validation] = field(default_factory=dict)

    def check(self, protocol: Protocol) -> None:
        """Raise an `InputError` unless the protocol fits the task and can be validated."""
        for question in self.brief.asked_by(protocol):
            with within(f"it does not fit sample {question.id!r}"):
                protocol.check(question)
        _require_its_meaning(protocol, self.brief.questions)
        if protocol.needs_judge and self.judge is None:
            raise InputError("a VLM reads it, and no --judge was given.")
        if not (protocol.needs_judge or protocol.measures):
            require_certifiable(protocol)

    def certify(self, protocol: Protocol) -> Validation:
        """The first two gates, which need no model but a judge.

        No parser sees the prompt, so another wording alone does not have it measured again.
        """
        self.check(protocol)
        questions = self.brief.asked_by(protocol)
        spec = protocol.spec.model_dump(mode="json", exclude={"description", "prompt"})
        wording = protocol.spec.prompt if protocol.measures else colour_fault(protocol, questions)
        if (key := digest([spec, wording])) not in self._certified:
            self._certified[key] = self._certify(protocol, questions)
        worded = about_prompt(protocol, questions, self.brief.metrics, self._judge_name)
        return replace(self._certified[key], protocol=protocol).with_findings(**worded)

    @property
    def _judge_name(self) -> str | None:
        return judge_name(self.judge.caller.record) if self.judge else None

    def _certify(self, protocol: Protocol, questions: Sequence[Question]) -> Validation:
        metrics = self.brief.metrics
        if protocol.measures:
            return Validation(protocol, check_measuring(protocol, questions, metrics, self.judge))
        if self.judge and protocol.needs_judge:
            return Validation(protocol, check_judge(protocol, questions, metrics, self.judge))
        found = certify(protocol, questions, metrics, samples=self.samples)
        misses = found.misses[:: max(1, len(found.misses) // _MISSES_SHOWN)][:_MISSES_SHOWN]
        return Validation(
            protocol,
            found.certificate,
            misses=tuple(f"{miss.trial.condition}: {miss.trial}" for miss in misses),
            pictures=(contact_sheet(misses),) if misses else (),
        )

    def _followed(self, validation: Validation, asker: Asker) -> Validation:
        few = varied(self.brief.asked_by(validation.protocol), SOURCES)
        figures, missed = follow_prompt(validation.protocol, few, asker, self.judge)
        validation = validation.with_findings(following=figures)
        if figures["failures"]:
            misses, pictures = zip(*missed, strict=True)
            return replace(validation, misses=misses, pictures=pictures).with_findings(
                passed=False, failures=tuple(figures["failures"]), prompt_check=UNCHECKED
            )
        if figures["passed"] and validation.certificate.prompt_check == UNCHECKED:
            return validation.with_findings(prompt_check=FOLLOWED)
        return validation

    def validate(self, protocol: Protocol) -> Validation:
        """Every gate, stopping at the first that fails."""
        validation = self.certify(protocol)
        # The prompt of a protocol that measures asks for no answer.
        if self.asker and not (validation.failures or protocol.measures):
            validation = self._followed(validation, self.asker)
        if validation.failures or self.smoke is None:
            return validation
        figures, missed = self.smoke.run(protocol, self.judge)
        misses = tuple(f"generated image {n + 1} could not be read" for n in range(len(missed)))
        pictures = tuple(drawn for _, drawn in missed)
        return replace(validation, smoke=figures, misses=misses, pictures=pictures)

    def frozen(self, pick: Validation, tasks: Iterable[str], **more: Any) -> dict[str, Any]:
        """The data of the frozen file for some tasks, with any `more` findings."""
        metrics = [metric.name for metric in self.brief.metrics]
        data = frozen_data(pick.protocol, self.brief.task, metrics, self._judge_name)
        mode = "fallback" if pick.protocol.needs_judge else "build"
        findings = {
            "mode": "reuse" if pick.reused else mode,
            "rationale": pick.rationale,
            "generation": pick.generation,
            **data["frozen"],
            **({"smoke": pick.smoke} if pick.smoke else {}),
            "certificate": pick.certificate.plain(),
        }
        return sealed(data | {"tasks": list(tasks), "frozen": findings | more})


def _require_its_meaning(protocol: Protocol, questions: Sequence[Question]) -> None:
    """Painted answers cannot show this fault, since they start from the label."""
    # A protocol that names no form draws what the library's with the same last step do.
    last = protocol.parser.steps[-1].component
    alike = [p.spec.suits for p in library() if p.parser.steps[-1].component is last]
    known = [protocol.spec.suits] if protocol.spec.suits else alike
    for question in questions if known and None not in known else ():
        meaning, views = meaning_of(question), len(question.images)
        if meaning and not any(has_form(meaning, views, forms) for forms in filter(None, known)):
            raise InputError(
                f"it does not draw what {question.text!r:.160} means, which is {in_words(meaning)}"
                f"{f', in {views} views' * (views > 1)}. Choose another protocol; or, if the "
                "meaning is wrong, give the records a `meaning`."
            )


def for_one_task(protocol: Protocol, **changes: Any) -> Protocol:
    """A copy that is not frozen, and that the router offers to no other task."""
    alone = {"frozen": None, "tasks": (), "metrics": (), "order": None}
    return protocol.changed(**(alone | changes))
