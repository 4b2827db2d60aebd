"""GenSpace as a tool."""

from collections.abc import Collection, Sequence

from provise.core.answers import Score
from provise.core.errors import InputError
from provise.core.samples import Benchmark, Question
from provise.drawings.graph import Reading
from provise.protocols.protocol import Protocol, load_protocol
from provise.tools.genspace import agreement, figures, samples
from provise.tools.genspace.components import Instruction
from provise.tools.genspace.geometry.measuring import Obedience
from provise.tools.genspace.geometry.scene import SceneObject, Size, TypedScene
from provise.tools.genspace.perception import LocalPerception
from provise.verification.agreement.tool import RatedTool
from provise.verification.supplied import Hints
from provise.verification.tool import tool


@tool
class GenSpace(RatedTool):
    name, title, scorer, step = "genspace", "GenSpace", "genspace_judge", Instruction
    metrics = ("genspace_score",)
    about = (
        "The tasks and rules follow GenSpace (arXiv 2505.24870). The wording, rubrics and "
        "perception are ours, and have not been compared with people, so scores are not "
        "comparable with the paper's."
    )
    no_scorer = (
        "GenSpace needs a way to score. Name a VLM with --judge SPEC, or measure the images with "
        "--perception local."
    )
    supply = staticmethod(samples.supply)
    columns = staticmethod(figures.columns)
    summarise = staticmethod(figures.figures)
    tables = staticmethod(figures.tables)
    agreement_tables = staticmethod(agreement.tables)
    agreement = staticmethod(agreement.agreement)

    def __init__(self, perception: str | None = None) -> None:
        self._perception = perception
        self._local: LocalPerception | None = None

    def protocols(
        self, benchmark: Benchmark, hints: Collection[str], *, judged: bool
    ) -> Sequence[Protocol]:
        if self._perception:
            self._local = LocalPerception.parse(self._perception, judged=judged)
            return self._local.protocols(benchmark)
        if not (judged or "scene" in hints):
            advice = self.no_scorer.removesuffix(".")
            raise InputError(f"{advice}, or put a .scene.json file beside each image.")
        return [self.default_protocol() if judged else load_protocol("genspace_scenes")]

    def connect(self) -> None:
        if self._local:
            self._local.load()

    def feedback(self, question: Question, reading: Reading, evidence: Sequence[str]) -> list[str]:
        measured = [step for step in reading.steps.values() if isinstance(step, Obedience)]
        if measured or reading.answer == Score(value=100):
            return [miss for each in measured for miss in each.misses]
        return [f"the instruction was not fully met. A judge saw this: {seen}" for seen in evidence]

    def second_opinion(self) -> Protocol:
        return self.default_protocol()

    def made_up_hints(self, known: Collection[object], *, blank: bool) -> Hints:
        names = next((value.objects for value in known if isinstance(value, Instruction)), ())
        size = Size(width=0.5, height=0.5, length=0.5)
        row = (
            SceneObject(name=name, position=(place, 0, 8), size=size, facing=0)
            for place, name in enumerate(names)
        )
        scene = TypedScene(objects=tuple(row)).model_dump(mode="json")
        return {"scene": {"objects": []} if blank else scene, "original_scene": scene}
