"""Plain output, which needs no slow import."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from provise.core.errors import IncompleteError

INCOMPLETE = 3


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2))


def print_json_with(document: Mapping[str, object], key: str, rows: Iterable[object]) -> None:
    """With a last key whose list is written a row at a time, and so is never held whole."""
    print(json.dumps({**document, key: []}, indent=2).removesuffix("]\n}"), end="")
    for number, row in enumerate(rows):
        print("," * bool(number), "\n    ", json.dumps(row), sep="", end="")
    print("\n  ]\n}")


def printable(text: object) -> str:
    """Without the control characters that would let data drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(text))


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise IncompleteError("interrupted. Run the same command again to resume.") from None
