"""Opening an artifact: its prompts, what is refused, and the run that comes of it."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import provise
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.core.yaml_files import read_yaml, yaml_text
from provise.paper.task import Task
from provise.paper.templates import translate_template
from provise.protocols.prompts import Prompt
from tests.support.artifacts import (
    CASES,
    GRAPHS,
    JUDGED,
    MAGENTA,
    YES_OR_NO,
    disk,
    drawn_package,
    graph,
    op,
    pale_package,
    task,
    write_artifact,
)
from tests.support.packages import cli, counting_package, lettered, record, write_package
from tests.support.servers import verdict

COUNT = "instance_marker_count"
STORED = Path(__file__).parent / "frozen_v1"


def prompts(artifact, records, **options):
    run = provise.run(
        write_package("bench", records), "control:copy", protocols=artifact, **options
    )
    return [result["prompt"] for result in run.results]


@pytest.mark.parametrize(
    ("template", "fields", "prompt"),
    [
        (" {id}: {question} {human_instruction_text} {caption}\n", {}, "q1: Q Q Q"),
        ("{category} {n_images} {other} {{json}}", {}, "object 1 {other} {json}"),
        ("{category}", {"metadata": {"category_name": "cat"}}, "cat"),
        (
            "{question} {subj} {other}",
            {"metadata": {"question": "R", "subj": "s", "other": [1]}},
            "R s [1]",
        ),
        ("{caption}", {"metadata_json": '{"caption": "{answer} {{ 1 }}"}'}, "{answer} {{ 1 }}"),
        ("{choices}|{choices_text}", {"choices": lettered("3", "4")}, "A. 3, B. 4|A. 3, B. 4"),
        ("<{choices}>", {"question": "A. 3 B. 4"}, "<>"),
    ],
)
def test_templates(template, fields, prompt):
    artifact = write_artifact({"counting": task(COUNT, template)})
    assert prompts(artifact, [record(**{"question": "Q"} | fields)]) == [prompt]


def test_templates_of_slots_paths_and_yes_or_no():
    slots = "{label_count}: {label_list}: {label_slots}"
    tasks = {
        "slots": task("label_code", slots, labels="from_choices", layout="hstrip"),
        "path": task("trajectory", "{start_point}", "dfd"),
        "holds": task("binary_color_presence", "{choices}"),
    }
    path = {"answer": [[80, 30], [9, 9]], "metadata": {"start_point": [0.9, 0.9]}}
    records = [
        record("a", task="slots", answer="A", choices=lettered("cup", "B")),
        record("b", task="path", **path),
        record("c", task="holds", answer="no", **YES_OR_NO),
    ]
    assert prompts(write_artifact(tasks), records) == [
        "2: A, B: slot 1=A (cup); slot 2=B",
        "(0.250, 0.125)",
        "A. yes, B. no",
    ]


@given(st.lists(st.sampled_from([*"%#-\n '\"\\x", "{{", "}}", "{question}", "{% raw %}"[1:-1]])))
def test_a_template_means_what_it_means_to_python(parts):
    template = "<" + "".join(parts) + ">"
    entry = Task(artifact="", sha256="", name="", reader=COUNT, template=template, settings={})
    question = Question(id="", task="", text="{{ 7 }}", kind="count")
    rendered = Prompt(translate_template(entry).prompt, {}).render(question)
    assert rendered == template.format(question=question.text)


def test_a_spec_gives_the_prompt_and_later_settings_win():
    variant = {
        "template": " Slots: {label_list}\n",
        "config": {"labels": "A-C", "layout": "hstrip"},
    }
    spec = {"default_config": {"labels": "A-B", "layout": "none"}, "prompts": {"v": variant}}
    plain = {"protocol": "label_code", "prompt_variant": "v"}
    tasks = {"a": plain, "b": plain | {"protocol_config": {"labels": "A-E"}}}
    artifact = write_artifact(tasks, {"label_code": spec})
    records = [record(name, task=name, answer="A") for name in tasks]
    assert prompts(artifact, records) == ["Slots: A, B, C", "Slots: A, B, C, D, E"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (task(COUNT, "Draw {answer} stars"), "names {answer}"),
        (task(COUNT, "Draw {{{answer!r:>3}}}"), "names {answer}"),
        (task(COUNT, "Draw {question:{gt_answer}}"), "names {gt_answer}"),
        (task(JUDGED, parse_prompt="Is it {answer}?"), "instruction names {answer}"),
        (task(JUDGED, parse_prompt="Look.", include_source_images=True), "never shown the source"),
        (task(COUNT, "{question.__class__}"), "more than a plain name"),
        (task(COUNT, "Draw {question"), "cannot be filled in"),
        (task("tea_leaves"), "unknown reader 'tea_leaves'"),
        (task(COUNT) | {"formal_evaluation": False}, "`formal_evaluation` is false"),
        (task(COUNT) | {"input": {"mode": "video"}}, "`input.mode` 'video'"),
        (task("label_code", labels="D-A"), "`labels` is 'D-A'"),
        (
            {"protocol": COUNT, "prompt_variant": "v"},
            "instance_marker_count.yaml, which is missing",
        ),
        (graph(op("a", "skeletonize", "drawn")), "the operator skeletonize"),
        (
            graph(op("a", "morphology", "drawn", operation="open", ring=1)),
            "morphology in step 'a': `ring`",
        ),
        (graph(op("a", "count_components", "b")), "input 'b' is not an earlier step"),
        (graph(op("a", "count_components", "drawn")), "takes Blobs"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_translated_is_refused_by_task_before_any_request(server, entry, message):
    artifact = write_artifact({"fine": task(COUNT), "counting": entry})
    bench = pale_package([record("a", task="fine"), record("b")])
    refused = cli("run", bench, "--model", "openai:image", "--protocols", artifact)
    assert (refused.status, server.calls) == (2, [])
    assert "task 'counting'" in refused.err
    assert message in " ".join(refused.err.split())
    assert provise.run(bench, "control:oracle", protocols=artifact, tasks="fine").overall == 100


def test_the_hash_is_checked_whatever_the_line_ends():
    artifact, bench = write_artifact({"counting": task(COUNT)}), pale_package([record()])
    file = artifact / "configs/tiny.yaml"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    for named in (artifact, file.parent, file):
        assert provise.run(bench, "control:oracle", protocols=named).overall == 100
    file.write_text(file.read_text().replace("Draw", "Paint"))
    with pytest.raises(InputError, match="has changed since it was frozen"):
        provise.run(bench, "control:oracle", protocols=artifact)
    file.with_suffix(".agentic_manifest.json").unlink()
    with pytest.raises(InputError, match=r"agentic_manifest\.json is missing"):
        provise.run(bench, "control:oracle", protocols=artifact)


def test_mistaken_options_are_explained():
    artifact, bench = (
        write_artifact({"other": task(COUNT)}, name="theirs"),
        pale_package([record()]),
    )
    for options, message in [
        ({"protocols": "clone"}, "--protocols clone/configs/protocols/theirs"),
        ({"protocols": artifact}, "has no protocol for it, only for other"),
        ({"protocols": artifact, "reading": "theirs"}, "Known: ours, paper"),
        ({"protocols": artifact, "reading": "ours", "answer": "text"}, "not for --answer text"),
        ({"reading": "paper"}, "one of their artifacts as --protocols"),
    ]:
        with pytest.raises(InputError, match=message):
            provise.run(bench, "control:oracle", **options)
    routed = {"protocols": artifact, "routes": {"counting": "counting"}}
    assert provise.run(bench, "control:oracle", out="ours", **routed).overall == 100
    with pytest.raises(InputError, match="--reading is for the protocols of the paper's authors"):
        provise.rescore("ours", reading="paper", out="again")


@pytest.mark.slow
def test_a_run_stands_alone_and_changes_its_reading_at_no_cost(server):
    judged = task(JUDGED, parse_prompt="Find the ring.", invalid_conditions=["it is a square"])
    artifact = write_artifact({"counting": GRAPHS["count"], "fits": judged})
    fits = {"task": "fits", "question": "Does the piano fit?"}
    drawn_package(
        [
            *CASES["count"],
            (fits | YES_OR_NO | {"answer": "no"}, []),
            (fits | {"answer": "B", "choices": lettered("up", "down")}, []),
        ]
    )
    server.respond = lambda call: None if call.draws else verdict("B")
    options = "--model", "openai:image", "--judge", "openai:vlm", "--json"
    first = cli("run", "bench", *options, "--protocols", artifact, "--out", "paper").json
    rule = next(call.prompt for call in server.calls if not call.draws)
    assert ("Find the ring." in rule, "it is a square" in rule, "piano" in rule) == (
        True,
        True,
        False,
    )
    paid = len(server.calls)
    shutil.rmtree("clone")
    ours = cli("rescore", "paper", "--reading", "ours", "--out", "ours", "--json").json
    back = cli("rescore", "ours", "--reading", "paper", "--out", "back", "--json").json
    again = cli("run", "bench", *options, "--protocols", "paper/protocols", "--out", "paper").json
    assert [s["tasks"]["counting"]["reading"] for s in (first, ours, back)] == [
        "paper",
        "ours",
        "paper",
    ]
    assert [s["overall"] for s in (first, ours, back, again)] == [100] * 4
    assert back["tasks"]["counting"]["digest"] == first["tasks"]["counting"]["digest"]
    assert len(server.calls) == paid
    assert cli("compare", "paper", "ours").status == 0


def test_a_judge_is_not_asked_about_a_drawing_that_hardly_changed(server):
    fields = {"task": "fits", "answer": True}
    drawn_package([(fields, [disk(99, 99, MAGENTA, radius)]) for radius in (12, 16)])
    artifact = write_artifact({"fits": task(JUDGED, parse_prompt="Look.")})
    server.script = [verdict(True)]
    run = provise.run("bench", "folder:drawn", protocols=artifact, judge="openai:vlm")
    assert ([r["outcome"] for r in run.results], len(server.calls)) == (["no_answer", "correct"], 1)


def test_one_folder_does_not_mix_two_readings():
    options = {"protocols": write_artifact({"counting": task(COUNT)}), "out": "run"}
    provise.run(pale_package([record()]), "control:oracle", **options)
    with pytest.raises(InputError, match="other protocols"):
        provise.run("bench", "control:oracle", reading="ours", **options)


@pytest.mark.parametrize("reading", [None, "ours"])
def test_a_translation_that_an_earlier_release_froze_still_runs(reading):
    drawn_package(CASES["count"])
    run = provise.run("bench", "folder:drawn", protocols=STORED, reading=reading)
    assert (run.overall, run.summary["tasks"]["counting"]["reading"]) == (100, reading or "paper")


def test_an_edited_shared_prompt_is_noticed(shared, caplog):
    clone = Path(
        shutil.copytree(shared / "data/authors/configs", "configs", copy_function=shutil.copyfile)
    )
    options = {"protocols": clone / "protocols/spatialgen_bench", "dry_run": True}
    bench = counting_package(size=1)
    before = provise.run(bench, "control:copy", **options)["tasks"]["counting"]["protocol"]
    assert "edited" not in before + caplog.text
    spec = read_yaml(file := clone / "protocol_specs/instance_marker_count.yaml")
    for variant in spec["prompts"].values():
        variant["template"] += " Think first."
    file.write_text(yaml_text(spec))
    assert (
        provise.run(bench, "control:copy", **options)["tasks"]["counting"]["protocol"]
        == f"{before}.edited"
    )
    assert "not ranked with the paper's rows" in caplog.text
