import datetime
import io
from contextlib import contextmanager

import pypdf
import pytest

from scholarship_audit.errors import InputError
from scholarship_audit.wording.problems import describe
from tests.record.programmes import quick_report


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A programme's folder, in which sealing does not render the whole report."""
    monkeypatch.setattr("scholarship_audit.workflows.finalize.render_report", quick_report)
    monkeypatch.setattr("scholarship_audit.workflows.finalize.render_brief", quick_report)
    return tmp_path / "awards"


@pytest.fixture
def clock(monkeypatch):
    """Sets today's date, which starts as 31 January 2030."""

    def set_to(day):
        moment = datetime.datetime.fromisoformat(f"{day}T22:30:00-05:00")
        monkeypatch.setattr("scholarship_audit.clock.now", lambda: moment)

    set_to("2030-01-31")
    return set_to


@pytest.fixture
def refused():
    """Expects these problems, each of which must have its words in both languages."""

    @contextmanager
    def expecting(*codes):
        with pytest.raises(InputError) as caught:
            yield
        assert tuple(problem.code for problem in caught.value.problems) == codes
        for problem in caught.value.problems:
            assert describe(problem, "en") != describe(problem, "fr")

    return expecting


@pytest.fixture
def pdf_text():
    def read(content):
        return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages).split())

    return read


@pytest.fixture(scope="session")
def decided():
    """A synthetic round with a planted penalty: the history, the applicants and the results."""
    import scholarship_audit
    from scholarship_audit.simulate.cohort import generate

    history, applicants = generate(2000, seed=11), generate(1000, seed=12, first_id=5001)
    results = scholarship_audit.run(
        applicants.frame.drop(columns="awarded"), history=history.frame, policy=history.policy
    )
    return history, applicants, results
