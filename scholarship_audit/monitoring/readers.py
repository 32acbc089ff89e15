"""The check on readers' severity."""

from collections.abc import Iterator, Sequence

from scholarship_audit.monitoring.checks import beyond, threshold
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.checks import Check
from scholarship_audit.results.readers import Scoring


def severity_checks(readers: Sequence[Scoring], policy: Policy) -> Iterator[Check]:
    """The share of the awards that severity moves, for each criterion from which it is not taken out."""
    limit = threshold("reader_severity", policy)
    for scoring in readers:
        if (luck := scoring.luck) and luck.awards and not scoring.adjusted:
            share = luck.moved / luck.awards
            yield Check(
                "reader_severity",
                subject=scoring.criterion,
                n=luck.awards,
                now=luck.moved,
                value=share,
                threshold=limit,
                crossed=beyond(share, limit),
                p_value=scoring.severity_p_value,
            )
