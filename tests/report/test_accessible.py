"""The rules of PDF/UA-1 that a template can break. benchmarks/conformance.py checks all of them, with veraPDF."""

import io
from xml.etree import ElementTree

import pypdf
import pytest

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents import pdf
from scholarship_audit.workflows.explain import explanation_letter
from scholarship_audit.workflows.reports import make_report
from tests.record.programmes import policy, sealed
from tests.report.tagging import faults


def test_the_metadata_claims_both_standards_in_one_rdf():
    content = pdf.render("base.html", labels_of(policy()))
    xmp = ElementTree.fromstring(pypdf.PdfReader(io.BytesIO(content)).root_object["/Metadata"].get_data())
    (rdf,) = xmp
    claims = {name: value for part in rdf for name, value in part.attrib.items()}
    assert claims["{http://www.aiim.org/pdfua/ns/id/}part"] == "1"
    assert [claims[f"{{http://www.aiim.org/pdfa/ns/id/}}{key}"] for key in ("part", "conformance")] == ["3", "A"]
    assert rdf.findtext(".//{*}namespaceURI") == "http://www.aiim.org/pdfua/ns/id/"


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("<h1>A</h1><h3>B</h3>", "heading skipped"),
        ("<table><tr><th>A</th><td>B</td></tr></table>", "cell without a header"),
        ('<a id="a" href="#a"><b>A</b></a>', "link without a tag"),
        ('<img src=\'data:image/svg+xml,<svg width="9" height="9"/>\'>', "picture without a description"),
    ],
)
def test_each_fault_would_be_seen(body, fault):
    assert faults(pdf.write(pdf.lay_out(f'<html lang="en"><title>T</title>{body}')).content) == {fault}


def test_reports_and_letters_are_tagged(home):
    sealed(home)
    made = {kind: make_report(home, kind).pdf for kind in ("full", "brief", "compliance", "public")}
    made["explanation"] = explanation_letter("ID-07", home=home)
    assert {kind: faults(content) for kind, content in made.items()} == {kind: set() for kind in made}
    assert any(page.annotations for page in pypdf.PdfReader(io.BytesIO(made["full"])).pages)
