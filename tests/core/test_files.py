from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.errors import InputError
from provise.core.files import file_stem, read_text, read_yaml, writing_whole, yaml_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_keeps_words_as_words(encoding):
    Path("a.yaml").write_bytes("no: [no, On, true, 2026-01-02, café]\r\n1: 2".encode(encoding))
    assert read_yaml(Path("a.yaml")) == {"no": ["no", "On", True, "2026-01-02", "café"], "1": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a: 1\nb: [", "line 2"),
        (b"a: 1\na: 2", "'a' is given twice"),
        (b"a: 1\nb: !!int x", "not valid YAML"),
        ("a:\xa01\nb: 2".encode(), "no-break spaces"),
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


@given(st.lists(st.text("0123456789.e:_-no=", min_size=1) | st.integers() | st.floats(-1e30, 1e30)))
def test_yaml_reads_back(values):
    Path("a.yaml").write_text(yaml_text({"a": values}))
    assert read_yaml(Path("a.yaml")) == {"a": values}


def test_yaml_numbers():
    Path("a.yaml").write_text("a: [010, 1:30, 1e-3, 12]")
    assert read_yaml(Path("a.yaml")) == {"a": ["010", "1:30", 0.001, 12]}


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: " + "[" * 99, "nested"), (LAUGHS, "aliases"), ("a: &a [*a]", "aliases"), ("#", "bytes")],
    ids=["deep", "expanding", "endless", "large"],
)
def test_yaml_limits(text, message):
    Path("a.yaml").write_text(text + " " * 10**6 * (message == "bytes"))
    with pytest.raises(InputError, match=message):
        read_yaml(Path("a.yaml"))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(text):
    Path("a.txt").write_bytes(f"id: {text}".encode())
    assert read_text(Path("a.txt")) == f"id: {text}"


def test_damaged_utf8_is_refused_by_line():
    Path("a.txt").write_bytes("café über naïve\n".encode() * 5 + b"caf\xe9\n")
    with pytest.raises(InputError, match="line 6: this is not UTF-8"):
        read_text(Path("a.txt"))
