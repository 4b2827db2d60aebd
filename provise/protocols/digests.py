"""The digests of a frozen protocol.

They are taken from the file's own data and not from our models of it, so that a field added in a
later release cannot change them.
"""

from collections.abc import Mapping
from typing import Any

from provise.core.errors import InputError
from provise.core.hashing import digest


def sealed(data: Mapping[str, Any]) -> dict[str, Any]:
    """The data of a frozen protocol, with its `digest` and `checksum` worked out."""
    frozen = {key: v for key, v in data["frozen"].items() if key not in ("digest", "checksum")}
    scoring = [
        data["prompt"],
        data.get("hints"),
        data.get("marks"),
        data["parser"]["steps"],
        [frozen["components"], frozen["metrics"], frozen.get("judge")],
    ]
    checksum = digest({**data, "frozen": frozen})
    return {**data, "frozen": frozen | {"digest": digest(scoring), "checksum": checksum}}


def check_unedited(data: Mapping[str, Any]) -> None:
    if "frozen" not in data:
        return
    try:
        unedited = sealed(data) == data
    except (KeyError, TypeError, AttributeError):
        unedited = False
    if not unedited:
        raise InputError(
            "this frozen protocol has been edited. Restore it, or validate and freeze it again "
            "with `provise freeze FILE`."
        )
