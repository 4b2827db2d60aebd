"""A question gets a drawing of what it means, or else a code."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

import provise
from provise.benchmarks.package import read_package
from provise.core.errors import InputError
from provise.core.json_records import json_records
from provise.protocols.routes import route_tasks
from tests.support.packages import cli, lettered, record, write_package
from tests.support.raw_records import with_pictures

COUNTING = Path(__file__).parents[2] / "protocols/counting.yaml"
SIDES, THINGS, YES = ("left", "right"), ("lamp", "sofa"), ("yes", "no")
LOOK_ALIKES = [
    ("In which hand is the woman holding the cup?", SIDES),
    ("Where is the cup relative to the jug in the mirror?", SIDES),
    ("Where was the cup relative to the jug before it was moved?", SIDES),
    ("Where is the cup relative to the jug, as the cook sees it?", SIDES),
    ("Where is the cup relative to the jug if the picture is flipped?", SIDES),
    ("Considering the relative positions of things from the cook's view, where is the cup?", SIDES),
    ("Which side of the car is damaged?", SIDES),
    ("On which side of the man is the bag?", SIDES),
    ("Where is the man's watch?", SIDES),
    ("Where is the driver sitting?", SIDES),
    ("Which word is longer?", THINGS),
    ("Which object is larger in the image?", THINGS),
    ("Which object is closer to the ground?", THINGS),
    ("Is the man in a hurry?", YES),
    ("How many calories are in the pizza?", ("1", "2")),
    ("Where is the light coming from?", SIDES),
    ("Which direction is the dog not facing?", SIDES),
    ("Which direction is the dog facing from camera's perspective?", ("left", "front")),
    ("Which object is closer to the camera in colour?", THINGS),
    ("Which object is closer to the bed in size?", THINGS),
    ("Which object looks larger in the picture?", THINGS),
    ("Which object has a higher price?", THINGS),
    ("Which object is longer lasting?", THINGS),
    ("Is the cup directly above the shelf?", YES),
    ("Is the cup under the shelf or the table?", YES),
    ("Is the cup to the left of the jug from the cook's perspective?", YES),
    ("How many more cups than jugs are there?", ("1", "2")),
    ("How many metres of rope are there?", ("1", "2")),
    ("How many times does the path turn?", ("1", "2")),
]


def asked(name, text, choices=(), **fields):
    chosen = {"choices": lettered(*choices), "answer": "A"} if choices else {}
    return record(name, **({"task": "mixed", "question": text} | chosen | fields))


def items(bench):
    routes = route_tasks(read_package(Path(bench)), {})
    return {item.sample.question.id: item for route in routes.values() for item in route.items}


def protocols(run):
    return [(result["protocol"], result["routed_by"]) for result in run.results]


def test_a_question_that_only_looks_drawable_gets_a_code():
    routed = items(write_package("bench", [asked(text, text, own) for text, own in LOOK_ALIKES]))
    assert [text for text, item in routed.items() if item.protocol.name != "choice_slots"] == []


@pytest.mark.parametrize("truth", [73, 50.1, "2"])
def test_the_truths_spelling_chooses_no_route(truth):
    texts = ["How many cups are there?", "What is the length of the shelf, in centimeters?"]
    texts += ["What is the size of this room (in square meters)?", "What is the score?"]
    routed = items(write_package("bench", [asked(text, text, answer=truth) for text in texts]))
    names = [item.protocol.name for item in routed.values()]
    assert names == ["counting", "dimension_line", "written_number", "written_number"]


def test_a_prompt_names_the_things_and_the_viewer():
    text = "From the rider's perspective, where is the red barn?"
    prompt = items(write_package("bench", [asked("q", text, SIDES)]))["q"].request(0).prompt
    told = prompt.partition("\n\n")[2]
    assert "on the red barn\n" in told
    assert "points the way that the rider faces" in told


def test_a_record_may_state_its_meaning():
    meaning = {"form": "position", "subject": "the kite"}
    bench = write_package(
        "bench", [asked("q", "Kite: where?", SIDES, metadata={"meaning": meaning})]
    )
    assert protocols(provise.run(bench, "control:oracle")) == [("position", "user")]
    assert "centre of the kite" in items(bench)["q"].request(0).prompt


def test_choices_that_are_sentences_name_the_things():
    choices = [f"The tap is {place} the red pan." for place in ("above", "at the left side of")]
    stated = asked("q", "How do they lie?", choices, metadata={"meaning": {"form": "place"}})
    prompt = items(write_package("bench", [stated]))["q"].request(0).prompt
    assert ("around the tap\n" in prompt, "around the red pan\n" in prompt) == (True, True)


def test_a_dry_run_groups_the_questions_and_a_group_can_be_sent_elsewhere():
    records = [asked(t, f"Where is the {t} in the photo?", SIDES) for t in ("cup", "red jug")]
    bench = write_package("bench", [*records, asked("hand", *LOOK_ALIKES[0])])
    command = "run", bench, "--model", "control:oracle"
    first, second = cli(*command, "--dry-run", "--json").json["groups"]
    assert (first["samples"], first["protocol"], second["protocol"]) == (
        2,
        "position",
        "choice_slots",
    )
    assert "where <subject> is in the picture → position" in " ".join(
        cli(*command, "--dry-run").out.split()
    )
    assert protocols(provise.run(bench, "control:oracle", out="plain"))[1:] == [
        ("position", "rules"),
        ("choice_slots", "default"),
    ]
    for _ in ("new", "resumed"):
        moved = provise.run(
            bench, "control:oracle", routes={first["group"]: "choice_slots"}, out="r"
        )
        assert [by for _, by in protocols(moved)] == ["user", "user", "default"]
    by = ["routed_by", "shows", "protocol"]
    assert cli("report", "plain", "--out", "site", *(f"--by={name}" for name in by)).status == 0
    assert "rules" in next(Path("site").rglob("*routed_by*.csv")).read_text()


@pytest.mark.parametrize("command", ["build", "freeze"])
@pytest.mark.usefixtures("quick_certificates")
def test_a_length_is_never_certified_as_a_count(command):
    text = "What is the length of the bookshelf, in centimeters?"
    bench = write_package("bench", [asked(f"q{n}", text, answer=3 + n) for n in range(3)])
    if command == "freeze":
        with pytest.raises(InputError, match="does not draw what"):
            provise.freeze(shutil.copy(COUNTING, "."), bench=bench, tasks=["mixed"])
    else:
        cli("build", bench, "--out", "built", "--samples", 1)
        assert not any("star" in path.read_text() for path in Path("built").rglob("*.yaml"))


class TestAgent:
    """With a stand-in server, which is told what to say."""

    @pytest.fixture
    def bench(self):
        things = ("kite", "red barn", "old well")
        records = [
            asked(t, f"Spot the {t}: which half holds it?", SIDES, answer="B") for t in things
        ]
        return write_package("bench", records)

    @staticmethod
    def respond(confirms, subject="kite"):
        meaning = {"form": "position", "subject": subject}
        return lambda call: json.dumps(
            {"answers": confirms} if "answers" in call.schema["properties"] else meaning
        )

    def run(self, bench, out, **options):
        return provise.run(bench, "control:oracle", agent="openai:gpt-5", out=out, **options)

    def test_it_is_asked_once_for_a_template_and_once_to_confirm(self, bench, server):
        server.respond = self.respond(True)
        assert protocols(self.run(bench, "a")) == [("position", "agent")] * 3
        assert [call.images for call in server.calls] == [[], []]
        assert "centre of the kite" in server.calls[1].prompt
        self.run(bench, "cached")
        for run in (
            provise.run(bench, "control:oracle", out="a"),
            provise.run(bench, "control:copy", protocols="a/protocols", out="reused"),
        ):
            assert {name for name, _ in protocols(run)} == {"position"}
        assert len(server.calls) == 2
        prompts = [result["prompt"] for result in provise.Run(Path("reused")).results]
        assert "centre of the old well" in prompts[2]

    def test_its_requests_do_not_depend_on_the_truth(self, bench, server):
        server.respond = self.respond(True)
        self.run(bench, "a")
        data = bench / "data.jsonl"
        data.write_text(data.read_text().replace('"answer": "B"', '"answer": "A"'))
        self.run(bench, "b")
        assert len(server.calls) == 2

    @pytest.mark.parametrize(("confirms", "subject"), [(False, "kite"), (True, "the right edge")])
    def test_a_drawing_that_is_not_confirmed_or_names_other_things_is_a_code(
        self, bench, server, confirms, subject
    ):
        server.respond = self.respond(confirms, subject)
        assert protocols(self.run(bench, "a")) == [("choice_slots", "agent")] * 3

    def test_it_keeps_to_the_budget(self, bench, server):
        server.respond = self.respond(True)
        command = "run", bench, "--model", "control:oracle", "--agent", "openai:gpt-5"
        assert cli(*command, "--budget", "0.0000001").status != 0
        assert server.calls == []


# The drawings that mean what each kind of misrouted record asks.
RIGHT_FOR = {"one thing": {"position"}, "height, not size": {"heights"}}
RIGHT_FOR |= {"which side shows": {"plan_side"}}


@pytest.mark.slow
def test_no_misrouted_record_gets_a_drawing_of_another_meaning(shared):
    listed, wrong = defaultdict(dict), []
    for row in json_records(shared / "data/raw-records/misrouted.jsonl"):
        listed[row["file"]][row["record"]] = row["kind"]
    for number, (file, kinds) in enumerate(listed.items()):
        (table,) = (raw := with_pictures(shared, file, f"raw{number}")).glob("*.json*")
        rows = [row | {"place": n} for n, row in enumerate(json_records(table), 1) if n in kinds]
        table.write_text(json.dumps(rows))
        provise.import_(raw, out=f"bench{number}", skip_invalid=True)
        for item in items(f"bench{number}").values():
            kind, name = kinds[item.sample.metadata["place"]], item.protocol.name
            if item.protocol.spec.shows == "state" and name not in RIGHT_FOR.get(kind, ()):
                wrong.append((kind, name, item.sample.question.text))
    assert wrong == []
