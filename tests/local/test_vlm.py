import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

import provise
from provise.models.base import Attachment, Request
from provise.models.specs import ModelSpec
from tests.support.packages import lettered, record, scene, write_package
from tests.support.servers import with_stars

VLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
COLOURS = {"red": (220, 20, 20), "green": (20, 190, 20), "blue": (20, 20, 220)}


def colour_seen(model, name):
    """The model is too small to be relied on for a lettered choice, but it can name a colour."""
    # A server enlarges it and cuts it into tiles: 17 for a square, and 5 for this strip.
    image = Attachment.of(np.full((24, 96, 3), COLOURS[name], np.uint8))
    text = model.send(
        Request("What colour is this image? Answer with one word.", (image,), "text")
    ).text.lower()
    return [colour for colour in COLOURS if colour in text]


def connected(spec):
    model = ModelSpec.parse(spec).open()
    model.connect()
    return model


def test_a_local_vlm_sees_each_image_of_a_batch():
    model = connected(f"hf:{VLM},batch_size=3,max_tokens=20")
    with ThreadPoolExecutor(3) as pool:
        seen = list(pool.map(lambda name: colour_seen(model, name), COLOURS))
    assert seen == [[name] for name in COLOURS]


def test_a_local_vlm_as_a_text_baseline():
    bench = write_package("bench", [record(task="pick", choices=lettered("x", "y"), answer="A")])
    run = provise.run(bench, f"hf:{VLM}", answer="text")
    assert (run.results[0]["prediction"] in ("A", "B"), run.summary["cost"]) == (True, 0)
    settings = json.loads((run.path / "run.json").read_text())["model"]["settings"]
    assert len(settings["revision"]) == 40


def test_a_local_vlm_gives_a_well_formed_verdict():
    bench = write_package(
        "bench", [record(task="size", choices=lettered("left", "right"), answer="A")]
    )
    Path("drawn").mkdir()
    Image.fromarray(with_stars(scene())).save("drawn/q1.png")
    (result,) = provise.run(bench, "folder:drawn", judge=f"hf:{VLM}").results
    (verdict,) = result["verdicts"]
    assert (result["outcome"] != "error", verdict["model"]) == (True, f"hf:{VLM}")


def test_the_openai_client_gets_a_real_answer_from_transformers_serve():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", VLM, "--port", str(port)]
    environment = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen(
        [*command, "--host", "127.0.0.1", "--dtype", "float32"], env=environment
    ) as server:
        try:
            deadline = time.monotonic() + 300
            while server.poll() is None and time.monotonic() < deadline:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.5)
            model = f"openai:{VLM},base_url=http://127.0.0.1:{port}/v1,max_tokens=40,temperature=0"
            assert colour_seen(connected(model), "blue") == ["blue"]
        finally:
            server.terminate()
