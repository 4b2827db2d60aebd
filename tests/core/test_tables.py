import csv
import io
import json
import math
from contextlib import suppress
from pathlib import Path

import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from provise.core.errors import InputError
from provise.core.tables import read_table

WORDS = st.text('abé ,;"|\n', min_size=1).map(lambda text: f"x{text}y")


@pytest.fixture(params=["streamed", "whole"])
def streamed_or_whole(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr("provise.core.json_records._STREAMED_BYTES", 0)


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


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2),
    st.sampled_from([0, 10**6]),
)
def test_json_reads_the_same_in_any_layout_streamed_or_whole(scores, streamed_over):
    rows = [{"id": f"q{n}", "value": score} for n, score in enumerate(scores)]
    keyed = {row["id"]: {"value": row["value"]} for row in rows}
    layouts = [rows, {"v": 1, "data": rows}, keyed, {row["id"]: row["value"] for row in rows}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("provise.core.json_records._STREAMED_BYTES", streamed_over)
        for text in [*map(json.dumps, layouts), "\n".join(map(json.dumps, rows))]:
            assert [row.values for row in table(text, "t.json")] == rows


@given(st.text('[]{}":,;a1\n\0'), st.sampled_from(["t.csv", "t.json", "t.jsonl", "t.parquet"]))
def test_rubbish_gives_rows_or_a_message(text, name):
    with suppress(InputError):
        assert all(row.place.startswith(name) for row in table(text, name))


def test_the_file_settles_its_decimal_mark():
    rows = table("a;b\n1;0,5\n2;1,234\n3;NA\n")
    assert [row.number("b") for row in rows] == [0.5, 1.234, None]
    for text in ('a,b\n1,"1,234"\n', "a;b\n1;1.234\n2;0,5\n", "a;b\n1;1,234\n2;1.234\n"):
        with pytest.raises(InputError, match="thousands mark"):
            table(text)[0].number("b")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "a,b\n1,2\n1,2,3\n", "line 3: it has 3 cells"),
        ("t.csv", 'a,b\n1,"2\n', "line 2: .*quote"),
        ("t.csv", "id,score,human,prompt\n1,0.5,3,a, b\n2,0.7,4,c, d\n", "line 2: .*a comma"),
        ("t.csv", "Mine\nid,prompt\nq1,a\nq2,b, c\nq3,d, e\n", "line 4: .*a comma"),
        ("t.csv", "image,prompt\ncat.png,a cat, asleep\n", "line 2: .*a comma"),
        ("t.csv", "prompt,score\na cat, asleep,3\na dog, awake,4\n", "line 2: .*a comma"),
        ("t.csv", "id;prompt\n1;a; b\n2;c; d\n", "line 2: .*holds ';'"),
        ("t.xlsx", "PK\x03\x04 cut short", "as a workbook"),
        ("t.parquet", "PAR1 cut short", "not a whole Parquet"),
        ("t.parquet", "PAR1 damaged PAR1", "not a whole Parquet"),
        ("t.json", '{"a": [{"b": 1}], "c": [{"b": 1}]}', r"several lists \(a, c\)"),
        ("t.json", '[{"a": 1}, 2]', "record 2: 2 is not a record"),
        ("t.json", '[{"a": 1}', "not JSON"),
        ("t.json", '[{"a": 1},\n]', "line 2, column 1 has ']'"),
        ("t.json", "// mine\n[]", "line 1, column 1 has '// mine"),
        ("t.jsonl", '{"a": "\\ud83d"}', "surrogate"),
        ("t.csv", "a,a\n1,2\n", "2 columns"),
        ("t.json", '[\n{"a": 1},\n{"a": }]', "line 3"),
        ("t.jsonl", '{"a": 1, "a": 2}', "given twice"),
        ("t.jsonl", '{"a": "' + "x" * 200 + '"}', "over 100 characters"),
    ],
)
@pytest.mark.usefixtures("streamed_or_whole")
def test_a_bad_table_names_the_place(name, text, message, monkeypatch):
    monkeypatch.setattr("provise.core.text_files.MAX_LINE", 100)
    with pytest.raises(InputError, match=message):
        table(text, name)


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "t.csv"])
def test_an_empty_file_has_no_rows(name):
    assert table("\n", name) == []


def test_a_table_pasted_from_a_chat():
    (row,) = table("```csv\na,b\n1,\uff12\uff0e\uff15\n```\n")
    assert (row.number("a"), row.number("b")) == (1, 2.5)


def test_among_semicolons_a_comma_is_the_decimal_mark():
    assert [row.number("b") for row in table("a;b\n1;1,091\n2;2\n")] == [1.091, 2]
    assert [row.number("b") for row in table("a;b\n1;1.091\n2;2\n")] == [1.091, 2]
    assert [row.number("b") for row in table("a;b\n1;1,091\n2;0.5\n")] == [1091, 0.5]


@pytest.mark.parametrize(
    "title", ["Ratings, March\n", "Exported,2026-01-02\n", "# By: me, today\n", "Who,,Raters,\n"]
)
@pytest.mark.parametrize("header", ["id,1,2,3", "Image name,Rater 1,Rater 2,Rater 3"])
def test_a_title_with_a_comma_is_no_header(title, header):
    rows = table(f"{title}{header}\ncat 1.png,3,4,5\ndog 2.png,1,2,3\n")
    assert [list(row.values) for row in rows] == [header.split(",")] * 2


@pytest.mark.parametrize("cell", ['"Left" chairs', '"Left" or "right"', '"Left chairs', '5" wide'])
def test_a_tsv_cell_may_hold_bare_quotes(cell):
    rows = table(f'id\tq\n1\t{cell}\n2\tplain\n3\t"two\nlines"\n4\t{cell}\n', "t.tsv")
    assert [row["q"] for row in rows] == [cell, "plain", "two\nlines", cell]
    assert rows[-1].place == "t.tsv, line 6"


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((w, "cp1252") for w in ("café", "naïve señor", "Où est-ce ?", "“Left” – 5 €", "20 m²")),
        ("Где стул", "cp1251"),
        ("Ile krzeseł stoi przy stole? Gdzie jest żółta książka?", "cp1250"),
        ("Πόσες καρέκλες υπάρχουν", "cp1253"),
        ("כמה כיסאות יש בחדר", "cp1255"),
        ("كم عدد الكراسي في الغرفة؟", "cp1256"),
        ("椅子在哪里", "gbk"),
        ("椅子はどこ", "cp932"),
    ],
)
def test_a_sheet_from_windows_is_read_with_one_warning(words, encoding, caplog):
    rows = table("id;prompt\r\n" + "1;a dog\r\n" * 500 + f"2;{words}\r\n", encoding=encoding)
    assert rows[-1]["prompt"] == words
    assert caplog.text.count("t.csv is read as") == 1


def test_a_workbook_reads_as_its_csv_does(caplog):
    cells = [["id", "score", "seen", "note"], [7, 0.1 + 0.2, True, "café, 007"], ["b", 1.091]]
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    hidden, data, other = (book.create_sheet(name) for name in ("hidden", "data", "other"))
    hidden.sheet_state = "hidden"
    for sheet, rows in ((hidden, [["x", "y"]] * 2), (data, [["Title"], [], *cells])):
        for row in rows:
            sheet.append(row)
    other.append(["x", "y"])
    other.append([1, 2])
    book.save("t.xlsx")
    rows = list(read_table(Path("t.xlsx")))
    saved = table('id,score,seen,note\n7,0.3,True,"café, 007"\nb,1.091\n')
    assert [row.values for row in rows] == [row.values for row in saved]
    assert (rows[1].place, rows[1].number("score")) == ("t.xlsx, row 5", 1.091)
    assert "only 'data' is read" in caplog.text
    other["A1"] = "ID"
    book.save("t.xlsx")
    with pytest.raises(InputError, match="records in the sheets 'data' and 'other'"):
        list(read_table(Path("t.xlsx")))


def test_a_key_given_twice_is_refused_in_a_large_file_too(monkeypatch):
    monkeypatch.setattr("provise.core.json_records._STREAMED_BYTES", 0)
    with pytest.raises(InputError, match="'answer' is given twice"):
        table('[{"id": 1, "answer": 2}, {"id": 2, "answer": 3, "answer": 4}]', "t.json")


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "brotli", "lz4", "none"])
def test_parquet_reads_as_pyarrow_wrote_it(compression):
    row = {"q": "café", "n": None, "x": 0.5, "views": [{"bytes": b"\0\xff", "path": None}]}
    rows = [row | {"id": number, "choices": ["a"] * (number % 3)} for number in range(40)]
    data = pyarrow.Table.from_pylist(rows)
    parquet.write_table(data, "t.parquet", compression=compression, row_group_size=25)
    assert [row.values for row in read_table(Path("t.parquet"))] == rows


@pytest.mark.usefixtures("streamed_or_whole")
def test_one_of_several_lists_is_read_by_name():
    (path := Path("t.json")).write_text('{"a": [{"n": 1}], "b": [{"n": 2}], "c": []}')
    assert [[row["n"] for row in read_table(path, name)] for name in "abc"] == [[1], [2], []]
    with pytest.raises(InputError, match="no list `d`"):
        next(read_table(path, "d"))


@pytest.mark.usefixtures("streamed_or_whole")
def test_json_as_python_writes_it():
    first, second = table('{"data": [{"a": NaN}, {"a": 100000000000000000001}\n]}', "t.json")
    assert (math.isnan(first["a"]), second["a"]) == (True, 10**20 + 1)


@pytest.mark.usefixtures("streamed_or_whole")
@pytest.mark.parametrize(("name", "form"), [("t.jsonl", "{}"), ("t.json", "[{}]")])
def test_json_has_a_greatest_depth(name, form):
    def nested(depth):
        return form.format('{"a": ' * depth + "1" + "}" * depth)

    assert len(table(nested(100), name)) == 1
    for depth in (101, 300, 100_000):
        with pytest.raises(InputError, match=r"^.{,30}the JSON is nested over 100 deep"):
            table(nested(depth), name)


@pytest.mark.parametrize(
    ("form", "shown"),
    [("0.0%;[Red]-0.0%", "12.5%"), ("0.00%_)", "12.50%"), ("#,##0.0%", "12.5%"), ('0"%"', "0.125")],
)
def test_a_percentage_has_the_decimals_of_its_format(form, shown):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["id", "share"])
    sheet.append([1, 0.125])
    sheet["B2"].number_format = form
    book.save("t.xlsx")
    assert [row["share"] for row in read_table(Path("t.xlsx"))] == [shown]


@pytest.mark.parametrize("name", ["t.jsonl", "t.json", "t.txt"])
def test_json_lines_are_placed_by_line_under_any_name(name):
    rows = table('{"a": 1}\n\n{"a": 2}\n', name)
    assert [row.place for row in rows] == [f"{name}, line 1", f"{name}, line 3"]
