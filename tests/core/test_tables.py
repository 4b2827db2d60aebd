import csv
import io
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.errors import InputError
from provise.core.files import read_yaml, yaml_text
from provise.core.tables import read_table

WORDS = st.text('abé ,;"|\n', min_size=1).map(lambda text: f"x{text}y")


def table(text, name="t.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return list(read_table(Path(name)))


@given(
    st.lists(st.tuples(WORDS, WORDS, WORDS), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
    st.sampled_from(["", "Results\r\n\r\n"]),
)
def test_a_saved_sheet_reads_back(rows, separator, encoding, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("ID", "My Score", "note"), (), *rows])
    read = table(title + text.getvalue(), encoding=encoding)
    assert [(row["id"], row["my_score"], row["Note"]) for row in read] == rows


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2), st.integers(1, 9))
def test_json_reads_the_same_in_any_layout_and_chunk(scores, chunk):
    rows = [{"id": f"q{n}", "value": score} for n, score in enumerate(scores)]
    keyed = {row["id"]: {"value": row["value"]} for row in rows}
    layouts = [rows, {"v": 1, "data": rows}, keyed, {row["id"]: row["value"] for row in rows}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("provise.core.json_records._CHUNK", chunk)
        for text in [*map(json.dumps, layouts), "\n".join(map(json.dumps, rows))]:
            assert [row.values for row in table(text, "t.json")] == rows


@given(st.text('[]{}":,;a1\n\0'), st.sampled_from(["t.csv", "t.json", "t.jsonl", "t.parquet"]))
def test_rubbish_gives_rows_or_a_message(text, name):
    with suppress(InputError):
        assert all(row.place.startswith(name) for row in table(text, name))


def test_the_file_settles_its_decimal_mark():
    rows = table("a;b\n1;0,5\n2;1,234\n3;NA\n")
    assert [row.number("b") for row in rows] == [0.5, 1.234, None]
    for text in ('a,b\n1,"1,234"\n', "a;b\n1;1.234\n2;0,5\n"):
        with pytest.raises(InputError, match="thousands mark"):
            table(text)[0].number("b")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "a,b\n1,2\n1,2,3\n", "line 3: it has 3 cells"),
        ("t.csv", 'a,b\n1,"2\n', "line 2: .*quote"),
        ("t.csv", "a,a\n1,2\n", "2 columns"),
        ("t.json", '[\n{"a": 1},\n{"a": }]', "line 3"),
        ("t.jsonl", '{"a": 1, "a": 2}', "given twice"),
        ("t.jsonl", '{"a": "' + "x" * 200 + '"}', "over 100 characters"),
    ],
)
def test_a_bad_table_names_the_place(name, text, message, monkeypatch):
    monkeypatch.setattr("provise.core.files.MAX_LINE", 100)
    with pytest.raises(InputError, match=message):
        table(text, name)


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
