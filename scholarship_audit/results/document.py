"""The whole of results.json: the one hand-over from computing to the record and the reports."""

import platform
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import PlainSerializer

from scholarship_audit.policy.model import Policy
from scholarship_audit.results.access import Access
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.audit import Audit
from scholarship_audit.results.checks import Check
from scholarship_audit.results.comparison import Judged, Training
from scholarship_audit.results.inputs import Doubles, Guard, Profile, Source
from scholarship_audit.results.readers import Scoring
from scholarship_audit.results.review import ImportedReview
from scholarship_audit.serial import OPTIONAL

FORMAT = 1
_PACKAGES = ("scholarship-audit", "numpy", "pandas", "scipy", "scikit-learn", "fairlearn", "weasyprint")

WrittenPolicy = Annotated[Policy, PlainSerializer(Policy.to_dict)]


def versions() -> dict[str, str]:
    """Of Python, and of the libraries that bear on a figure."""
    from importlib.metadata import version

    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


@dataclass(frozen=True, kw_only=True)
class Document:
    """An audit's results. It outlives a purge, so none of its types has room for an applicant.

    `provisional` audits this round's own decisions, where a committee made them or they came in stages. `review` is
    that of a draft that this one replaced, against these decisions; there had been `review_imports`.
    """

    format: int = FORMAT
    kind: Literal["audit", "round", "readers"] = "audit"
    round: str | None = None
    date: str
    policy: WrittenPolicy
    inputs: tuple[Source, ...]
    versions: dict[str, str]
    audit: Audit | None = None
    provisional: Audit | None = None
    guard: Guard | None = None
    access: Annotated[Access | None, OPTIONAL] = None
    allocation: Allocation | None = None
    trial: Training | None = None
    profile: Profile | None = None
    comparison: tuple[Judged, ...] = ()
    monitoring: tuple[Check, ...] = ()
    readers: Annotated[tuple[Scoring, ...], OPTIONAL] = ()
    doubles: Annotated[Doubles | None, OPTIONAL] = None
    review: Annotated[ImportedReview | None, OPTIONAL] = None
    review_imports: Annotated[int, OPTIONAL] = 0

    def digests(self, role: str) -> set[str]:
        """Of the files that had a role."""
        return {source.sha256 for source in self.inputs if source.role == role}


@dataclass(frozen=True, kw_only=True)
class RoundDocument(Document):
    """A round's results."""

    kind: Literal["round"] = "round"
    round: str = field()
    allocation: Allocation = field()
    profile: Profile = field()
