"""Read a drawn count as the choice that allows it."""

from dataclasses import dataclass

from provise.core.answers import Choice, Count
from provise.core.samples import Question
from provise.language.choice_words import any_other, unlisted
from provise.language.count_ranges import CountRange, count_ranges
from provise.parsers.base import component
from provise.parsers.conventions import states


@dataclass(frozen=True)
class CountOptions:
    """The counts that each label allows, and the label of "none of the above"."""

    ranges: dict[str, CountRange]
    other: str | None

    def __str__(self) -> str:
        return ", ".join(f"{label} is {span}" for label, span in self.ranges.items())


@component(version=1)
def count_options(question: Question) -> CountOptions:
    """The counts that each option allows: `3`, `three cows`, `none`, `3-5`, `fewer than 3`, `9+`.
    The question is unfit if an option is anything else, or if two allow the same count.
    """
    return CountOptions(count_ranges(question.options), any_other(question.options))


@component(version=1)
def count_choice(count: Count, options: CountOptions) -> Choice:
    """The option that allows a count. A count that none allows is a wrong answer."""
    for label, span in options.ranges.items():
        if span.holds(count.value):
            return Choice(label=label)
    return unlisted(str(count.value), options.other)


@states(count_choice)
def _count_words(count: str) -> str:
    return count
