import json
import shutil
from base64 import b64encode
from pathlib import Path

import numpy as np
import pyarrow
import pytest
from pyarrow import parquet

from provise.vision.images import encode

ROWS = 1400


@pytest.fixture(scope="module")
def images():
    rng = np.random.default_rng(0)
    return [encode(rng.integers(0, 256, (512, 512, 3), np.uint8), ".bmp") for _ in range(ROWS)]


def memory_to_import(file, timed, label):
    size = file.stat().st_size
    done = timed("-m", "provise", "import", file, "--out", "out")
    print(f"\n{size / 1e9:.2f} GB of {label}: {done.peak * 1024 / 1e6:.0f} MB, {done.wall:.0f} s")
    lines = Path("out/data.jsonl").read_text().count("\n")
    shutil.rmtree("out")
    file.unlink()
    assert (size > 1e9, lines) == (True, ROWS)
    return done.peak * 1024


# One row group is the hard case. 1,024 values a page is pyarrow's default.
@pytest.mark.parametrize("page", [16, None], ids=["small pages", "default pages"])
def test_a_gigabyte_of_parquet_needs_the_memory_of_a_page(timed, images, page):
    columns = {"question": ["How many?"] * ROWS, "answer": [3] * ROWS, "image": images}
    parquet.write_table(pyarrow.table(columns), "big.parquet", write_batch_size=page)
    peak = memory_to_import(Path("big.parquet"), timed, f"Parquet, {page or 'default'} a page")
    # A page is held twice, as it was compressed and as it is.
    assert peak < 250e6 + 2 * (page or 1024) * len(images[0])


def test_a_gigabyte_of_json_imports_in_little_memory(timed, images):
    rows = [{"question": "How many?", "answer": 3, "image": b64encode(i).decode()} for i in images]
    with Path("big.json").open("w") as file:
        json.dump({"version": 1, "data": rows}, file)
    assert memory_to_import(Path("big.json"), timed, "JSON") < 500e6
