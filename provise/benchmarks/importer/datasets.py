"""Records that a program holds, or that `datasets` saved, written out as raw data to import."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from provise.core.errors import InputError, within
from provise.core.files import read_bytes, read_json, write_whole, writing_whole
from provise.core.hashing import digest_bytes
from provise.vision.images import suffix_of
from provise.vision.in_memory import as_file

TABLE = "records.jsonl"
_BATCH = 16  # Rows, each of which may hold several photos.
_LONGEST_ROW_OF_NUMBERS = 4  # An array with longer rows is a picture, and not points or boxes.


def is_saved_dataset(path: Path) -> bool:
    """As `save_to_disk` writes it."""
    has_rows = (path / "state.json").is_file() and any(path.glob("*.arrow"))
    return has_rows or (path / "dataset_dict.json").is_file()


def saved_records(folder: Path) -> Iterator[dict[str, Any]]:
    from arro3.io import read_ipc_stream

    if (splits := folder / "dataset_dict.json").is_file():
        folder /= Path(_only_split(read_json(splits).get("splits", ()))).name
    listed = read_json(folder / "state.json").get("_data_files", ())
    for path in (folder / Path(shard["filename"]).name for shard in listed):
        try:
            for batch in read_ipc_stream(path):
                yield from batch.to_struct_array().to_pylist()
        except Exception as error:  # arro3 has no class of its own for these.
            raise InputError(f"{path} cannot be read ({error}). Save the data set again.") from None


def _only_split(names: Iterable[str]) -> str:
    if len(splits := list(names)) != 1:
        raise InputError(f"the data set has the splits {', '.join(splits)}. Give one of them.")
    return splits[0]


def records_of(data: Any) -> Iterable[Any]:
    """From a Dataset, a data frame or any iterable. Neither library is imported for it."""
    if isinstance(data, Mapping):
        if not hasattr(data, "with_format"):
            raise InputError(
                "a dict is not a benchmark. Give a list of dicts, one for each record."
            )
        data = data[_only_split(data)]
    if hasattr(data, "with_format"):  # As Arrow, its images keep their own bytes.
        return (
            row for batch in data.with_format("arrow").iter(_BATCH) for row in batch.to_pylist()
        )
    records: Iterable[Any] = data.to_dict("records") if hasattr(data, "columns") else data
    return records


def write_raw(records: Iterable[Any], folder: Path) -> Path:
    """Returns the table. Each image is a file beside it, named by its content."""
    with writing_whole(folder / TABLE) as table:
        for number, record in enumerate(records, 1):
            with within(f"record {number}"):
                if not isinstance(record, Mapping):
                    raise InputError(f"{record!r:.60} is not a record. Give a list of dicts.")
                table.write(json.dumps(_plain(record, folder)).encode() + b"\n")
    return folder / TABLE


def _plain(value: Any, folder: Path) -> Any:
    if (image := _image_in(value)) is not None:
        write_whole(folder / (name := digest_bytes(image)[:24] + suffix_of(image)), image)
        return name
    if isinstance(value, Mapping):
        return {str(key): _plain(item, folder) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), folder)
    if isinstance(value, list | tuple):
        return [_plain(item, folder) for item in value]
    if isinstance(value, float) and math.isnan(value):  # A data frame's empty cell.
        return None
    return value if isinstance(value, str | int | float | None) else str(value)


def _image_in(value: Any) -> bytes | None:
    if isinstance(value, Mapping) and value.keys() == {"bytes", "path"}:
        return _image_in(value["bytes"])
    if isinstance(value, np.ndarray):
        is_image = value.ndim > 1 and value.shape[1] > _LONGEST_ROW_OF_NUMBERS
        return as_file(value) if is_image else None
    if isinstance(value, Path):
        return read_bytes(value)
    return as_file(value) if isinstance(value, Image.Image | bytes | bytearray) else None
