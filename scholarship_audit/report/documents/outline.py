"""Which chapters a report has, in which order, and whose figures each gives. The PDF and the desk both follow it."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

from markupsafe import Markup

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.report.sentences.summary import access_in, findings_subject, main_reading
from scholarship_audit.results.document import Document


@dataclass(frozen=True)
class Section:
    """`name` is a template in sections/. `about` says whether its figures are this round's or past years'."""

    name: str
    about: str

    @property
    def template(self) -> str:
        return f"sections/{self.name}.html"


@dataclass(frozen=True)
class Outline:
    """This `round`'s awards and checks come first, the `findings` next, and what is for an `analyst` after them."""

    round: list[Section]
    findings: list[Section]
    analyst: list[Section]


class Contents:
    """Numbers the headings as the template writes them, and lists them for the table of contents."""

    def __init__(self) -> None:
        self.entries: list[tuple[str, str, str, str]] = []

    def chapter(self, anchor: str, title: str, about: str = "") -> Markup:
        return self._add(str(len(self.entries) + 1), anchor, title, about)

    def appendix(self, anchor: str, title: str, about: str = "") -> Markup:
        return self._add(ascii_uppercase[sum(number.isalpha() for number, *_ in self.entries)], anchor, title, about)

    def _add(self, number: str, anchor: str, title: str, about: str) -> Markup:
        self.entries.append((number, anchor, title, about))
        above = Markup('<p class="about">{}</p>').format(about) if about else Markup()
        return above + Markup('<h2 id="{}"><span class="number">{}.</span> {}</h2>').format(anchor, number, title)


def outline(results: Document, labels: Labels) -> Outline:
    """Lay out a round's report, or an audit's."""
    say = labels.words.say
    reading = main_reading(results, labels)
    subject = findings_subject(results, labels)
    audited = [Section(name, subject) for name in _of_decisions(reading)] if reading else []
    intake = [Section(name, say("This round") if results.allocation else subject) for name in _of_intake(results)]
    if results.provisional:
        findings = [*audited, *intake, *([Section("history", say("Past decisions"))] if results.audit else [])]
    else:
        findings = [*intake, *audited] if results.allocation else [*audited, *intake]
    of_subject = say("For the analyst: this round") if results.provisional else say("For the analyst: past decisions")
    analyst = [Section(name, of_subject) for name in _for_analyst(reading)] if reading else []
    if results.comparison:
        analyst.append(Section("comparison", say("For the analyst: models of past decisions, tried on this round")))
    return Outline([Section(name, say("This round")) for name in _of_round(results)], findings, analyst)


def _of_round(results: Document) -> Iterator[str]:
    if results.allocation:
        yield "award_rule"
        if results.allocation.funds:
            yield "funds"
        yield "monitoring"


def _of_decisions(reading: Reading) -> Iterator[str]:
    if reading.lead_stage:
        yield "stages"
    yield "gaps"
    if reading.audit.funnel and not reading.lead_stage:
        yield "stages"
    if reading.audit.affected and reading.case != "no_contrast":
        yield "affected"


def _of_intake(results: Document) -> Iterator[str]:
    if (access := access_in(results)) and access.groups:
        yield "access"
    if results.readers:
        yield "readers"


def _for_analyst(reading: Reading) -> Iterator[str]:
    if reading.gaps and len(reading.audit.impact) > 1:
        yield "gap_details"
    if reading.case != "no_contrast" and not reading.by_rule and not reading.labels.policy.funds:
        yield "committee_rule"
    if reading.audit.proxies:
        yield "proxies"
    if reading.audit.frames and reading.lead:
        yield "frames"
