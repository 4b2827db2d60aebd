"""A frozen protocol names its components' versions, so a version must pin the behaviour."""

import dataclasses
import shutil

import pytest

from provise.core.answers import Points
from provise.drawings.base import COMPONENTS
from tests.golden import fingerprints as golden
from tests.golden.record import record

CASES = golden.recorded_cases(golden.DATA)


def test_every_component_has_a_record():
    ours = {c.name for c in COMPONENTS if c.function.__module__.startswith("provise.")}
    ours = {name for name in ours if not name.startswith("paper_")}  # tests/paper pins these.
    missing = sorted(ours - golden.recorded_components(CASES))
    assert not missing, (
        f"Use each in a protocol that paints or measures, in the library or in "
        f"tests/golden/protocols, and run {golden.RECORD}."
    )


@pytest.mark.parametrize("name", CASES)
def test_behaviour_changes_only_with_the_version(name):
    try:
        found = golden.fingerprints(CASES[name], golden.DATA)
    except golden.MissingExtraError as error:
        pytest.skip(str(error))
    changes = golden.unversioned_changes(CASES[name], found)
    assert not changes, f"Undo the change, or raise the version and run {golden.RECORD}."
    assert not golden.moved_versions(CASES[name]), f"Record the new version: {golden.RECORD}."


@pytest.fixture
def records(tmp_path):
    """One case that ends in `patch_centre`, in a folder of its own."""
    shutil.copytree(golden.DATA, tmp_path / "data", ignore=shutil.ignore_patterns("*.json"))
    shutil.copy(golden.DATA / "grounding.json", tmp_path / "data")
    return tmp_path / "data"


def nudge_patch_centre(monkeypatch, raise_version):
    old = COMPONENTS["patch_centre"]

    def nudged(patch) -> Points:
        return Points(points=[(x + 0.02, y) for x, y in old.function(patch).points])

    nudged.__annotations__ = old.function.__annotations__ | old.inputs
    new = dataclasses.replace(old, function=nudged, version=old.version + raise_version)
    monkeypatch.setitem(COMPONENTS._definitions, old.name, new)


def test_a_change_at_the_same_version_is_blamed_on_its_component_and_not_recorded(
    records, monkeypatch
):
    before = golden.recorded_cases(records)
    nudge_patch_centre(monkeypatch, raise_version=False)
    refusals = record(records, [])
    assert refusals
    assert all("patch_centre is still at version" in refusal for refusal in refusals)
    assert golden.recorded_cases(records) == before


def test_a_change_with_a_new_version_is_recorded(records, monkeypatch):
    before = golden.recorded_cases(records)["grounding"]
    nudge_patch_centre(monkeypatch, raise_version=True)
    assert golden.moved_versions(before) == {"patch_centre"}
    assert record(records, []) == []
    after = golden.recorded_cases(records)["grounding"]
    assert not golden.moved_versions(after)
    assert after["outputs"] != before["outputs"]
    assert after["drawings"] == before["drawings"]
