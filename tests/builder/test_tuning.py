"""Tuning, through the real SDK. The generators and the agent are stand-ins, and not models."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import provise
from provise.core.yaml_files import read_yaml
from provise.protocols.protocol import load_protocol
from provise.store.tunings import TuneRecord
from tests.support import apis
from tests.support.follower import follow, is_following
from tests.support.packages import cli, record, scene, write_package
from tests.support.servers import failure, starred

pytestmark = pytest.mark.usefixtures("quick_certificates")
PLAIN = load_protocol("counting").spec.prompt
BOLD, NEAT = (f"{PLAIN}Draw {how}." for how in ("boldly", "boldly and neatly"))
PICKY, PICKIER = "openai:gpt-image-picky", "openai:gpt-image-pickier"
NEEDS = {"gpt-image-picky": "boldly", "gpt-image-pickier": "neatly"}
STORED = Path(__file__).parents[1] / "stored" / "tune-v1"


@pytest.fixture(autouse=True)
def one_picture_for_each_condition(monkeypatch):
    monkeypatch.setattr("provise.builder.tuning.tune.PICTURES", 1)


def bench(folder="bench", answer=3, size=4):
    def asked(n):
        media = [{"path": f"assets/scene{n}.png", "role": "primary"}]
        return record(f"q{n}", input={"type": "image", "media": media}, answer=answer)

    write_package(folder, [asked(n) for n in range(size)])
    for n in range(size):
        Image.fromarray(scene(n)).save(f"{folder}/assets/scene{n}.png")
    return folder


def stand_ins(server, *prompts, complies=lambda call: True, follower=follow):
    """A generator draws stars only for its word, and else returns the input. The agent gives each
    of `prompts` in turn."""

    def respond(call):
        if call.draws:
            told = NEEDS[call.fields["model"]] in call.prompt and complies(call)
            source = call.images[0]
            return apis.images_reply(starred(source, None) if told else source, None)
        if is_following(call):
            return follower(call)
        prompt = prompts[min(call.prompt.count('"outcome"'), len(prompts) - 1)]
        return json.dumps({"reason": "Nothing was drawn.", "prompt": prompt})

    server.respond = respond


def tune(*options, folder="bench", out="tuned", model=PICKY, agent="openai:agent", as_json=True):
    where = "--bench", folder, "--out", out, "--samples", 2, *(["--json"] if as_json else [])
    return cli("tune", "counting", *where, "--model", model, "--agent", agent, *options)


def drawings(server):
    return [call for call in server.calls if call.draws]


@pytest.mark.slow
def test_it_raises_the_worst_generators_share_on_fresh_samples(server):
    stand_ins(server, "Draw stars.", BOLD, NEAT)
    bench()
    done = tune("--model", PICKIER)
    assert done.status == 0, done.err
    tuned = done.json
    assert (tuned["readable_before"], tuned["readable_after"], tuned["prompt"]) == (0, 100, NEAT)
    refused, half, whole = tuned["rounds"]
    assert "never asks the question" in refused["outcome"]
    assert [(r["readable"], r["outcome"]) for r in (half, whole)] == [
        (0, "better"),
        (100, "better"),
    ]
    tuned_on = {call.images[0] for call in drawings(server)[:-8]}
    fresh = {call.images[0] for call in drawings(server)[-8:]}
    assert (len(tuned_on), len(fresh), tuned_on & fresh) == (2, 2, set())
    assert len(next(call for call in server.calls if not call.draws).images) == 4

    frozen = read_yaml(Path("tuned/counting.yaml"))["frozen"]
    assert (frozen["tuning"]["readable_after"], tuned["prompt_check"]) == (100, "by construction")
    assert frozen["certificate"]["digest"] == tuned["digest"]
    run = provise.run("bench", PICKIER, protocols="tuned")
    assert (run.overall, run.results[0]["protocol_digest"]) == (100, tuned["digest"])


@pytest.mark.slow
def test_changing_every_truth_changes_no_request(server, monkeypatch):
    stand_ins(server, BOLD)
    sent = []
    for answer in (3, 7):  # The stand-in draws three stars: always right, and then never.
        monkeypatch.setenv("PROVISE_CACHE_DIR", f"cache{answer}")
        assert tune(folder=bench(f"b{answer}", answer), out=f"t{answer}").json["improved"]
        sent.append(sorted((call.prompt, call.images) for call in server.calls))
        server.calls.clear()
    assert sent[0] == sent[1]


def test_a_gain_that_fresh_samples_do_not_confirm_is_dropped(server):
    stand_ins(server, BOLD, complies=lambda call: len(drawings(server)) <= 4)
    bench()
    done = tune(as_json=False)
    assert "did no better on fresh questions" in done.out
    tuned = TuneRecord.read(Path("tuned"))
    assert (tuned.tuning_after, tuned.improved, tuned.prompt) == (100, False, PLAIN)


@pytest.mark.slow
def test_a_readable_prompt_that_changes_the_answer_is_refused(server):
    def follower(call):
        if "always three" in call.prompt:
            call.prompt = call.prompt.rpartition(": ")[0] + ": 3"
        return follow(call)

    stand_ins(server, f"{BOLD} Draw always three.", BOLD, follower=follower)
    bench()
    tuned = tune().json
    assert "does not ask for what the parser reads" in tuned["rounds"][0]["outcome"]
    assert tuned["prompt"] == BOLD


@pytest.mark.slow
def test_the_budget_keeps_enough_to_confirm_and_a_higher_one_goes_on(server):
    stand_ins(server, f"{PLAIN}Please.", BOLD)
    bench()
    priced = {"model": f"{PICKY},price=1", "agent": "openai:agent,price=0.01"}
    refused = tune("--budget", 7, **priced)
    assert ("may cost $8.00" in refused.err, server.calls) == (True, [])
    short = tune("--budget", 8.5, **priced).json
    assert (short["stopped"], short["improved"]) == ("the budget was used up", False)
    assert len(drawings(server)) < short["spent"] <= 8.5
    assert tune("--budget", 20, **priced).json["improved"]
    assert len({(call.prompt, *call.images) for call in server.calls}) == len(server.calls)


def test_an_outage_or_a_useless_agent_freezes_nothing(server):
    bench()
    server.respond = lambda call: failure(400)
    assert tune().status == 3
    stand_ins(server, "{{ question }} Draw in red.")
    done = tune("--rounds", 1)
    assert (done.status, "no prompt that could be tried" in done.err) == (3, True)
    assert (TuneRecord.read(Path("tuned")).complete, [*Path("tuned").glob("*.yaml")]) == (False, [])


@pytest.mark.parametrize(
    ("options", "size", "problem"),
    [
        (("--rounds", 0), 2, "--rounds must be at least 1"),
        (("--samples", 0), 2, "--samples must be at least 1"),
        (("--model", PICKY), 2, "one generator twice"),
        (("--out", "bench"), 2, "holds other files"),
        (("--agent", "control:oracle"), 2, "Name a VLM"),
        ((), 1, "two source images or more"),
    ],
)
def test_bad_input_is_refused_before_any_request(server, options, size, problem):
    bench(size=size)
    done = tune(*options)
    assert (done.status, problem in done.err, server.calls) == (2, True, [])


def test_a_stored_tuning_opens_and_its_protocol_runs():
    shutil.copytree(STORED, "tuned")
    stored = TuneRecord.read(Path("tuned"))
    assert stored.model_dump(mode="json") == json.loads(Path("tuned/tune.json").read_text())
    run = provise.run(bench(size=1), "control:oracle", protocols="tuned")
    assert (run.overall, run.results[0]["prompt"].endswith("boldly.")) == (100, True)


@pytest.mark.slow
def test_another_number_of_rounds_loses_no_tuned_protocol(server):
    stand_ins(server, BOLD, NEAT)
    bench()
    file = Path("tuned/counting.yaml")
    assert tune("--model", PICKIER, "--rounds", 1).json["prompt"] == BOLD
    first = file.read_text()
    assert tune("--model", PICKIER, "--rounds", 2).json["prompt"] == NEAT
    second = file.read_text()
    assert tune("--model", PICKIER, "--rounds", 1).json["prompt"] == NEAT
    assert (Path(f"{file}.orig").read_text(), file.read_text()) == (first, second)
