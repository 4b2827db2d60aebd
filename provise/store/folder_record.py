"""The JSON file that says what a folder of outputs holds."""

from pathlib import Path
from typing import ClassVar, Self

from provise.core.errors import within
from provise.core.files import read_json, write_json
from provise.core.schema import Record, validated
from provise.core.secrets import redacted


class FolderRecord(Record):
    file_name: ClassVar[str]

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        if not (file := folder / cls.file_name).is_file():
            return None
        data = read_json(file)
        with within(file):
            return validated(cls, data)

    def write(self, folder: Path) -> None:
        write_json(folder / self.file_name, redacted(self.model_dump(mode="json")))
