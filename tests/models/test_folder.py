from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import provise
from provise.models.base import ProviderError, Request
from provise.models.folder import folder
from provise.vision.images import decode
from tests.support.packages import counting_package, record, scene, write_package
from tests.support.servers import with_stars


def holding(*names):
    """Each file holds its own name."""
    for name in names:
        (path := Path("drawn", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(name.encode())
    model = folder("drawn")
    model.connect()
    return lambda name: model.send(Request("", id=name)).image.decode()


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("a", ["a_00001_.png", "ab_00001_.png"]),
        ("b", ["b (1).png", "b.txt"]),
        ("b", ["b - Copy.png"]),
        ("c", ["C.png"]),
        ("café", ["cafe\u0301.png"]),
        ("a", ["a.png", "A.jpg", "a (1).png", "a.tiff"]),
        ("a", ["a.bmp", "a (1).png"]),
    ],
)
def test_the_only_drawing_that_can_be_meant_is_found(name, files):
    assert holding(*files)(name) == files[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["q1_00001_.png", "q1_00002_.png"], "q1_00001_.png and q1_00002_.png. Keep one"),
        (["q1_2.png", "q10.png"], "If it is q1_2.png, rename"),
        (["q1.heic"], "If it is q1.heic, rename or convert"),
        (["out/Q1.png"], "If it is out/Q1.png"),
        (["q10.png", "q2.png"], "Add it"),
    ],
)
def test_a_doubtful_drawing_is_named_and_not_taken(files, message):
    with pytest.raises(ProviderError, match=message):
        holding(*files)("q1")


def test_one_drawing_does_not_answer_two_samples():
    find = holding("c.png")
    assert find("c") == find("c") == "c.png"
    with pytest.raises(ProviderError, match="for both 'c' and 'C'"):
        find("C")


def test_drawings_in_further_formats_are_scored():
    bench = counting_package(size=4)
    provise.run(bench, "control:oracle", out="oracle")
    Path("drawn").mkdir()
    replies = sorted(Path("oracle/replies").rglob("*.png"))
    for number, (reply, suffix) in enumerate(
        zip(replies, ("jfif", "tiff", "bmp", "avif"), strict=True)
    ):
        Image.open(reply).save(f"drawn/q{number}.{suffix}")
    assert provise.run(bench, "folder:drawn", out="run").overall == 100


def test_an_avif_is_the_picture_that_was_saved():
    Image.fromarray(scene()).save("a.avif", quality=95)
    assert np.abs(decode(Path("a.avif").read_bytes()).astype(int) - scene()).mean() < 3


@pytest.mark.parametrize("options", [{}, {"limit": 1}, {"concurrency": 1}])
def test_a_file_with_one_samples_name_is_no_near_match_for_another(options):
    bench = write_package("bench", [record("C"), record("c")])
    Path("drawn").mkdir()
    Image.fromarray(with_stars(scene())).save("drawn/c.png")
    results = provise.run(bench, "folder:drawn", **options).results
    assert [r["outcome"] for r in results] == ["error", "correct"][: len(results)]
    assert "has no C with the suffix" in results[0]["reason"]
    assert "c.png" not in results[0]["reason"]
