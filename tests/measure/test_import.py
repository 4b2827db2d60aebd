import shutil
from pathlib import Path

import numpy as np
import pyarrow
from pyarrow import parquet

from provise.vision.images import encode

ROWS = 1400


def test_a_gigabyte_of_parquet_imports_in_little_memory(timed):
    rng = np.random.default_rng(0)
    images = [encode(rng.integers(0, 256, (512, 512, 3), np.uint8), ".bmp") for _ in range(ROWS)]
    columns = {"question": ["How many?"] * ROWS, "answer": [3] * ROWS, "image": images}
    # One row group is the hard case. A page is always read whole, so these are small.
    parquet.write_table(pyarrow.table(columns), "big.parquet", write_batch_size=16)
    size = Path("big.parquet").stat().st_size
    done = timed("-m", "provise", "import", "big.parquet", "--out", "out")
    print(f"\n{size / 1e9:.2f} GB of Parquet: {done.peak * 1024 / 1e6:.0f} MB, {done.wall:.0f} s")
    lines = Path("out/data.jsonl").read_text().count("\n")
    shutil.rmtree("out")
    Path("big.parquet").unlink()
    assert (size > 1e9, lines) == (True, ROWS)
    assert done.peak * 1024 < 500e6
