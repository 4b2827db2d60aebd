"""Pick the option that a drawing ranks first, and refuse a tie."""

from collections.abc import Mapping

from provise.core.answers import Choice
from provise.core.errors import NoAnswer


def clear_winner(
    values: Mapping[str, float], tie: str, *, by: float = 0, times: float = 1, least: bool = False
) -> Choice:
    """The label with the greatest value, or the least.

    It and the next must differ `by` so much, and the greater of the two must be so many `times` the
    other. If not there is no answer, for the reason `tie`, in which `{}` stands for both labels.
    """
    best, *rest = sorted(values, key=values.__getitem__, reverse=not least)
    if rest:
        low, high = sorted((values[best], values[rest[0]]))
        if high - low < by or (times > 1 and high < times * low):
            raise NoAnswer(tie.format(f"{best} and {rest[0]}"))
    return Choice(label=best)
