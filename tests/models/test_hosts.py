"""What differs between hosts: how many views, which ratios, and settings of their own."""

import pytest
from PIL import Image

import provise
from provise.models.local.pipelines import PipelineCall
from tests.support.packages import cli, counting_package, record, write_package
from tests.support.servers import failure

GPT = "openai:gpt-image-2.6-flare"


@pytest.mark.slow
def test_a_sample_with_too_many_views_is_named_beforehand_and_can_be_sent_with_fewer(server):
    views = {"media": [{"path": f"assets/{n % 3}.png"} for n in range(20)]}
    bench = write_package("bench", [record("many", input=views), record("one")])
    planned = cli("run", bench, "--model", GPT, "--dry-run", "--json").json
    assert (planned["requests"], list(planned["unusable"])) == (1, ["many"])
    assert "--max-views 16" in planned["unusable"]["many"]
    assert provise.run(bench, GPT).summary["error"] == 1
    done = cli("run", bench, "--model", GPT, "--max-views", 16, "--out", "fewer")
    assert (done.status, [len(call.images) for call in server.calls]) == (0, [1, 16])
    assert "only 16 each were sent" in " ".join(done.out.split())
    assert cli("run", bench, "--model", GPT, "--max-views", 8, "--out", "fewer").status == 2
    told = cli("run", bench, "--model", "openrouter:a/b,most_views=4", "--dry-run", "--json").json
    assert list(told["unusable"]) == ["many"]


def test_openrouter_takes_the_nearest_ratio_that_the_model_lists(server):
    refusal = failure(400, message="aspect_ratio: not supported. Accepted: 1:1, 3:2, 2:3, auto")
    server.respond = lambda call: refusal if call.fields["aspect_ratio"] == "4:3" else None
    run = provise.run(counting_package(size=2), "openrouter:openai/gpt-image-1", concurrency=1)
    assert [call.fields["aspect_ratio"] for call in server.calls] == ["4:3", "3:2", "3:2"]
    assert run.summary["error"] == 0


def test_a_hosts_own_setting_is_passed_on_and_is_part_of_the_key(server):
    bench = counting_package(size=1)
    for number, value in enumerate(("false", "false", "true")):
        provise.run(bench, f"openai:seedream,watermark={value}", out=f"run{number}")
    assert [call.fields["watermark"] for call in server.calls] == ["false", "true"]


@pytest.mark.parametrize("model", ["openai:a,qualty=high", "control:copy,watermark=false"])
def test_a_slip_or_a_setting_with_nowhere_to_go_is_refused(server, model):
    assert (cli("run", counting_package(), "--model", model).status, server.calls) == (2, [])


def test_qwen_on_a_server_gets_the_settings_that_it_gets_here(server):
    model = f"openai:Qwen/Qwen-Image-Edit-2511,base_url={server.url},api_key_env=OPENAI_API_KEY"
    for spec in (model, f"{model},recommended=false"):
        provise.run(counting_package(size=1), spec)
    names = "negative_prompt", "true_cfg_scale", "num_inference_steps"
    sent = [[call.fields.get(name) for name in names] for call in server.calls]
    assert sent == [[" ", "4.0", "40"], [None] * 3]


@pytest.mark.parametrize(
    ("kind", "count"), [("GlmImage", 1), ("GlmImage", 3), ("ZImageOmni", 2), ("BriaFiboEdit", 2)]
)
def test_these_pipelines_are_given_a_list_of_views(kind, count):
    stand_in = type(f"{kind}Pipeline", (), {"__call__": lambda self, prompt, image: None})()
    views = [Image.new("RGB", (64, 48))] * count
    assert len(PipelineCall(stand_in, {}, 64).arguments("Draw.", views)["image"]) == count
