"""A component on our marks, and a hosted provider, from `provise.plugin` alone."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.packages import counting_package

SCRIPT = """
import openai
import provise
from provise.plugin import Boolean, HostedModel, Marks, Reply, component, data_url, provider


@component(version=1)
def any_paint(marks: Marks) -> Boolean:
    "Whether anything was painted."
    return Boolean(value=bool(marks.bits.any()))


class Acme(HostedModel):
    key_variables, address_variable = ("OPENAI_API_KEY",), "OPENAI_BASE_URL"
    default_address, listed_as = "http://127.0.0.1:9/v1", "acme"

    def open_client(self, key):
        self.client = openai.OpenAI(api_key=key, base_url=self.address)

    def exchange(self, request):
        image = {"url": data_url(request.images[0], exact=False)}
        text = {"type": "text", "text": request.prompt}
        messages = [{"role": "user", "content": [text, {"type": "image_url", "image_url": image}]}]
        said = self.client.chat.completions.create(model=self.name, messages=messages)
        return Reply(text=said.choices[0].message.content)


@provider(version=1)
def acme(name: str) -> HostedModel:
    "A stand-in's client."
    return Acme(name, {})


drawn = provise.run("bench", "control:oracle")
picture = drawn.path / drawn.results[0]["reply"]
print(provise.parse("painted.yaml", "bench/assets/0.png", picture)["prediction"])
print(provise.run("bench", "acme:vlm", answer="text").overall)
"""
PROTOCOL = """
name: painted
prompt: "{{ question }}"
parser:
  steps:
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: "#00FF00"}}
    - {id: answer, use: any_paint}
"""


@pytest.mark.slow
def test_a_plugin_builds_on_our_marks_and_our_hosted_model(server):
    counting_package(size=1)
    Path("painted.yaml").write_text(PROTOCOL)
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "100.0"], done.stderr
