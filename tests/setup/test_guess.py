import pandas as pd
import pytest

from scholarship_audit.setup.guess import survey
from scholarship_audit.tables.table import read_table


def range_of(heading, values):
    table = read_table(pd.DataFrame({"id": [f"A{i}" for i in range(len(values))], heading: values}))
    return survey(table).columns[1].range


@pytest.mark.parametrize("heading", ["Moyenne 2024/25", "Moyenne (2024/2025)", "Moyenne 2024 / 25"])
def test_a_school_year_in_a_heading_is_no_scale(heading):
    assert range_of(heading, range(60, 90)) == (0, 100)


@pytest.mark.parametrize("heading", ["Note /30", "Note (/30)", "Note sur 30", "Note 2024 (/30)", "Note 1/30"])
def test_a_scale_in_a_heading_is_the_range(heading):
    assert range_of(heading, range(1, 15)) == (0, 30)
