import pytest

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.load import parse_policy

POLICY = """
name = "Awards"
[groups.Indigenous]
[groups.Gender]
[groups."First generation"]
labels = { Yes = "First-generation", No = "Continuing-generation" }
"""


@pytest.mark.parametrize(
    ("column", "group", "expected"),
    [
        ("Indigenous", "Indigenous", "Indigenous"),
        ("First generation", "Yes", "First-generation"),
        ("First generation", "No", "Continuing-generation"),
        ("Gender", "Woman", "Gender: Woman"),
    ],
)
def test_a_group_has_its_columns_name_unless_that_would_be_said_twice(column, group, expected):
    assert labels_of(parse_policy(POLICY)).who(column, group) == expected
