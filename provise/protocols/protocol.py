"""A compiled protocol: it poses a question, reads a drawing, and paints an answer."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from provise.core.answers import Answer, Kind, kinds_in
from provise.core.errors import InputError, unknown, within
from provise.core.files import library_folder, read_yaml
from provise.core.options import as_asked, as_drawn, can_answer
from provise.core.samples import Question
from provise.core.schema import validated
from provise.painters.base import PAINTERS, Canvas
from provise.parsers.graph import Reading, compile_graph, fill_marks
from provise.protocols.prompts import Prompt
from provise.protocols.schema import PainterUse, ProtocolSpec
from provise.vision.images import RGB


class Protocol:
    def __init__(self, spec: ProtocolSpec) -> None:
        self.spec = spec
        self.prompt = Prompt(spec.prompt, spec.marks)
        self.parser = compile_graph(spec.parser, spec.marks)
        with within("painter"):
            self._painter = self._bind_painter(spec.painter) if spec.painter else None

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def kind(self) -> Kind:
        return self.parser.kind

    def _bind_painter(self, use: PainterUse) -> Callable[[Canvas, Answer], RGB]:
        painter = PAINTERS[use.use]
        _, answer_type = painter.inputs.values()
        if self.kind not in kinds_in(answer_type):
            raise InputError(f"{use.use} cannot draw the {self.kind} that the parser reads.")
        return painter.bind(fill_marks(use.params, self.spec.marks))

    def check(self, question: Question) -> None:
        """Raise an `InputError` that says why, if this protocol cannot ask the question."""
        if not can_answer(self.kind, question):
            options = f" among {[o.text for o in question.options]}" if question.options else ""
            raise InputError(
                f"it reads a {self.kind}, but the answer is a {question.kind}{options}"
            )
        for name, need in self.spec.hints.items():
            if need == "required" and name not in question.hints:
                raise InputError(f"it needs the hint `{name}`")
        self.parser.check(question)
        self.prompt.render(question)

    def read(self, question: Question, source: RGB, drawn: RGB) -> Reading:
        reading = self.parser.read(question, source, drawn)
        return replace(reading, answer=reading.answer and as_asked(reading.answer, question))

    def paint(self, canvas: Canvas, answer: Answer) -> RGB:
        if self._painter is None:
            raise InputError(f"the protocol {self.name!r} has no painter.")
        return self._painter(canvas, as_drawn(answer, canvas.question, self.kind))


def _shipped(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(library_folder(folder).glob("*.yaml"))}


def load_protocol(name_or_path: str | Path) -> Protocol:
    """Load a library protocol by name, or any protocol by its path."""
    library, path = _shipped("protocols"), Path(name_or_path)
    if name_or_path in library:
        path = library[str(name_or_path)]
    elif path.suffix not in (".yaml", ".yml") and not path.is_file():
        raise unknown("protocol", str(name_or_path), library)
    data = read_yaml(path)
    with within(path):
        if isinstance(graph := data.get("parser"), str):
            if graph not in (graphs := _shipped("parsers")):
                raise unknown("parser graph", graph, graphs)
            data["parser"] = read_yaml(graphs[graph])
        return Protocol(validated(ProtocolSpec, data))
