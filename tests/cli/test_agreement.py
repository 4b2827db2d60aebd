from pathlib import Path

import pytest

from tests.support.packages import cli

# Pearson, Kendall and Spearman, then Pearson after a logistic fit.
TIFA = {
    "tifa_mplug-large": (0.596720, 0.471716, 0.592188, 0.5984),
    "tifa_blip2-flant5xl": (0.558983, 0.435997, 0.558073, 0.5612),
    "clipscore_vitb32": (0.331818, 0.231446, 0.319803, 0.3502),
    "bleu": (0.183340, 0.187910, 0.258951, 0.1857),
}


def correlations(figures):
    return [figures[name] for name in ("plcc", "krcc", "srcc")]


def test_the_tifa_figures(shared):
    table = shared / "data/tifa-v1/human_annotations_with_scores.json"
    scores = [f"--score={name}" for name in TIFA]
    result = cli("agree", "aghi-qa", table, *scores, "--human", "human_avg", "--json").json
    assert correlations(result) == correlations(result["scorers"]["tifa_mplug-large"])
    for name, (*plain, fitted) in TIFA.items():
        assert correlations(result["scorers"][name]) == pytest.approx(plain, abs=1e-6)
        assert result["scorers"][name]["plcc_logistic"] == pytest.approx(fitted, abs=5e-5)


def test_the_agiqa_figures(shared):
    table = shared / "data/agiqa-3k/data.csv"
    done = cli("agree", "aghi-qa", table, "--score=mos_quality", "--human=mos_align", "--json")
    assert correlations(done.json) == pytest.approx([0.814107, 0.554676, 0.741871], abs=1e-6)
    assert (done.status, done.json["n"], done.err) == (0, 2982, "")


def words(text):
    return " ".join(text.split())


def test_genspace_for_people_and_for_programs():
    Path("t.csv").write_text("sub_domain,s,h\n[red]a,100,Correct\n[red]a,0,Correct\nb,,Correct\n")
    command = ("agree", "genspace", "t.csv", "--score", "s", "--human", "h")
    done = cli(*command)
    assert "[red]a s 50.0 [9.5, 90.5] 100.0" in words(done.out)
    assert "correct 1 0 1" in words(done.out)
    assert done.err == f"Warning: {cli(*command, '--json').json['warnings'][0]}\n"


def test_aghi_qa_for_people():
    rows = "".join(f"{s},{h},1,{h % 2}\n" for h, s in enumerate([1, 1, 2, 2]))
    Path("t.csv").write_text(f"s,h,face_visible,human_face_visible\n{rows}")
    done = cli("agree", "aghi-qa", "t.csv", "--score", "s", "--human", "h", "--plot", "a.svg")
    for expected in ("s 0.894 [-1.000, 1.000]", "face visible 50.0", "too few rows", "Wrote a.svg"):
        assert expected in words(done.out)
    assert "needs 20 pairs, and has 4" in done.err


def test_bad_input_exits_with_2():
    done = cli("agree", "aghiqa", "t.csv", "--score", "s", "--human", "h", "--json")
    assert (done.status, done.json["exit_status"]) == (2, 2)
    assert "Did you mean 'aghi-qa'?" in done.err
