from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.errors import InputError
from provise.core.yaml_files import read_yaml, yaml_text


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
