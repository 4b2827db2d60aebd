import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import provise
from provise.models.openai import nearest_size
from tests.support.packages import cli, counting_package, record, scene, write_package
from tests.support.servers import KEY, edit_problem

MODEL = "openai:gpt-image-2.6-flare"


def test_a_run_through_the_real_sdk(server):
    done = cli("run", counting_package(), "--model", f"{MODEL},quality=low", "--json")
    assert (done.status, done.json["overall"], done.json["complete"]) == (0, 100, True)
    assert len(server.requests) == 3
    fields, files = server.requests[0]
    assert (fields["model"], fields["quality"]) == ("gpt-image-2.6-flare", "low")
    assert fields["size"] == "1168x880"
    assert files == [("image.png", "image/png", Path("bench/assets/0.png").read_bytes())]


@given(st.integers(1, 5000), st.integers(1, 5000))
def test_the_size_is_allowed_and_near_the_sources_aspect(width, height):
    size = nearest_size(width, height)
    image = io.BytesIO()
    Image.new("RGB", (1, 1)).save(image, "PNG")
    files = [("a.png", "image/png", image.getvalue())]
    assert edit_problem({"model": "m", "prompt": "p", "size": size}, files) is None
    across, down = map(int, size.split("x"))
    assert across / down == pytest.approx(min(max(width / height, 1 / 3), 3), rel=0.01)


def test_every_view_is_sent_and_no_candidate(server):
    views = [{"path": f"assets/{n}.png", "role": "view"} for n in (0, 1)]
    choices = [{"label": label, "media": {"path": "assets/2.png"}} for label in "AB"]
    fields = {"task": "navigation", "input": {"media": views}, "choices": choices, "answer": "A"}
    provise.run(write_package("bench", [record(**fields)]), MODEL)
    ((_, files),) = server.requests
    assert [data for *_, data in files] == [Path(f"bench/{v['path']}").read_bytes() for v in views]


def test_the_model_is_sent_the_upright_picture_that_the_parser_sees(server):
    bench = write_package("bench", [record(input={"media": ["turned.JPG"]})])
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(scene()).save(bench / "turned.JPG", exif=exif)
    assert provise.run(bench, MODEL).overall == 100
    ((_, [(_, kind, data)]),) = server.requests
    assert (kind, Image.open(io.BytesIO(data)).size) == ("image/png", (240, 320))


def test_no_key_stops_before_anything_is_written():
    done = cli("run", counting_package(), "--model", MODEL, "--out", "run")
    assert done.status == 2
    assert "OPENAI_API_KEY" in done.err
    assert not Path("run").exists()


def test_the_key_and_address_may_be_in_a_dotenv_file(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    Path(".env").write_text(f"\ufeffOPENAI_API_KEY={KEY}\r\nOPENAI_BASE_URL={server.url}\r\n")
    assert provise.run(counting_package(size=1), MODEL).overall == 100


def test_a_bad_key_is_no_score_and_is_never_repeated(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-key-123456")
    done = cli("run", counting_package(), "--model", MODEL, "--concurrency", 1, "--json")
    assert (done.status, done.json["overall"], done.json["error"]) == (3, None, 3)
    assert len(server.requests) == 1
    assert "sk-wrong" not in done.err + json.dumps(done.json)


def test_no_request_and_no_prediction_depends_on_the_targets(server, monkeypatch):
    seen = []
    for answer in (3, 7):
        monkeypatch.setenv("PROVISE_CACHE_DIR", f"cache{answer}")
        bench = write_package(f"bench{answer}", [record(answer=answer, metadata={"n": answer})])
        (result,) = provise.run(bench, MODEL).results
        seen.append((server.requests.pop(), result["prediction"], result["outcome"]))
    assert seen[0][:2] == seen[1][:2]
    assert [outcome for *_, outcome in seen] == ["correct", "incorrect"]
