from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.errors import InputError
from provise.core.files import file_stem, read_yaml, writing_whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_keeps_words_as_words(encoding):
    Path("a.yaml").write_bytes("no: [no, On, true, 2026-01-02, café]\r\n1: 2".encode(encoding))
    assert read_yaml(Path("a.yaml")) == {"no": ["no", "On", True, "2026-01-02", "café"], "1": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a: 1\nb: [", "line 2"),
        (b"a: 1\na: 2", "'a' is given twice"),
        (b"a: 1\nb: caf\xe9", "line 2: this is not UTF-8"),
        (b"- a", "top level"),
        (b"a: !!python/name:os.getcwd", "not valid YAML"),
    ],
)
def test_bad_yaml_names_the_place(text, message):
    Path("a.yaml").write_bytes(text)
    with pytest.raises(InputError, match=message):
        read_yaml(Path("a.yaml"))


@given(st.lists(st.text() | st.sampled_from(["..", "a", "A", "a/b", "a_b", "nul"]), unique=True))
def test_file_stems_are_safe_and_distinct_even_without_case(names):
    stems = [file_stem(name) for name in names]
    assert len({stem.lower() for stem in stems}) == len(names)
    assert not any(set(stem) & set("/\\.\0") or len(stem) > 100 for stem in stems)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_and_fail():
        with writing_whole(tmp_path / "a") as file:
            file.write(b"new")
            raise OSError("full")

    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="full"):
        write_and_fail()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]
