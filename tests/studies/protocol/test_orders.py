from collections import Counter
from itertools import pairwise

import pytest

from studies.protocol.orders import balanced_latin_square, between_subjects, counterbalanced


@pytest.mark.parametrize("size", range(2, 10))
def test_a_square_balances_both_position_and_predecessor(size):
    rows = balanced_latin_square(size)
    times = 1 + size % 2
    assert all(sorted(row) == list(range(size)) for row in rows)
    assert all(Counter(column) == dict.fromkeys(range(size), times) for column in zip(*rows, strict=True))
    assert list(Counter(pair for row in rows for pair in pairwise(row)).values()) == [times] * size * (size - 1)


def test_two_conditions_give_ab_and_ba_and_start_over_in_spare_phases():
    assert ["".join(group.order) for group in counterbalanced("ab", 4)] == ["abab", "baba"]


def test_between_subjects_keeps_each_group_in_its_condition():
    assert [(group.name, group.order) for group in between_subjects("ab", 2)] == [("a", ["a", "a"]), ("b", ["b", "b"])]


def test_the_largest_square_has_a_name_for_every_row():
    assert len({group.name for group in counterbalanced([f"c{n}" for n in range(25)], 25)}) == 50
