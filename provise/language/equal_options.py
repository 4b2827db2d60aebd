"""Options that say the same thing, and so are one answer under two labels."""

from collections.abc import Sequence
from unicodedata import normalize

from provise.core.answers import Answer, Choice
from provise.core.samples import Option, Sample

_PLACE_HINTS = ("coordinates", "option_places")  # With these, two chairs are different chairs.


def first_alike(options: Sequence[Option]) -> dict[str, str]:
    """For each label, the first whose option has the same words and the same image."""
    firsts: dict[tuple[str, str | None], str] = {}
    labels = {}
    for option in options:
        words = " ".join(normalize("NFKC", option.text).casefold().split()).rstrip(".")
        key = (words, option.image.digest if option.image else None)
        labels[option.label] = firsts.setdefault(key, option.label)
    return labels


def alike_in(sample: Sample) -> dict[str, str]:
    if any(sample.metadata.get(hint) for hint in _PLACE_HINTS):
        return {}
    return first_alike(sample.question.options)


def as_in_key(answer: Answer, sample: Sample) -> Answer:
    """The true option, where another with the same words was chosen. Else the answer as it is."""
    truth = sample.target.answer
    if not (isinstance(answer, Choice) and isinstance(truth, Choice)) or answer == truth:
        return answer
    alike = alike_in(sample)
    return truth if answer.label in alike and alike[answer.label] == alike[truth.label] else answer
