"""The environment's secrets, and their removal from whatever is about to be stored or shown."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from io import StringIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dotenv import dotenv_values

from provise.core.text_files import read_text

_SHORTEST = 8  # A stand-in key such as "x" would be removed from ordinary words.
_SECRET_NAME = re.compile(
    r"(KEYS?|TOKEN|SECRETS?|PASSWORD|PASSWD|(^|_)(PASS|PAT|AUTH)|CREDENTIALS?)(_|\d|$)"
    r"(?!(.*_)?(PATH|FILE|DIR|SOCK|URL|NAME|TYPE)$)",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_remembered: set[str] = set()


@lru_cache(maxsize=1)
def _parsed(text: str) -> dict[str, str]:
    return {name: value or "" for name, value in dotenv_values(stream=StringIO(text)).items()}


def _dotenv() -> dict[str, str]:
    file = Path(".env")
    return _parsed(read_text(file)) if file.is_file() else {}


def variable(*names: str) -> str | None:
    """The first of these that is set in the environment, or else in `.env` here."""
    places = (os.environ, _dotenv())
    values = ((place.get(name) or "").strip() for place in places for name in names)
    return next(filter(None, values), None)


def remember(secrets: Iterable[str]) -> None:
    """For secrets that no variable's name reveals, such as a password in a model's address."""
    _remembered.update(secrets)


@lru_cache(maxsize=1)
def _spellings(variables: tuple[tuple[str, str], ...], others: frozenset[str]) -> tuple[str, ...]:
    found = set(others)
    for name, value in variables:
        found.update(_PASSWORD_IN_URL.findall(value))
        if _SECRET_NAME.search(name):
            found.update((value.strip(), *re.split(r"[\s,;]+", value)))  # It may list several.
    long = [secret for secret in found if len(secret) >= _SHORTEST]
    forms = {form for s in long for form in (s, quote(s, safe=""), repr(s)[1:-1])}
    return tuple(sorted(forms, key=len, reverse=True))


def known_secrets() -> tuple[str, ...]:
    """Each as it is, and as a URL or a traceback would spell it."""
    return _spellings((*os.environ.items(), *_dotenv().items()), frozenset(_remembered))


def redacted(value: Any) -> Any:
    """Text or JSON data, with `[key]` in place of each secret."""
    secrets = known_secrets()

    def clean(part: Any) -> Any:
        if isinstance(part, dict):
            return {clean(key): clean(inner) for key, inner in part.items()}
        if isinstance(part, list | tuple):
            return list(map(clean, part))
        if not isinstance(part, str):
            return part
        for secret in secrets:
            part = part.replace(secret, "[key]")
        return part.encode(errors="replace").decode()  # Half a surrogate pair could not be saved.

    return clean(value)
