"""Read an answer from words. What is not clearly there is `NoAnswer`, never a default."""

from collections.abc import Callable

from provise.core.answers import Answer, Kind
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.parsers.text import labels, numbers, places
from provise.parsers.text.passages import Passage, passages

VERSION = 1  # Moves, as a component's does, only for a correction.

_READERS: dict[Kind, Callable[[Passage, Question], Answer | None]] = {
    "choice": labels.choice,
    "boolean": labels.boolean,
    "direction": labels.direction,
    "count": numbers.count,
    "quantity": numbers.quantity,
    "score": numbers.score,
}


def extract(reply: str, question: Question, scale: tuple[float, float] = (1, 1)) -> Answer:
    """`scale` is the coordinates of the source's bottom right corner, as the prompt stated them."""
    reader = _READERS.get(question.kind)
    for passage in passages(reply):
        answer = reader(passage, question) if reader else places.read(passage, question.kind, scale)
        if answer is not None:
            return answer
    raise NoAnswer(
        f"the reply states no {question.kind}" if reply.strip() else "the reply is empty"
    )
