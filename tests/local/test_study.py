"""The manual's worked study, with its real models, on the first two of its questions."""

from pathlib import Path

import provise
from tests.docs.commands import blocks, execute
from tests.docs.generated import DOCS


def test_the_study_goes_from_its_question_to_a_table_and_a_figure():
    for language, code in blocks(DOCS / "study.md"):
        execute(language, code.replace("per_task=32", "per_task=2"))
    assert provise.Run("runs/oracle").overall == 100
    for name in ("detector", "vlm"):
        outcomes = [result["outcome"] for result in provise.Run(f"runs/{name}").results]
        assert (len(outcomes), set(outcomes) - {"correct", "incorrect"}) == (2, set())
    table = Path("study/tables/leaderboard.tex").read_text(encoding="utf-8")
    assert ("Detector" in table, "SmolVLM" in table) == (True, True)
    assert list(Path("study/plots").glob("*.pdf"))
