"""The labels and audit of a stand-in reviewer, for the run `v1/drawn`. They are never edited."""

import shutil
from pathlib import Path

import pytest

import provise
from provise.reviews.kept_audit import latest_audit
from tests.support.reviewing import serving

HERE = Path(__file__).parent


@pytest.fixture(autouse=True, params=sorted(HERE.glob("labels-v*")), ids=lambda path: path.name)
def release(request, isolated):
    shutil.copytree(HERE / "v1/drawn", "drawn")
    shutil.copytree(request.param, "drawn", dirs_exist_ok=True)


def test_labels_still_count_and_a_review_goes_on():
    found = provise.audit("drawn")
    assert (found["n"], found["agreement"], found["corrected_overall"]) == (2, 50, 50)
    with serving("drawn", as_="model:stand-in") as server:
        assert (server.labelled, server.total) == (2, 2)


def test_an_audit_that_was_kept_is_still_read():
    assert "inputs" in latest_audit(Path("drawn"))
