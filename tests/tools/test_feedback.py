"""Plain generation with feedback from a tool, against stand-ins."""

import cv2
import numpy as np
import pytest

import provise
from provise.tools.genspace.geometry.measuring import measure
from provise.tools.genspace.geometry.task_types import RULES
from provise.vision.images import encode
from tests.support.apis import b64
from tests.support.packages import cli
from tests.support.rendering import broken, obeyed
from tests.support.servers import verdict

MODEL, JUDGE, OTHER_JUDGE = "openai:gpt-image-2", "openai:vlm", "openai:other-vlm"


def disc_at(x):
    image = cv2.circle(
        np.full((256, 256, 3), 230, np.uint8), (int(256 * x), 128), 30, (160, 20, 20), -1
    )
    return {"data": [{"b64_json": b64(encode(image))}]}


def misses(key, case):
    return measure(RULES[key], case.names, case.scene, case.original).misses


@pytest.mark.parametrize("key", RULES)
def test_the_geometry_names_a_miss_only_where_there_is_one(key):
    assert not misses(key, obeyed(key))
    assert misses(key, broken(key))


def test_a_miss_is_in_plain_words():
    first, second = (case := broken("t2i/18")).names
    assert misses("t2i/18", case) == (f"the {first} is right of the {second}, and should be left",)


def test_a_composition_that_missed_is_redrawn_and_a_judge_gives_a_second_opinion(server):
    def respond(call):
        return (
            disc_at(0.2 if "earlier attempt" in call.prompt else 0.5) if call.draws else verdict(80)
        )

    server.respond = respond
    command = ["run", "vtl,per_task=1", "--model", MODEL, "--task", "plain", "--task", "left"]
    done = cli(*command, "--rounds", 3, "--out", "run")
    plain, left = provise.Run("run").results
    assert (plain["rounds"], left["rounds"], "optimistic" in done.out) == (1, 2, True)
    assert "centred 50% from the left edge" in left["attempts"][1]["feedback"]
    second = provise.rescore("run", out="second", judge=JUDGE)
    assert (second.summary["judged_following"], second.summary["optimistic"]) == (80, False)
    assert second.results[1]["reply"] == left["reply"]
    checked = provise.verify("vtl", "run").images
    assert checked[1]["delta_x"] == pytest.approx(-0.3, abs=0.02)


def test_only_a_judge_that_took_no_part_ends_the_optimism(server):
    scores = iter([40, 100])

    def respond(call):
        if call.draws:
            return disc_at(0.2 if "A judge saw this: A mark" in call.prompt else 0.5)
        return verdict(next(scores) if call.fields["model"] == "vlm" else 60)

    server.respond = respond
    task = next(iter(provise.run("genspace", MODEL, judge=JUDGE, dry_run=True)["tasks"]))
    run = provise.run("genspace", MODEL, judge=JUDGE, rounds=3, tasks=task, limit=1)
    figures = ("overall", "first_round_overall", "optimistic")
    assert [run.summary[key] for key in figures] == [100, 40, True]
    assert provise.rescore(run, out="same", judge=JUDGE).summary["optimistic"]
    other = provise.rescore(run, out="other", judge=OTHER_JUDGE).summary
    assert [other[key] for key in figures] == [60, 60, False]
