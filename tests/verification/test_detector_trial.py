"""With a stand-in for a detector that is set up wrongly: it finds nothing anywhere."""

import pytest

import provise
from provise.models.local.weights import Weights
from tests.support.packages import cli, scene
from tests.support.pictures import GENERATOR, JUDGE, save, write_rows

PERCEPTION = "local,segmenter=none,depth=none,facing=none"


class FindsNothing:
    threshold = 0.1

    def detect(self, image, phrases, threshold=None):
        return [[] for _ in phrases]


@pytest.fixture(autouse=True)
def detector(monkeypatch, without_the_local_extra):
    monkeypatch.setattr("provise.models.local.weights.find_spec", lambda name: True)
    monkeypatch.setattr(Weights, "find", lambda name, revision: Weights(name, "1"))
    for module in ("genspace.sightings", "genspace.perception", "aghi_qa.scorers"):
        monkeypatch.setattr(f"provise.tools.{module}.loaded_once", lambda *_: FindsNothing())


@pytest.mark.parametrize(
    ("setting", "mend"), [("", "another detector"), (",threshold=0.99", "Lower `threshold`")]
)
def test_a_run_stops_before_an_image_is_bought(server, setting, mend):
    done = cli("run", "genspace", "--model", GENERATOR, "--perception", PERCEPTION + setting)
    assert (done.status, mend in " ".join(done.err.split()), server.calls) == (2, True, [])


def test_under_a_protocol_that_was_named_it_is_an_error_and_no_score():
    row = {"image": str(save("a.png", scene())), "rule": "t2i/18", "objects": "cat, dog"}
    run = provise.verify("genspace", write_rows("t.jsonl", [row]), scorer="genspace_perception")
    (result,) = run.results
    assert (run.complete, result["score"], "finds no cat" in result["reason"]) == (
        False,
        None,
        True,
    )


def test_it_is_not_used_to_crop_people(server):
    with pytest.raises(provise.InputError, match="finds no cat"):
        provise.verify("aghi-qa", save("a.png", scene()), judge=JUDGE, crop="local")


@pytest.mark.parametrize("crop", ["detector", "local,local=yes"])
def test_a_mistyped_crop_is_refused(server, crop):
    with pytest.raises(provise.InputError, match="--crop: unknown"):
        provise.verify("aghi-qa", save("a.png", scene()), judge=JUDGE, crop=crop)
