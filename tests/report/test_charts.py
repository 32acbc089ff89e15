from xml.etree.ElementTree import fromstring

import numpy as np
from matplotlib.ticker import MaxNLocator

from scholarship_audit.report.charts.shapes import Row, round_ticks, rows_chart
from scholarship_audit.wording.words import Words

SVG = "{http://www.w3.org/2000/svg}"


def test_ticks_are_those_that_matplotlib_chooses():
    random = np.random.default_rng(0)
    for _ in range(500):
        low, high = np.sort(random.normal(size=2)) * 10.0 ** random.integers(-3, 7)
        expected = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
        np.testing.assert_allclose(round_ticks(low, high), expected, atol=1e-9)


def test_a_value_on_a_tick_adds_no_tick_beyond_it():
    assert round_ticks(0, 0.3) == [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]


def test_a_label_stays_text_and_its_mark_is_at_its_value():
    label = '<script>"R&D"</script>'
    chart = fromstring(rows_chart([Row(label, 0.2, 0.1, 0.3)], Words("en"), "percent", "Rate").svg)
    texts = {text.text: float(text.get("x")) for text in chart.iter(f"{SVG}text")}
    assert label in texts
    *_, mark = chart.iter(f"{SVG}path")
    assert mark.get("d").startswith(f"M{texts['20%']:.2f} ")
