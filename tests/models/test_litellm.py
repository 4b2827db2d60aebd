"""LiteLLM's real proxy, between ProVisE and a stand-in for Seedream's host. It runs only where
`litellm` is on the PATH: pip install "litellm[proxy]", best in an environment of its own."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

import provise
from tests.support import apis, servers
from tests.support.packages import counting_package

pytestmark = pytest.mark.skipif(not shutil.which("litellm"), reason="litellm is not installed")
PROXY_KEY = "sk-for-the-proxy"


def read_seedream(call, headers, body):
    call.fields, call.draws = json.loads(body), True
    call.images = [base64.b64decode(url.partition(",")[2]) for url in call.fields["image"]]


@pytest.fixture
def proxy(server, monkeypatch):
    api = "Authorization", read_seedream, apis.images_reply
    monkeypatch.setattr(servers, "APIS", {".*/images/generations": api})
    host = {"model": "volcengine/seedream", "api_base": server.url, "api_key": server.key}
    config = {
        "model_list": [{"model_name": "seedream", "litellm_params": host}],
        "litellm_settings": {"drop_params": True},
        "general_settings": {"master_key": PROXY_KEY},
    }
    Path("proxy.yaml").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["litellm", "--config", "proxy.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(
        command, env=os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    ) as own:
        while own.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
        own.terminate()


def test_seedream_through_the_proxy(server, proxy, monkeypatch):
    monkeypatch.setenv("PROXY_KEY", PROXY_KEY)
    model = f"openai:seedream,base_url={proxy},api_key_env=PROXY_KEY,watermark=false"
    assert provise.run(counting_package(size=1), model).overall == 100
    assert server.calls[0].fields["watermark"] is False
