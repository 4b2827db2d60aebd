"""What an earlier release wrote still opens whole. The samples are never edited."""

import shutil
from pathlib import Path

import pytest

import provise
from provise.engine.run.folder_choice import default_folder
from provise.store.run_folder import RunFolder
from tests.stored.make_samples import DRAWS, TELLS


@pytest.fixture(autouse=True, params=sorted(Path(__file__).parent.glob("v*")), ids=lambda p: p.name)
def release(request, isolated, monkeypatch):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    monkeypatch.setenv("PROVISE_CACHE_DIR", "cache")


@pytest.mark.parametrize(("run", "overall"), [("drawn", 100), ("told", 50)])
def test_a_run_opens_and_reads_the_same(run, overall):
    again = provise.rescore(run, out="again")
    assert (provise.Run(Path(run)).overall, again.overall) == (overall, overall)
    assert again.summary["changed"] == []


def test_runs_can_be_compared_reported_and_merged():
    assert provise.compare("drawn", "told")["overall"]["difference"] == 50
    assert "stand-in-vlm" in provise.report("drawn", "told", out="report").read_text()
    assert provise.merge("shard", out="whole").results == provise.Run(Path("told")).results


@pytest.mark.parametrize("out", ["drawn", "from-the-cache"])
def test_a_run_resumes_and_the_cache_serves_with_no_server(out):
    run = provise.run(
        "package", f"{DRAWS},tries=1", judge=TELLS, protocols="drawn/protocols", out=out
    )
    assert (run.complete, run.overall) == (True, 100)


def test_a_run_resumes_with_the_protocols_that_it_froze_though_they_are_not_named():
    before = provise.Run(Path("drawn")).summary["tasks"]
    run = provise.run("package", f"{DRAWS},tries=1", judge=TELLS, out="drawn")
    counting = run.summary["tasks"]["counting"]
    assert (run.complete, run.overall) == (True, 100)
    assert counting["digest"] == before["counting"]["digest"]
    assert "align" in [change["name"] for change in counting["corrections"]]


@pytest.mark.parametrize("named", [True, False])
def test_a_run_in_text_resumes_with_the_prompt_that_it_froze(named):
    before = provise.Run(Path("told")).summary["tasks"]["counting"]
    begun = Path("told") if named else default_folder(RunFolder(Path("told")).record())
    Path("told").rename("moved")
    shutil.copytree("moved", begun)
    run = provise.run("package", f"{TELLS},tries=1", answer="text", out=begun if named else None)
    counting = run.summary["tasks"]["counting"]
    assert (run.path, run.complete, run.overall) == (begun, True, 50)
    assert counting["digest"] == before["digest"]
    assert "text_reader" in [change["name"] for change in counting["corrections"]]
    with pytest.raises(provise.InputError, match="other protocols"):
        provise.run("package", TELLS, answer="text", coordinates="pixels", out=begun)


def test_the_cache_serves_a_new_run_in_text():
    assert provise.run("package", f"{TELLS},tries=1", answer="text", out="new").overall == 50


def test_a_run_is_found_in_its_default_folder():
    begun = default_folder(RunFolder(Path("drawn")).record())
    shutil.copytree("drawn", begun)
    assert provise.run("package", f"{DRAWS},tries=1", judge=TELLS).path == begun


def test_a_run_does_not_resume_with_another_route():
    with pytest.raises(provise.InputError, match="other protocols"):
        provise.run(
            "package", DRAWS, judge=TELLS, routes={"counting": "counting_hidden"}, out="drawn"
        )


def test_a_built_protocol_runs():
    assert (
        provise.run("package", "control:oracle", tasks="counting", protocols="built").overall == 100
    )


def test_a_format_from_a_later_release_is_refused_clearly():
    record = Path("drawn/run.json")
    record.write_text(record.read_text().replace("provise.run.v", "provise.run.v9"))
    with pytest.raises(provise.InputError, match="Upgrade ProVisE"):
        provise.rescore("drawn", out="again")
