"""Read an answer from words. What is not clearly there is `NoAnswer`, never a default."""

from collections.abc import Callable
from contextlib import suppress

from provise.core.answers import Answer, Kind
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.language.replies import named_answers, numbers, places
from provise.language.replies.passages import NoAnswerGiven, Passage, passages
from provise.language.replies.thinking import without_reasoning

VERSION = 3  # Moves, as a component's does, only for a correction.

_READERS: dict[Kind, Callable[[Passage, Question], Answer | None]] = {
    "choice": named_answers.choice,
    "boolean": named_answers.boolean,
    "direction": named_answers.direction,
    "count": numbers.count,
    "quantity": numbers.quantity,
    "score": numbers.score,
}


def extract(reply: str, question: Question, scale: tuple[float, float] = (1, 1)) -> Answer:
    """`scale` is the coordinates of the source's bottom right corner, as the prompt stated them."""
    if not (said := without_reasoning(reply)):
        raise NoAnswerGiven("the reply is all reasoning" if reply.strip() else "the reply is empty")

    def read(passage: Passage) -> Answer | None:
        reader = _READERS.get(question.kind)
        return reader(passage, question) if reader else places.read(passage, question, scale)

    for passage in passages(said):
        if (answer := read(passage)) is None:
            continue
        second = None
        with suppress(NoAnswer):
            second = read(Passage(passage.afterthought, declared=False))
        if second not in (None, answer):
            raise NoAnswer("the reply gives an answer, and then leans to another")
        return answer
    raise NoAnswer(f"the reply states no {question.kind}")
