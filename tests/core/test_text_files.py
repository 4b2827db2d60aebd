from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.errors import InputError
from provise.core.text_files import read_text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(text):
    Path("a.txt").write_bytes(f"id: {text}".encode())
    assert read_text(Path("a.txt")) == f"id: {text}"


def test_damaged_utf8_is_refused_by_line():
    Path("a.txt").write_bytes("café über naïve\n".encode() * 5 + b"caf\xe9\n")
    with pytest.raises(InputError, match="line 6: this is not UTF-8"):
        read_text(Path("a.txt"))
