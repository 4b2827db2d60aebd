"""Find the points that a question marks on its own picture, where no hint gives them."""

from dataclasses import dataclass

from provise.core.samples import Question
from provise.parsers.base import Picture, component
from provise.parsers.questions import Places
from provise.vision import circled
from provise.vision.colour import Colour


@dataclass(frozen=True)
class Letters:
    letters: str

    def __str__(self) -> str:
        return "the options name " + " then ".join(self.letters)


@component(version=2)
def option_letters(question: Question) -> Letters:
    """Which of two options names the point A, and which B. Any other question is unfit, as is one
    that asks for the farther point.
    """
    return Letters(circled.option_letters(question))


@component(version=2)
def circled_points(source: Picture, letters: Letters, *, colour: Colour = "#FF0000") -> Places:
    """The centres of the source's own two rings, lettered A and B, in the options' order. `colour`
    is the benchmark's, not a mark's. Failing to find them is an error, never the model's fault.
    """
    return Places(circled.circled_points(source.rgb, colour, letters.letters))
