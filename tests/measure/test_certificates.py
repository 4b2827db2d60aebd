"""Every library protocol that needs no judge earns its certificate on synth."""

import pytest

import provise
from provise.protocols.protocol import library

SAMPLES = 8  # For each condition: about 110 answers and 65 non-answers for each protocol.
PARSED = [protocol.name for protocol in library() if not protocol.parser.needs_judge]


@pytest.mark.parametrize("name", PARSED)
def test_certificate(name):
    try:
        certificate = provise.certify(name, samples=SAMPLES)
    except provise.InputError as error:
        if "` extra. In a clone" not in str(error):
            raise
        pytest.skip(str(error))
    read, false = (
        "/".join(
            str(sum(t[key] for t in certificate[part].values())) for key in ("count", "trials")
        )
        for part in ("read_by_condition", "false_answers_by_condition")
    )
    print(f"\nCertificate of {name}: read {read}; false answers {false}")
    assert certificate["passed"], certificate["failures"]
