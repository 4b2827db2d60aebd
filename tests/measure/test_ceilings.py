"""The score of the stand-in that never sees a label, on 100 scenes for each family of question."""

import pytest

from tests.protocols.test_without_the_label import FAMILIES, ceiling


@pytest.mark.parametrize("family", FAMILIES)
def test_the_ceiling_is_98_or_more(family):
    _, score = ceiling(family, 100)
    print(f"\n{family}: {score:.0f}", end="")
    assert score >= 98
