import pytest

from scholarship_audit.policy.names import NOT_STATED, key_among, reference_among


@pytest.mark.parametrize(
    ("sizes", "expected"), [((1, 5, 6, 9), "a"), ((0, 5, 6, 9), "c"), ((0, 5, 5, 2), "b"), ((0, 0, 0, 9), NOT_STATED)]
)
def test_an_empty_reference_gives_way_to_the_first_of_the_largest_stated_groups(sizes, expected):
    assert reference_among(dict(zip(("a", "b", "c", NOT_STATED), sizes, strict=True))) == expected


def test_two_orders_that_a_year_keeps_apart_stay_apart():
    key = key_among(["a;b", "b;a", "c;d"])
    assert key("a;b") != key("b;a")
    assert key("D; c") == key("c;d")
