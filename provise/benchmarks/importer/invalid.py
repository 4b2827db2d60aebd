"""The records that do not fit an import, gathered so that all can be said at once."""

import re
from dataclasses import dataclass, field

from provise.core.errors import InputError

_PARTICULARS = re.compile(r"""(?<!\w)('.*?'|".*?"|\[.*\]|\{.*\})|\b\d+\b|(?<=one of): .*""")
# From the root to a file's suffix, or to the clause's end.
_PATH = re.compile(r"(?<!\S)(/|[A-Z]:\\).*?(\.\w{3,4}(?= )|(?=[.:] ))")


@dataclass
class InvalidRecords:
    """By cause, which is a message less its values: each record's place and message."""

    causes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)

    def add(self, place: str, error: InputError) -> None:
        general = _PATH.sub("…", _PARTICULARS.sub("…", " ".join(str(error).split())))
        cause = general.split(". ")[0].rstrip(".")
        self.causes.setdefault(cause, []).append((place, str(error)))

    def counts(self) -> dict[str, int]:
        return {cause: len(records) for cause, records in self.causes.items()}

    def examples(self) -> list[str]:
        return [
            f"{len(records)} such as " * (len(records) > 1) + ": ".join(records[0])
            for records in sorted(self.causes.values(), key=len, reverse=True)
        ]
