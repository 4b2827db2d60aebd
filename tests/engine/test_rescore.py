import json
import shutil
from pathlib import Path

import pytest

import provise
from provise.core.yaml_files import read_yaml, yaml_text
from provise.vision.images import encode, load
from tests.support.packages import cli, counting_package, record, write_package
from tests.support.servers import failure, with_stars

MODEL = "openai:gpt-image-2.6-flare"


def own_protocol(**changes):
    data = read_yaml(Path("first/protocols/counting.yaml"))
    del data["frozen"]
    Path("own").mkdir()
    Path("own/counting.yaml").write_text(yaml_text(data | changes))
    return data


@pytest.mark.parametrize("answer", ["image", "text"])
def test_rescoring_needs_only_the_run_folder(server, monkeypatch, answer):
    server.script = [failure(400, code="moderation_blocked"), failure(400)]
    first = provise.run(counting_package(), MODEL, answer=answer, out="first", concurrency=1)
    shutil.rmtree("bench")
    monkeypatch.delenv("OPENAI_API_KEY")
    done = cli("rescore", "first", "--out", "second", "--json")
    assert (done.status, done.json["changed"], done.json["model"]) == (3, [], MODEL)
    second = provise.Run(Path("second")).results
    assert [result["outcome"] for result in second] == ["refused", "error", "correct"]
    assert (second[2], len(server.calls)) == (first.results[2], 3)


def test_a_new_reading_lists_what_changed():
    first = provise.run(counting_package(size=2), "control:oracle", out="first")
    # Spelt out, since the convention would follow the parser to its new colour.
    prompt = first.results[0]["prompt"].replace("How many blocks are there? (q0)", "{{ question }}")
    steps = read_yaml(Path("first/protocols/counting.yaml"))["parser"]["steps"]
    blind = json.loads(json.dumps(steps).replace("$marker", "#0000FF"))
    own_protocol(prompt=prompt, parser={"steps": blind})
    done = cli("rescore", "first", "--out", "second", "--protocols", "own")
    assert "2 of 2 readings changed" in done.out
    assert "q1 0 correct (3) no_answer (null)" in " ".join(done.out.split())
    assert provise.Run(Path("second")).summary["control"]


def test_rescoring_refuses_another_prompt_or_the_same_folder():
    provise.run(counting_package(size=1), "control:oracle", out="first")
    own_protocol(prompt="Draw.")
    with pytest.raises(provise.InputError, match="a different prompt"):
        provise.rescore("first", out="second", protocols="own")
    with pytest.raises(provise.InputError, match="the run itself"):
        provise.rescore("first", out="first")
    with pytest.raises(provise.InputError, match="not a run folder"):
        provise.rescore("bench", out="second")
    assert not Path("second").exists()


def test_an_export_holds_no_truth_and_its_replies_can_be_scored():
    bench = write_package("bench", [record("Val_1", answer=7), record("../a b", answer=7)])
    assert cli("export", bench, "--out", "out", "--json").json["requests"] == 2
    Path("replies").mkdir()
    for request in map(json.loads, Path("out/requests.jsonl").read_text().splitlines()):
        assert request.keys() == {"id", "task", "prompt", "images", "save_as"}
        drawing = with_stars(load(Path("out", request["images"][0])), 7)
        Path("replies", request["save_as"]).write_bytes(encode(drawing))
    assert Path("replies/Val_1.png").exists()
    assert provise.run(bench, "folder:replies", protocols="out/protocols").summary["correct"] == 2
    assert cli("export", bench, "--out", "out").status == 2


def test_an_export_for_text_keeps_its_scale():
    bench = write_package("bench", [record(answer=[0.5, 0.5], answer_type="points")])
    provise.export(bench, out="out", answer="text", coordinates="pixels")
    Path("q1.txt").write_text("(160, 120)")
    assert provise.run(bench, "folder:.", answer="text", protocols="out/protocols").overall == 100
    Path("q1.txt").unlink()
    failed = provise.run(bench, "folder:.", answer="text", protocols="out/protocols", out="failed")
    assert not provise.rescore(failed, out="again").complete


def test_protocols_that_serve_no_task_are_not_passed_over_in_silence(caplog):
    provise.run(counting_package(size=1), "control:oracle", out="first")
    own_protocol(name="mine", tasks=["countng"])
    provise.run("bench", "control:oracle", protocols="own")
    provise.rescore("first", out="second", protocols="own")
    assert caplog.text.count("No protocol in own names") == 2
