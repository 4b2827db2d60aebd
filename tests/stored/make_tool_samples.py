"""Write what the verification tools store: python -m tests.stored.make_tool_samples NEW_FOLDER"""

import os
import shutil
import sys
from pathlib import Path

import provise
from tests.support.damaged import LEVELS, damaged
from tests.support.packages import scene
from tests.support.pictures import disc, lay_out, save, write_rows
from tests.support.rendering import partial


def make(folder):
    folder.mkdir(parents=True)
    os.chdir(folder)
    provise.verify("vtl", save("in/disc.png", disc(0.75, 0.2, 64)), out="vtl")
    lay_out("in", "imageedit/20", partial("imageedit/20"), side=32)
    provise.verify("genspace", "in/imageedit", out="genspace")
    rows = [
        {"image": str(save(f"in/{n}-{level}.png", damaged(scene(n, (64, 48)), "blur", level)))}
        | {"mos_quality": 5 - level}
        for n in range(3)
        for level in LEVELS
    ]
    provise.fit("aghi-qa", table := write_rows("rated.jsonl", rows), out="scorer.yaml")
    provise.verify("aghi-qa", "in/0-2.png", scorer="scorer.yaml", out="aghi-qa")
    for scratch in ("in", "runs"):
        shutil.rmtree(scratch)
    for file in (table, *Path().rglob(".lock")):
        file.unlink()


if __name__ == "__main__":
    make(Path(sys.argv[1]))
