"""A raw record's values, as a card names them."""

import ast
import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from provise.benchmarks.cards import Derived, Where
from provise.benchmarks.package_records import as_text
from provise.core.errors import InputError
from provise.core.json_records import shallow
from provise.core.tables import Row, folded

_FIELD = re.compile(r"\$(?:\{([^{}]+)\}|([^\W\d]\w*)|\$)")
_LONGEST_LITERAL = 1_000_000  # Python's parser takes a hundred times a text's size in memory.


def reference(field: str) -> str:
    return f"${field}" if field.isidentifier() else f"${{{field}}}"


def shown(value: object) -> str:
    """A value, short enough for a message."""
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    text = repr(value[:200] if isinstance(value, str) else value)
    return text if len(text) <= 80 else f"{text[:79]}…"


def is_empty(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, list | dict):
        return not value
    return value is None or (isinstance(value, float) and math.isnan(value))


def unpacked(value: Any) -> Any:
    """A list or an object that was saved as text, by JSON or by Python; else the value itself."""
    if not (isinstance(value, str) and value.lstrip()[:1] in ("[", "(", "{")):
        return value
    with suppress(ValueError, RecursionError):
        return shallow(json.loads(value))
    # numpy prints a list without commas, which Python would read as one joined text.
    if len(value) < _LONGEST_LITERAL and not re.search(r"""['"]\s+['"]""", value):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return shallow(json.loads(json.dumps(ast.literal_eval(value.strip()))))
    return value


def words(value: Any) -> str:
    """A single value as text. A table with gaps turns its whole numbers into floats."""
    text = as_text(int(value) if isinstance(value, float) and value.is_integer() else value)
    if not isinstance(text, str):
        raise InputError(f"found {shown(value)}, where a text or a number is needed.")
    return normalize("NFC", text).strip().encode(errors="replace").decode()


def _formatted(text: str, spec: str, origin: str) -> str:
    try:
        return format(int(text) if spec.endswith("d") else float(text), spec)
    except ValueError:
        raise InputError(
            f"{origin} is {shown(text)}, which is not a number for the format {spec}. Correct it, "
            "or the card's `format`."
        ) from None


class Values:
    """`found` notes, for each field that is asked for, whether any record has had it."""

    def __init__(self, row: Row, derive: Mapping[str, Derived], found: dict[str, bool]) -> None:
        self.row, self._derive, self._found = row, derive, found

    def _raw(self, name: str, optional: bool) -> Any:
        was_found, self._found[name] = self._found.get(name, False), True
        if name in self.row:
            return self.row[name]
        outer, _, inner = name.rpartition(".")
        holder = unpacked(self._raw(outer, True)) if outer else None
        if isinstance(holder, dict) and inner in holder:
            return holder[inner]
        if isinstance(holder, list) and inner.isdecimal() and int(inner) < len(holder):
            return holder[int(inner)]
        self._found[name] = was_found
        if not optional:
            found = ", ".join(self.row.values)
            raise InputError(f"the field `{name}` is missing. The record has: {found:.400}.")
        return None

    def _field(self, name: str, optional: bool) -> Any:
        if (rule := self._derive.get(name)) is None:
            return self._raw(name, optional)
        raw = Values(self.row, {}, {})  # A derived field is made of raw ones, so none can loop.
        value = raw.get(rule.of, optional or rule.otherwise is not None)
        if value is None and rule.otherwise is not None:
            value = raw.get(rule.otherwise, optional)
        if value is None:
            return None
        for mark in rule.before:
            value = re.split(re.escape(mark), words(value), maxsplit=1, flags=re.I)[0].strip()
        if rule.map:
            meanings = {folded(key): meant for key, meant in rule.map.items()}
            if folded(words(value)) not in meanings:
                listed = ", ".join(rule.map)
                raise InputError(f"{rule.of} is {shown(value)}, which is not among {listed}.")
            value = meanings[folded(words(value))]
        if rule.format:
            value = _formatted(words(value), rule.format, rule.of)
        return words(value).split(rule.split) if rule.split else value

    def get(self, template: str, optional: bool = False) -> Any:
        """A lone `$field` keeps its type. With `optional`, an empty field makes the whole None."""
        values = {}
        for found in _FIELD.finditer(template):
            if name := found[1] or found[2]:
                values[name] = value = self._field(name, optional)
                if optional and is_empty(value):
                    return None
                if is_empty(value) and not isinstance(value, list):  # "No boxes" is an answer.
                    raise InputError(f"the field `{name}` is empty. Fill it in.")
                if found[0] == template:
                    return value
        return _FIELD.sub(lambda found: words(values.get(found[1] or found[2], "$")), template)

    def text(self, template: str) -> str:
        return words(self.get(template))

    def _word(self, name: str) -> str | None:
        value = unpacked(self._field(name, True))
        plain = value if isinstance(value, str | int | float) else shown(value)
        return None if is_empty(value) else folded(words(plain))

    def meet(self, where: Where) -> bool:
        return all(
            self._word(name) in [value and folded(value) for value in allowed]
            for name, allowed in where.items()
        )

    def described(self, name: str) -> str:
        return f"`{name}` is {shown(self._field(name, True))}"
