"""The development page's new drawing takes one source file and one YAML file, and works."""

import re
from pathlib import Path

import provise
from provise.drawings import points
from provise.drawings.base import COMPONENTS, PAINTERS
from tests.docs.generated import DOCS
from tests.support.packages import record, write_package


def test_the_example_is_routed_asked_painted_and_read(monkeypatch):
    page = (DOCS / "development.md").read_text(encoding="utf-8")
    code = dict(re.findall(r"```(python|yaml)\n(.*?)```", page, re.DOTALL))
    for registry in (COMPONENTS, PAINTERS):
        monkeypatch.setattr(registry, "_definitions", {each.name: each for each in registry})
    exec(code["python"], dict(vars(points)))
    Path("left_half.yaml").write_text(code["yaml"])
    records = [record(f"q{left}", task="side", answer=left) for left in (True, False)]
    bench, routes = write_package("bench", records), {"side": "left_half.yaml"}
    run = provise.run(bench, "control:oracle", routes=routes, progress=False)
    assert (run.overall, run.summary["tasks"]["side"]["prompt_check"]) == (100, "by construction")
