"""Write a sample of every stored format: python -m tests.stored.make_samples NEW_FOLDER

Run it when a format's version moves, and keep the earlier folders as they are. The replies come
from the stand-in server, not from a model.
"""

import os
import sys
from pathlib import Path

from PIL import Image

import provise
from provise.vision.images import encode
from tests.support import apis
from tests.support.packages import lettered, record, scene, write_package
from tests.support.servers import StandIn, verdict, with_stars

PORT = 18765  # A model's address is part of the cache's key.
ADDRESS = f"http://127.0.0.1:{PORT}/v1"
DRAWS, TELLS = f"openai:stand-in,base_url={ADDRESS}", f"openai:stand-in-vlm,base_url={ADDRESS}"


def make(folder):
    folder.mkdir(parents=True)
    os.chdir(folder)
    os.environ["PROVISE_CACHE_DIR"] = "cache"
    picture, shown = scene(size=(200, 150)), {"input": {"media": ["scene.jpg"]}}
    size = {"task": "size", "choices": lettered("left", "right"), "answer": "A"}
    bench = write_package("package", [record("a", **shown), record("b", **size, **shown)])
    for unused in list((bench / "assets").iterdir()):
        unused.unlink()
    Image.fromarray(picture).save(bench / "scene.jpg")
    drawing = apis.images_reply(encode(with_stars(picture), ".jpg"), None)
    with StandIn(PORT) as server:
        server.key = None
        server.respond = lambda call: (
            drawing if call.draws else verdict("A") if call.schema else "Answer: 3"
        )
        provise.run(bench, DRAWS, judge=TELLS, out="drawn")
        provise.run(bench, TELLS, answer="text", out="told")
        provise.run(bench, TELLS, answer="text", shard="1/1", out="shard")
        server.shutdown()
    provise.build(bench, tasks="counting", out="built", samples=1)
    for lock in list(Path().rglob(".lock")):
        lock.unlink()


if __name__ == "__main__":
    make(Path(sys.argv[1]))
