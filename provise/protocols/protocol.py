"""A compiled protocol: it poses a question, reads a drawing, and paints an answer."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from numpy.random import Generator

from provise.core.answers import Answer, Kind, kinds_in
from provise.core.errors import InputError, unknown, within
from provise.core.paths import library_folder
from provise.core.replies import Reply
from provise.core.samples import Question, fields_of
from provise.core.schema import validated
from provise.core.yaml_files import read_yaml
from provise.drawings.base import PAINTERS, Canvas, Judge
from provise.drawings.checking import Checks
from provise.drawings.conventions import convention, reads_code
from provise.drawings.graph import Graph, Reading, compile_graph, fill_marks
from provise.language.options import as_asked, as_drawn, can_answer
from provise.models.base import Attachment, Request
from provise.protocols.digests import check_unedited
from provise.protocols.prompts import Prompt
from provise.protocols.schema import PainterUse, ProtocolSpec
from provise.store.renamed_steps import INLINED_GRAPHS
from provise.vision.images import RGB, encode, pixels_of

SUFFIXES = (".yaml", ".yml")
_TOOLS = "protocols/verify"  # These measure an image and read no answer, so the router skips them.


def source_of(question: Question) -> RGB | None:
    """None where the image is to be made from words alone."""
    return pixels_of(question.images[0]) if question.images else None


class Protocol:
    def __init__(self, spec: ProtocolSpec) -> None:
        self.parser = compile_graph(spec.parser, spec.marks)
        self.prompt = Prompt(spec.prompt, spec.marks, partial(convention, self.parser))
        # A graph that reads a code shows no state, whatever its file claims.
        self.spec = spec.model_copy(update={"shows": "code"}) if reads_code(self.parser) else spec
        with within("checks"):
            self.checks = Checks(spec.checks or (), self.parser, spec.marks)
        with within("painter"):
            self._painter = self._bind_painter(spec.painter.current()) if spec.painter else None

    def __reduce__(self) -> tuple[Callable[[bytes], "Protocol"], tuple[bytes]]:
        return _unpickled, (pickle.dumps(self.spec),)

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def kind(self) -> Kind:
        return self.parser.kind

    @property
    def measures(self) -> bool:
        """Whether it gives a measurement of the image, which no painter could draw."""
        return self.kind == "score" and self._painter is None

    @property
    def needs_judge(self) -> bool:
        return self.parser.needs_judge

    @property
    def can_give_answers(self) -> bool:
        return self._painter is not None

    def kind_for(self, question: Question) -> Kind:
        """What the model is to draw, such as a count for a choice among numbers."""
        return self.kind

    def changed(self, **fields: Any) -> "Protocol":
        return Protocol(self.spec.model_copy(update=fields))

    def with_step(self, step_id: str, **fields: Any) -> "Protocol":
        """With another `use` or other `params` for one step."""
        steps = {step.id: step for step in self.spec.parser.steps}
        steps[step_id] = steps[step_id].model_copy(update=fields)
        return self.changed(parser=Graph(steps=tuple(steps.values())))

    def _bind_painter(self, use: PainterUse) -> Callable[[Canvas, Answer], RGB]:
        painter = PAINTERS[use.use]
        _, answer_type = painter.inputs.values()
        if self.kind not in kinds_in(answer_type):
            raise InputError(f"{use.use} cannot draw the {self.kind} that the parser reads.")
        return painter.bind(fill_marks(use.params, self.spec.marks))

    def request(self, question: Question) -> Request:
        images = tuple(map(Attachment.of, question.images))
        return Request(
            self.prompt.render(question), images, id=question.id, origin=(question, self.spec)
        )

    def check(self, question: Question) -> None:
        """Raise an `InputError` that says why, if this protocol cannot ask the question."""
        if not can_answer(self.kind, question):
            options = f" among {[o.text for o in question.options]}" if question.options else ""
            raise InputError(
                f"it reads a {self.kind}, but the answer is a {question.kind}{options}"
            )
        # Only an image that is measured can be made from words alone.
        if self.kind == "score" and self.parser.needs_source and not question.images:
            raise InputError("it needs a source image")
        for name, need in self.spec.hints.items():
            if need != "optional" and name not in question.hints:
                raise InputError(f"it needs the hint `{fields_of(self.spec.hints)[name]}`")
        self.parser.check(question)
        self.prompt.render(question)

    def misfit(self, question: Question) -> str | None:
        """What `check` would say, with a full stop."""
        try:
            self.check(question)
        except InputError as error:
            return f"{str(error).rstrip('.')}."
        return None

    def read(
        self, question: Question, source: RGB | None, drawn: RGB, judge: Judge | None = None
    ) -> Reading:
        reading = self.parser.read(question, source, drawn, judge)
        return replace(reading, answer=reading.answer and as_asked(reading.answer, question))

    def read_reply(
        self, question: Question, drawn: RGB | None, text: str | None, judge: Judge | None
    ) -> Reading:
        if drawn is None:
            return Reading(None, "the reply holds no image", {})
        return self.read(question, source_of(question), drawn, judge)

    def why_unscorable(self, question: Question) -> str | None:
        """Why no reply could be scored, if that is known beforehand."""
        return self.parser.check(question).reason

    def reply_giving(
        self,
        question: Question,
        answer: Answer,
        rng: Generator,
        geometry: Mapping[str, Any],
        wear: Callable[[RGB, Generator], RGB],
    ) -> Reply:
        """The inverse of `read_reply`, for the controls."""
        drawing = self.paint(Canvas(pixels_of(question.images[0]), question, rng, geometry), answer)
        return Reply(image=encode(wear(drawing, rng)))

    def paint(self, canvas: Canvas, answer: Answer) -> RGB:
        if self._painter is None:
            raise InputError(f"the protocol {self.name!r} has no painter.")
        return self._painter(canvas, as_drawn(answer, canvas.question, self.kind))


@lru_cache(maxsize=64)  # A protocol is sent again with each drawing.
def _unpickled(spec: bytes) -> Protocol:
    return Protocol(pickle.loads(spec))


def _shipped(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(library_folder(folder).glob("*.yaml"))}


def load_protocol(name_or_path: str | Path) -> Protocol:
    """Load a library protocol by its name or its task's, or any protocol by its path."""
    shipped, path = _shipped("protocols") | _shipped(_TOOLS), Path(name_or_path)
    if name_or_path in shipped:
        path = shipped[str(name_or_path)]
    elif path.suffix.lower() not in SUFFIXES and not path.is_file():
        for protocol in library():
            if name_or_path in protocol.spec.tasks:
                return protocol
        raise unknown("protocol", str(name_or_path), shipped)
    data = read_yaml(path)
    with within(path):
        check_unedited(data)
    return compile_protocol(data, path)


def compile_protocol(data: dict[str, Any], path: Path) -> Protocol:
    """`data` was read from `path`."""
    with within(path):
        if isinstance(graph := data.get("parser"), str):
            data["parser"] = _graph(graph, path.parent)
        return Protocol(validated(ProtocolSpec, data))


def _graph(name: str, folder: Path) -> object:
    """A graph from the library, or from a `parsers` folder beside the protocol."""
    graphs = _shipped("parsers") | {path.stem: path for path in folder.glob("parsers/*.yaml")}
    if name in INLINED_GRAPHS and name not in graphs:
        return read_yaml(_shipped("protocols")[INLINED_GRAPHS[name]])["parser"]
    if name not in graphs:
        raise unknown("parser graph", name, graphs)
    return read_yaml(graphs[name])


@cache
def library() -> tuple[Protocol, ...]:
    return tuple(map(load_protocol, _shipped("protocols").values()))


def tool_protocol(name: str | None) -> Protocol | None:
    return load_protocol(name) if name and name in _shipped(_TOOLS) else None
