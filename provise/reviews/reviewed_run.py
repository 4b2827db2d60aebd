"""A run's drawings, and the seeded order in which they are sampled."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path

from provise.core.answers import Kind
from provise.core.errors import InputError, ProviseError, unknown
from provise.core.files import read_bytes
from provise.core.hashing import digest_bytes, stable_seed
from provise.core.samples import Question, Sample
from provise.protocols.protocol import Protocol, load_protocol
from provise.protocols.text import TextProtocol
from provise.store.records import Result
from provise.store.run_folder import RunFolder

_READ = ("correct", "incorrect", "no_answer", "unscored")
_OWN = {"reply", "text", "outcome", "prediction", "score", "reason"}  # Of an attempt.


def reply_file(folder: RunFolder, reply: str | None) -> Path | None:
    """The file that a result's `reply` names. It is never outside the run's own replies."""
    return folder.path / "replies" / Path(reply).name if reply else None


def named_result(results: Mapping[tuple[str, int], Result], name: str, repeat: int) -> Result:
    """From a run's results by id and repeat, the one that the user has named."""
    if (name, repeat) in results:
        return results[name, repeat]
    if repeats := [own for known, own in results if known == name]:
        raise InputError(f"the run has no repeat {repeat}. Its repeats are 0 to {max(repeats)}.")
    raise InputError(f"{unknown('id', name, {known for known, _ in results})!s:.300}")


@dataclass(frozen=True, eq=False)
class ReviewedDrawing:
    """A reply that the parser was given, whatever it made of it. In a text run it is words.

    Each attempt of a system is one, and `result` then has that attempt's reply and reading.
    """

    run: "ReviewedRun"
    sample: Sample
    result: Result
    attempt: int | None = None  # From 1; None for the one that the result shows.
    votes: bool = True  # False if a later round took its place.
    failed_a_check: bool = False

    @property
    def image(self) -> Path | None:
        drawn = self.run.record.answer == "image"
        return reply_file(self.run.folder, self.result.reply) if drawn else None

    @cached_property
    def digest(self) -> str:
        text = (self.result.text or "").encode(errors="replace")
        return digest_bytes(read_bytes(self.image) if self.image else text)

    @property
    def question(self) -> Question:
        """With the hints that the model was given."""
        protocol = self.run.protocol_of(self.result)
        return self.sample.asked(protocol.spec.hints if protocol else ())

    @property
    def kind(self) -> Kind:
        """What the protocol has the model draw, such as a count for a choice among numbers."""
        protocol = self.run.protocol_of(self.result)
        return protocol.kind_for(self.sample.question) if protocol else self.sample.question.kind


class ReviewedRun:
    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.record = self.folder.record()
        self.summary = self.folder.summary()
        if self.record.tool:
            raise InputError(
                f"{path} holds measurements by {self.record.tool}, which are not drawn answers. "
                "To compare them with people's ratings, use `provise agree`."
            )
        self.benchmark = self.folder.benchmark()
        self.results = {(result.id, result.repeat): result for result in self.folder.results()}
        samples = {sample.question.id: sample for sample in self.benchmark.samples}
        self.by_result = {
            key: own
            for key, result in self.results.items()
            # No parser read an answer that the planner gave.
            if result.outcome in _READ and result.answered_by != "planner"
            if (own := list(filter(self._has_reply, self._attempts(samples[result.id], result))))
        }
        self.drawings = {(*key, d.attempt): d for key, own in self.by_result.items() for d in own}
        self._protocols: dict[Path, Protocol | TextProtocol | None] = {}

    def _attempts(self, sample: Sample, result: Result) -> Iterator[ReviewedDrawing]:
        if not result.attempts:
            yield ReviewedDrawing(self, sample, result)
        standing = {each.voter: each for each in result.attempts}
        standing |= {each.voter: each for each in result.attempts if each.prediction is not None}
        standing |= {each.voter: each for each in result.attempts if each.final}
        for number, each in enumerate(result.attempts, 1):
            own = result if each.final else result.model_copy(update=each.model_dump(include=_OWN))
            votes, failed = standing[each.voter] is each, bool(each.failed_checks)
            yield ReviewedDrawing(self, sample, own, None if each.final else number, votes, failed)

    def _has_reply(self, drawing: ReviewedDrawing) -> bool:
        result = drawing.result
        reply = result.reply if self.record.answer == "image" else result.text
        return result.outcome in _READ and bool(reply)

    def protocol_of(self, result: Result) -> Protocol | TextProtocol | None:
        """None where it needs a plug-in that is not here."""
        file = self.folder.protocol_file(self.record.part(result.task, result.id))
        if file not in self._protocols:
            load = TextProtocol.load if self.record.answer == "text" else load_protocol
            try:
                self._protocols[file] = load(file)
            except ProviseError:
                self._protocols[file] = None
        return self._protocols[file]

    def in_random_order(self) -> list[ReviewedDrawing]:
        """The tasks take turns, so that every start of this list is a random sample of each.

        Nothing that the parser found has a say in it, and every reviewer gets the same. A result's
        attempts come together, since a vote can be taken again only with all of them.
        """
        seed, tasks = self.record.model.spec, dict[str, list[list[ReviewedDrawing]]]()
        for key in sorted(self.by_result, key=lambda key: stable_seed(seed, *key)):
            tasks.setdefault(self.results[key].task, []).append(self.by_result[key])
        turns = [tasks[name] for name in sorted(tasks, key=lambda name: stable_seed(seed, name))]
        return [drawing for own in chain(*zip_longest(*turns, fillvalue=[])) for drawing in own]
