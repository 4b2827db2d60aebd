"""What an earlier release's verification tools wrote still opens whole."""

import shutil
from pathlib import Path

import pytest

import provise

RELEASES = sorted(Path(__file__).parent.glob("tools-v*"))
TOOLS = ("vtl", "genspace", "aghi-qa")


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda path: path.name)
def release(request, isolated):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("tool", "column"), list(zip(TOOLS, ("delta_x", "score", "quality"), strict=True))
)
def test_a_run_opens_and_measures_the_same(tool, column):
    (before,), (after,) = provise.Run(Path(tool)).images, provise.rescore(tool, out="again").images
    assert after[column] == pytest.approx(before[column], rel=0.01)
    assert before[column] > 0


def test_the_runs_can_be_reported():
    page = provise.report(*TOOLS, out="report").read_text()
    assert all(f"<h1>{title}</h1>" in page for title in ("VTL", "GenSpace", "AGHI-QA"))


def test_a_fitted_scorer_gives_the_rating_that_it_gave():
    (rated,) = provise.verify("aghi-qa", "aghi-qa", scorer="scorer.yaml", out="again").images
    assert rated["quality"] == pytest.approx(provise.Run(Path("aghi-qa")).summary["quality"], 0.01)
