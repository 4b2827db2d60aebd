import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.packages import record, with_plugin, write_package

PROTOCOL = """
name: gauge
metrics: [near_level]
prompt: "{{ question }} Draw a band that is yellow up to that level, then blue."
parser: {steps: [{id: level, use: gauge_level}]}
painter: {use: gauge}
"""


@pytest.mark.slow
def test_another_package_adds_a_component_a_painter_a_metric_and_a_provider():
    fields = {"answer": 0.4, "answer_type": "score", "evaluation": {"metric": "near_level"}}
    write_package("bench", [record(task="fullness", **fields)])
    Path("own").mkdir()
    Path("own/gauge.yaml").write_text(PROTOCOL)
    script = """import json, provise
models = ("control:oracle", "silent:x")
print(json.dumps([provise.run("bench", model, protocols="own").results[0] for model in models]))"""
    environment = with_plugin()
    out = subprocess.check_output([sys.executable, "-c", script], env=environment)
    oracle, silent = json.loads(out)
    assert (oracle["outcome"], oracle["prediction"]) == ("correct", 0.4)
    assert (silent["outcome"], silent["text"]) == ("no_answer", "I cannot draw.")
