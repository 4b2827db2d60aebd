"""Benchmarks that a program holds in memory."""

import io
from pathlib import Path

import datasets
import numpy as np
import pandas
import pytest
from PIL import Image

import provise
from tests.support.packages import cli, scene


def records(form=Image.fromarray):
    asked = ((form(scene(n)), f"How many blocks are in pile {n}?", n + 1) for n in range(3))
    return [dict(zip(("image", "question", "answer"), each, strict=True)) for each in asked]


def on_disk(pixels):
    Image.fromarray(pixels).save(path := Path(f"{pixels.sum()}.png"))
    return path


def dataset():
    return datasets.Dataset.from_list(records())


def saved(data):
    data.save_to_disk("saved")
    return "saved"


SOURCES = {
    "PIL images": records,
    "arrays": lambda: records(np.asarray),
    "paths": lambda: records(on_disk),
    "relative names": lambda: records(lambda pixels: str(on_disk(pixels))),
    "whole names": lambda: records(lambda pixels: str(on_disk(pixels).resolve())),
    "generator": lambda: iter(records()),
    "data frame": lambda: pandas.DataFrame(records()),
    "Dataset": dataset,
    "selected": lambda: datasets.Dataset.from_list(records()[::-1] * 2).select([2, 1, 0]),
    "streamed": lambda: dataset().to_iterable_dataset(),
    "one split": lambda: datasets.DatasetDict(test=dataset()),
    "saved": lambda: saved(dataset()),
    "saved split": lambda: saved(datasets.DatasetDict(test=dataset())),
}


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_records_run_in_every_form(source):
    run = provise.run(source(), "control:oracle")
    assert [(result["truth"], result["score"]) for result in run.results] == [
        (1, 1),
        (2, 1),
        (3, 1),
    ]


def test_the_same_records_resume_their_run():
    first, second = (provise.run(records(), "control:oracle") for _ in range(2))
    assert first.path == second.path


def test_a_dataset_keeps_its_images_as_they_came():
    Image.fromarray(scene()).save(photo := io.BytesIO(), "JPEG")
    rows = [row | {"image": {"bytes": photo.getvalue(), "path": None}} for row in records()]
    data = datasets.Dataset.from_list(rows).cast_column("image", datasets.Image())
    assert cli("import", saved(data), "--out", "package", "--json").json["samples"] == 3
    assert [file.read_bytes() for file in Path("package/assets").iterdir()] == [photo.getvalue()]


def test_of_several_splits_one_must_be_chosen():
    splits = datasets.DatasetDict(train=dataset(), test=dataset())
    for source in (splits, saved(splits)):
        with pytest.raises(provise.InputError, match="train, test"):
            provise.import_(source, out="package")
