"""Write a run with a route, rounds and a planner: python -m tests.stored.make_system_sample FOLDER

The replies come from the stand-in server, not from a model.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import provise
from provise.vision.images import encode
from tests.stored.make_samples import DRAWS, PORT, TELLS
from tests.support import apis
from tests.support.packages import lettered, record, scene, write_package
from tests.support.servers import StandIn, with_stars

OPTIONS = {"rounds": 2, "planner": f"{TELLS},tries=1"}


def package():
    asked = {"counted": ("1-2", "3-5"), "ticked": ("few", "many")}
    records = [
        record(name, task="mixed", choices=lettered(*asked[name]), answer="B") for name in asked
    ]
    return write_package("package", records)


def respond(call):
    if call.draws:
        drawing = with_stars(scene()) if "earlier attempt" in call.prompt else scene()
        return apis.images_reply(encode(drawing, ".jpg"), None)
    last = "accept" if "Read as" in call.prompt else "answer"
    action = "redraw" if "is round 1" in call.prompt else last
    return json.dumps({"reasoning": "", "action": action, "instruction": "Again.", "answer": "B"})


def make(folder):
    with TemporaryDirectory() as scratch, StandIn(PORT) as server:
        os.chdir(scratch)
        os.environ["PROVISE_CACHE_DIR"] = "cache"
        server.key, server.respond = None, respond
        provise.run(package(), DRAWS, out=folder, **OPTIONS)
        server.shutdown()
    (folder / ".lock").unlink(missing_ok=True)


if __name__ == "__main__":
    make(Path(sys.argv[1]).resolve())
