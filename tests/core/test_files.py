import pytest

from provise.core.files import writing_whole


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_and_fail():
        with writing_whole(tmp_path / "a") as file:
            file.write(b"new")
            raise OSError("full")

    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="full"):
        write_and_fail()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]
