"""What can go wrong, sorted by who has to act."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class ProviseError(Exception):
    """A failure whose message is written for the user."""

    exit_status = 1


class InputError(ProviseError, ValueError):
    """Bad usage or bad input. The message names the cause and how to fix it."""

    exit_status = 2


class UnsupportedError(InputError):
    """A well-formed task that a still image cannot answer."""


class MissingExtraError(InputError):
    """An optional dependency is not installed."""


class IncompleteError(ProviseError):
    """The work stopped part of the way, and can be taken up again."""

    exit_status = 3


class NoAnswer(Exception):  # noqa: N818 (a finding about the reply, not a fault)
    """The reply holds no readable answer. The message says why."""


class Unscored(Exception):  # noqa: N818 (a finding about the set-up, not a fault)
    """What is at hand cannot measure this image, through no fault of its maker. It says why."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Say where an `InputError` raised in the block happened."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """An error for a name that is not among the known ones, with the nearest as a guess."""
    names = sorted(known)
    guess = "".join(f" Did you mean {near!r}?" for near in get_close_matches(str(name), names, 1))
    return InputError(f"unknown {what} {name!r}.{guess} Known: {', '.join(names) or 'none'}.")


def missing_extra(extra: str) -> InputError:
    return MissingExtraError(
        f'this needs the `{extra}` extra. In a clone of ProVisE, run: pip install ".[{extra}]"'
    )
