from hypothesis import given
from hypothesis import strategies as st

from provise.stats.splits import splits


def held_out(*arguments, **options):
    return [tuple(test) for _, test in splits(*arguments, **options)]


def test_five_different_fifths_follow_from_the_seed():
    assert [len(test) for test in held_out(100)] == [20] * 5
    assert len(set(held_out(100))) == 5
    assert held_out(100) == held_out(100, seed=0) != held_out(100, seed=1)


@given(st.lists(st.sampled_from("abcdefghijk"), max_size=60))
def test_groups_stay_whole_whatever_the_order_of_rows(groups):
    found = splits(len(groups), groups)
    assert len(found) == (5 if len(set(groups)) > 1 else 0)
    for (train, test), (_, mirrored) in zip(found, splits(len(groups), groups[::-1]), strict=True):
        assert len(train) > 0 < len(test)
        assert sorted([*train, *test]) == list(range(len(groups)))
        assert not {groups[row] for row in train} & {groups[row] for row in test}
        assert sorted(len(groups) - 1 - mirrored) == list(test)
