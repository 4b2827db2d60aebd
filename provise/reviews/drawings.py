"""A run's drawings, and the seeded order in which they are sampled."""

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


@dataclass(frozen=True, eq=False)
class Drawing:
    """A reply that the parser was given, whatever it made of it. In a text run it is words."""

    run: "ReviewedRun"
    sample: Sample
    result: Result

    @property
    def image(self) -> Path | None:
        reply = self.result.reply
        drawn = reply and self.run.record.answer == "image"
        return self.run.folder.path / "replies" / Path(str(reply)).name if drawn else None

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
        return protocol.kind if isinstance(protocol, Protocol) else self.sample.question.kind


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
        if lost := {name for name, _ in self.results} - samples.keys():
            raise InputError(
                f"{path} has a result for {min(lost)!r}, but not that sample. Restore the folder."
            )
        self.drawings = {
            key: Drawing(self, samples[result.id], result)
            for key, result in self.results.items()
            if result.outcome in _READ
            and result.answered_by != "planner"  # No parser read that answer.
            and (result.reply if self.record.answer == "image" else result.text)
        }
        self._protocols: dict[Path, Protocol | TextProtocol | None] = {}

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

    def in_random_order(self) -> list[Drawing]:
        """The tasks take turns, so that every start of this list is a random sample of each.

        Nothing that the parser found has a say in it, and every reviewer gets the same.
        """
        seed, tasks = self.record.model.spec, dict[str, list[Drawing]]()
        for key in sorted(self.drawings, key=lambda key: stable_seed(seed, *key)):
            tasks.setdefault(self.results[key].task, []).append(self.drawings[key])
        turns = [tasks[name] for name in sorted(tasks, key=lambda name: stable_seed(seed, name))]
        return [drawing for drawing in chain(*zip_longest(*turns)) if drawing]

    def result(self, name: str, repeat: int) -> Result:
        if (name, repeat) in self.results:
            return self.results[name, repeat]
        if (name, 0) in self.results:
            raise InputError(
                f"the run has no repeat {repeat}. Its repeats are 0 to {self.record.repeats - 1}."
            )
        error = unknown("id", name, {known for known, _ in self.results})
        raise InputError(f"{error!s:.300}")
