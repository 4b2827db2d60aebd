"""Reword a prompt on a few samples, confirm it on fresh ones, and freeze the winner.

Nothing here is told whether an answer was right. Every reply is stored, so the same command after
an interruption replays what was paid for and goes on.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from provise.builder.asking import Asker, GaveUpError
from provise.builder.briefs import Brief, brief_of, with_made_up_start
from provise.builder.settings import BuildSettings
from provise.builder.tuning.rewording import propose, reworded
from provise.builder.validation.readability import Generators, Readability
from provise.builder.validation.trial_questions import samples_for
from provise.builder.validation.validator import SAMPLES as PICTURES
from provise.builder.validation.validator import Validator, for_one_task
from provise.core.errors import InputError, ProviseError, within
from provise.core.files import require_empty, write_keeping
from provise.core.hashing import digest
from provise.core.paths import file_stem
from provise.core.samples import Benchmark, Sample
from provise.core.yaml_files import yaml_text
from provise.engine.calls.budget import Budget, OverBudgetError
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import judge_name
from provise.engine.summary import percent, total_cost
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol
from provise.protocols.source_faults import source_fault
from provise.store.locks import holding
from provise.store.reply_store import ReplyStore
from provise.store.run_folder import RunFolder
from provise.store.tunings import TuneRecord

SAMPLES, ROUNDS = 8, 4


@dataclass(frozen=True)
class TuneSettings:
    """`samples` questions are tuned on, and as many are kept fresh."""

    generators: Sequence[Caller]
    agent: Caller
    judge: Caller | None
    budget: Budget
    samples: int
    rounds: int
    progress: bool

    def __post_init__(self) -> None:
        if not self.generators:
            raise InputError("there is no generator to tune for. Give --model at least once.")
        if self.rounds < 1:
            raise InputError(f"--rounds must be at least 1. Leave it out for {ROUNDS}.")
        if self.samples < 1:
            raise InputError(f"--samples must be at least 1. Leave it out for {SAMPLES}.")
        if len(self.by_name) < len(self.generators):
            raise InputError("--model names one generator twice. Give each once.")

    @property
    def by_name(self) -> dict[str, Caller]:
        return {judge_name(caller.record): caller for caller in self.generators}

    def say(self, news: str) -> None:
        if self.progress:
            print(news, file=sys.stderr)


@dataclass
class _Tuning:
    """`best` has the highest merit so far, of the prompts that kept their meaning."""

    asker: Asker
    validator: Validator
    generators: Generators
    samples: Sequence[Sample]
    best: Readability
    rounds: list[dict[str, Any]] = field(default_factory=list)

    def run(self, settings: TuneSettings) -> str:
        """Returns why it stopped."""
        while self.best.worst < 1:
            if len(self.rounds) == settings.rounds:
                if not any("readable" in facts for facts in self.rounds):
                    raise GaveUpError(
                        f"the agent gave no prompt that could be tried. The last was "
                        f"{self.rounds[-1]['outcome']} Raise --rounds, or name another --agent."
                    )
                return "the rounds were used up"
            settings.say(f"Round {len(self.rounds) + 1}: {self.best.worst:.0%} readable at worst")
            try:
                self.rounds.append(self._round())
            except OverBudgetError:
                return "the budget was used up"
        return "every drawing was readable"

    def _round(self) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        example = Item(self.samples[0], self.best.protocol).question
        try:
            rewording = propose(self.asker, self.best, example, self.rounds)
            facts |= rewording.model_dump()
            protocol = reworded(self.validator, self.best.protocol, rewording.prompt)
        except (InputError, GaveUpError) as error:
            return facts | {"outcome": f"refused: {error}"}
        tried = self.generators.draw(protocol, self.samples)
        facts["readable"] = percent(tried.worst)
        if tried.merit <= self.best.merit:
            return facts | {"outcome": "no better"}
        # "Always mark the first slot" would be very readable.
        if failures := self.validator.validate(protocol).failures:
            return facts | {"outcome": f"refused: {failures[0]}"}
        self.best = tried
        return facts | {"outcome": "better"}


def tune(protocol: Protocol, benchmark: Benchmark, settings: TuneSettings, out: Path) -> TuneRecord:
    if protocol.measures:
        raise InputError(f"{protocol.name} measures an image, so it asks for no drawing to tune.")
    samples = samples_for(protocol, benchmark)
    tasks = dict.fromkeys(sample.question.task for sample in samples)
    protocol = for_one_task(protocol, tasks=tuple(tasks))
    brief, store = brief_of(samples, [protocol]), ReplyStore(out / "replies")
    checks = BuildSettings(agent=settings.agent, judge=settings.judge, samples=PICTURES)
    validator = checks.validator(brief, samples, store)
    with within(f"the protocol {protocol.name}"):
        validator.check(protocol)
    tuning, fresh = _split(protocol, samples, settings.samples)
    record = _planned(protocol, brief, benchmark.name, settings, out)
    if record.file and (out / record.file).is_file() and settings.rounds <= len(record.rounds):
        return record  # Fewer rounds would only undo what it found.
    checks.connect()
    for caller in settings.generators:
        caller.connect(Item(tuning[0], protocol).request(0))
    generators = Generators(settings.by_name, store, [validator.judge] if validator.judge else [])
    whole = settings.budget.limit
    for_rounds = _for_rounds(whole, generators, protocol, tuning, fresh)
    with holding(out), checks.stopping_models(*settings.generators):
        record.write(out)
        ledger = RunFolder(out)
        settings.budget.resume(ledger.charges(), ledger.note_charge)
        _require_passed(validator.certify(protocol).failures, "Fix that before tuning it.")
        first = generators.draw(protocol, tuning)
        search = _Tuning(Asker(settings.agent, store), validator, generators, tuning, first)
        settings.budget.limit = for_rounds
        stopped = search.run(settings)
        settings.budget.limit = whole
        settings.say(f"Confirming on {len(fresh)} fresh samples")
        before, after = (generators.draw(p, fresh) for p in (protocol, search.best.protocol))
        winner = after if after.merit > before.merit else before
        figures = _figures(before, winner, settings.by_name) | {
            "tuning_before": percent(first.worst),
            "tuning_after": percent(search.best.worst),
            "samples": len(tuning),
            "fresh_samples": len(fresh),
            "agent": settings.agent.record.spec,
        }
        frozen = _freeze(validator, winner.protocol, figures, out)
        spent = total_cost(c.counted if c.worst else c.cost for c in ledger.charges())
        found = {"complete": True, "stopped": stopped, "rounds": search.rounds, "spent": spent}
        record = TuneRecord(**record.model_dump() | figures | frozen | found)
        record.write(out)
    return record


def _split(
    protocol: Protocol, samples: Sequence[Sample], count: int
) -> tuple[list[Sample], list[Sample]]:
    """Up to `count` samples to tune on, and as many fresh ones, with no source image in both.

    Only places and images decide, since even an id may be made from the answer.
    """
    by_source: dict[str, list[Sample]] = {}
    for place in np.random.default_rng(0).permutation(len(samples)):
        sample = with_made_up_start(samples[place], int(place))
        by_source.setdefault(sample.question.images[0].digest, []).append(sample)
    halves: tuple[list[list[Sample]], ...] = [], []
    for group in by_source.values():
        if len(halves[1]) == count:
            break
        usable = (s for s in group if not source_fault(protocol, Item(s, protocol).question))
        if kept := list(islice(usable, count)):
            min(halves, key=len).append(kept)
    if not halves[1]:
        raise InputError(
            "tuning needs two source images or more, so that some can be held out. Give a larger "
            "--bench."
        )
    tuning, fresh = (
        [sample for turn in zip_longest(*half) for sample in turn if sample][:count]
        for half in halves
    )
    return tuning, fresh


def _planned(
    protocol: Protocol, brief: Brief, benchmark: str, settings: TuneSettings, out: Path
) -> TuneRecord:
    """A folder is taken again only for the same tuning, with any budget and number of rounds."""
    callers = (*settings.generators, settings.agent, settings.judge)
    models = [caller and caller.record.model_dump() for caller in callers]
    spec = protocol.spec.model_dump(mode="json", exclude_none=True)
    key, old = digest([spec, brief.digest(), models, settings.samples]), TuneRecord.read(out)
    if old and old.key != key:
        raise InputError(f"{out} holds another tuning. Give --out a new or empty folder.")
    if not old:
        require_empty(out)
    return old or TuneRecord(
        key=key, protocol=protocol.name, benchmark=benchmark, tasks=protocol.spec.tasks
    )


def _for_rounds(
    budget: float | None,
    generators: Generators,
    protocol: Protocol,
    tuning: Sequence[Sample],
    fresh: Sequence[Sample],
) -> float | None:
    """What the rounds may spend of the budget, so that two prompts can meet the fresh samples."""
    if budget is None:
        return None
    reserve = 2 * generators.worst_cost(protocol, fresh)
    if budget < (least := reserve + 2 * generators.worst_cost(protocol, tuning)):
        raise InputError(
            f"the drawings of one round and its confirmation may cost ${least:.2f}, which is over "
            "--budget. Raise it, or lower --samples."
        )
    return budget - reserve


def _require_passed(failures: Sequence[str], advice: str) -> None:
    if failures:
        raise ProviseError(f"the protocol cannot be frozen. {failures[0]} {advice}".strip())


def _figures(
    before: Readability, after: Readability, generators: Mapping[str, Caller]
) -> dict[str, Any]:
    def both(name: str | None) -> dict[str, Any]:
        return before.figures("readable_before", name) | after.figures("readable_after", name)

    models = {name: both(name) | {"control": c.record.control} for name, c in generators.items()}
    return {"improved": after is not before, **both(None), "models": models}


def _freeze(
    validator: Validator, protocol: Protocol, figures: dict[str, Any], out: Path
) -> dict[str, Any]:
    validation = validator.validate(protocol)
    _require_passed(validation.failures, "")
    rationale = "Reworded by tuning." if figures["improved"] else "Tuning found no better wording."
    names = [
        f"{name} (a control, and not a generator)" if model["control"] else name
        for name, model in figures["models"].items()
    ]
    pick, generation = replace(validation, rationale=rationale), f"tried with {', '.join(names)}"
    data = validator.frozen(pick, protocol.spec.tasks, generation=generation, tuning=figures)
    write_keeping(out / (file := f"{file_stem(protocol.name)}.yaml"), yaml_text(data))
    return {
        "file": file,
        "digest": data["frozen"]["digest"],
        "prompt": protocol.spec.prompt,
        "prompt_check": validation.certificate.prompt_check,
        "warnings": validation.warnings(),
    }
