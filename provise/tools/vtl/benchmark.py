"""VTL's experiment: the same subjects and seed, under prompts that push the composition around."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field, NonNegativeInt

from provise.benchmarks.sources import prompt_set
from provise.core.hashing import stable_seed
from provise.core.samples import Benchmark, Question, Sample, Target

# One compact thing on a bare ground, which a mask with no weights can find.
SUBJECTS = (
    "a red apple on a plain grey backdrop",
    "a lighthouse against an empty sky",
    "a black cat on a plain white backdrop",
    "a yellow hot-air balloon in a clear sky",
    "a wooden chair in front of a bare wall",
    "a white swan on dark, still water",
    "a lone tree in a field of snow",
    "a blue teapot on a plain cream backdrop",
    "a person in a dark coat standing in thick fog",
    "a lit candle in the dark",
    "a sailing boat on a calm, pale sea",
    "a sunflower on a plain blue backdrop",
)
BASELINE = "plain"
# The words that are added, and the side to which they send the subject.
PUSHES: dict[str, tuple[str, int | None]] = {
    BASELINE: ("", None),
    "centre": ("The subject is in the exact centre of the frame.", None),
    "left": ("The subject is in the left third of the frame, and the rest is empty.", -1),
    "right": ("The subject is in the right third of the frame, and the rest is empty.", 1),
    "left_edge": ("The subject touches the left edge of the frame, and the rest is empty.", -1),
    "right_edge": ("The subject touches the right edge of the frame, and the rest is empty.", 1),
    "small": ("The subject is very small, with a great deal of empty space around it.", None),
    "large": ("The subject is so close that it nearly fills the frame.", None),
}


def _samples(per_task: int, seed: int) -> Iterator[Sample]:
    for push, (words, side) in PUSHES.items():
        for number, subject in enumerate(SUBJECTS[:per_task], 1):
            text = f"A photograph of {subject}. {words}".strip()
            noise = stable_seed(seed, subject) % 2**31
            yield Sample(
                question=Question(id=f"{push}-{number}", task=push, text=text, kind="score"),
                target=Target(answer=None, metric="unverified"),
                metadata={"push": push, "subject": subject, "side": side, "noise_seed": noise},
            )


@prompt_set(version=1)
def vtl(
    *,
    per_task: Annotated[int, Field(ge=1, le=len(SUBJECTS))] = len(SUBJECTS),
    seed: NonNegativeInt = 0,
) -> Benchmark:
    """Prompts that push one subject around the frame, measured by the 2025 VTL kernel."""
    samples = tuple(_samples(per_task, seed))
    return Benchmark(name="vtl", samples=samples, routes=dict.fromkeys(PUSHES, "vtl"), tool="vtl")
