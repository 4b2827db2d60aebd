from hypothesis import given
from hypothesis import strategies as st

from provise.core.paths import file_stem


@given(st.lists(st.text() | st.sampled_from(["..", "a", "A", "a/b", "a_b", "nul"]), unique=True))
def test_file_stems_are_safe_and_distinct_even_without_case(names):
    stems = [file_stem(name) for name in names]
    assert len({stem.lower() for stem in stems}) == len(names)
    assert not any(set(stem) & set("/\\.\0") or len(stem) > 100 for stem in stems)
