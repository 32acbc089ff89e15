"""The arithmetic that leads from an applicant's value to a criterion's points. Imports nothing heavy."""

from dataclasses import dataclass

from scholarship_audit.award.explain import Value
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.rule import Criterion, exact
from scholarship_audit.report.sentences import share_words
from scholarship_audit.report.sentences.values import shown


@dataclass(frozen=True)
class PointsRow:
    """`sum` is the arithmetic that leads from the value to the points."""

    label: str
    value: str
    sum: str
    points: str


def points_row(criterion: Criterion, value: Value, labels: Labels) -> PointsRow:
    say, column = labels.words.say, criterion.column
    assert value is not None
    fields = {"counted": criterion.counted(value), "weight": criterion.weight, "cap": criterion.cap}
    capped = False
    if criterion.cap is not None and criterion.levels is None:
        capped = exact(value) > criterion.cap if criterion.better == "higher" else exact(value) < criterion.cap
    if criterion.scale:
        how = share_words.working(criterion, criterion.scale, value, labels.words)
    elif criterion.levels is not None and criterion.weight == 1:
        how = say("points set for this answer")
    elif criterion.logged and capped:
        how = say("{counted:exact} (base-2 logarithm of the limit, {cap:exact}) × {weight:exact}", **fields)
    elif criterion.logged:
        how = say("{counted:exact} (base-2 logarithm) × {weight:exact}", **fields)
    elif capped:
        how = say("{cap:exact} (the limit) × {weight:exact}", **fields)
    else:
        how = say("{counted:exact} × {weight:exact}", **fields)
    return PointsRow(
        labels.column(column), shown(column, value, labels), how, labels.words.number(criterion.points(value))
    )
