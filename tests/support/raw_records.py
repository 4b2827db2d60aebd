"""Real records that come without their images, with a picture of ours under each image's name."""

import json
import shutil
from pathlib import Path

from provise.core.json_records import json_records
from provise.vision.images import encode
from tests.support.packages import scene


def with_pictures(shared, name, folder="raw"):
    (table,) = (shared / "data/raw-records" / name).iterdir()
    Path(folder).mkdir()
    shutil.copyfile(table, Path(folder, table.name))
    for number, row in enumerate(json_records(table)):
        named = row.get("image_path") or row.get("images") or [row["image"]]
        for view, image in enumerate(named):
            (path := Path(folder, image)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encode(scene(number + view)))
    return Path(folder)


def without_routes(package):
    """As a package that was written by hand, so that the router alone chooses."""
    Path(package, "benchmark.yaml").write_text(json.dumps({"benchmark": "unrouted"}))
    return package
