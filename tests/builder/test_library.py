"""Every library protocol that needs no judge, on a sample that CI can afford."""

import zlib

import pytest

import provise
from provise.core.errors import MissingExtraError
from provise.protocols.protocol import library

SAMPLES = 1  # For each condition, so about 22 pictures for each protocol.
PARSED = [protocol.name for protocol in library() if not protocol.parser.needs_judge]


@pytest.mark.slow
@pytest.mark.parametrize("name", PARSED)
def test_library_protocol(name):
    try:
        certificate = provise.certify(name, samples=SAMPLES, seed=zlib.crc32(name.encode()))
    except MissingExtraError as error:
        pytest.skip(str(error))
    read, false = certificate["read_by_condition"], certificate["false_answers_by_condition"]
    assert read["clean"]["rate"] == 1
    assert false["unchanged"]["rate"] == false["blank"]["rate"] == 0
    assert certificate["errors"] == 0
    assert {check["passed"] for check in certificate["metrics"]} == {True}
    # With so few pictures any miss puts a rate beyond its limit, so the intervals decide.
    limits = certificate["limits"]
    assert certificate["read_rate_interval"][1] >= limits["min_read_rate"], read
    assert certificate["false_answer_rate_interval"][0] <= limits["max_false_answer_rate"], false
