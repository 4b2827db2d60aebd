"""Real records that come without their images, with a picture of ours under each image's name."""

import json
import shutil
from itertools import cycle
from pathlib import Path

from provise.core.json_records import json_records
from provise.vision.images import encode
from tests.support.packages import scene

_IMAGE_FIELDS = ("image_path", "images", "img_paths", "image_name", "image")


def with_pictures(shared, name, folder="raw"):
    """`name` is a folder with one table, or a table in one."""
    table = shared / "data/raw-records" / name
    (table,) = table.iterdir() if table.is_dir() else [table]
    Path(folder).mkdir()
    shutil.copyfile(table, Path(folder, table.name))
    pictures = cycle([encode(scene(number)) for number in range(41)])
    for row in json_records(table):
        named = next(row[field] for field in _IMAGE_FIELDS if field in row)
        for image in named if isinstance(named, list) else [named]:
            (path := Path(folder, image)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(next(pictures))
    return Path(folder)


def without_routes(package):
    """As a package that was written by hand, so that the router alone chooses."""
    Path(package, "benchmark.yaml").write_text(json.dumps({"benchmark": "unrouted"}))
    return package
