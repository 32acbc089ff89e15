import io

import pytest
from pypdf import PdfReader

from scholarship_audit.workflows.reports import make_report
from tests.record.programmes import ladder, sealed

POOLS = {"budget": {"pool": "faculty", "places": {"Arts": 2, "Law": 2}}}
STAGES = {"stages": {"shortlist": {"column": "shortlisted"}}}


@pytest.mark.parametrize(
    ("settings", "said"), [(POOLS, "Each “faculty” had its own share"), (STAGES, "People chose the finalists")]
)
def test_the_public_summary_tells_what_decided_besides_the_score(home, settings, said):
    sealed(home, ladder(faculty=["Arts", "Law"] * 6, shortlisted=["yes", "yes", "no"] * 4), **settings)
    text = PdfReader(io.BytesIO(make_report(home, "public").pdf)).pages[0].extract_text()
    assert said.lower() in " ".join(text.lower().split())
