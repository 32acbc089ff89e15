"""The charts of the stages: a funnel by group, and the gap at each stage."""

from scholarship_audit.report.charts.canvas import Chart
from scholarship_audit.report.charts.figures import MOST_ROWS, gap_row
from scholarship_audit.report.charts.shapes import MOST_SERIES, Series, lines_chart, rows_chart
from scholarship_audit.report.sentences import stage_words
from scholarship_audit.report.sentences.reading import OfGroup, Reading, rows_of
from scholarship_audit.results.audit import Funnel, StageCount, StageGap


def funnel_chart(reading: Reading, funnel: Funnel, column: str) -> Chart:
    """The share of each group's applicants left after each stage: the reference, those with a gap, the largest."""
    labels = reading.labels
    say = labels.words.say
    groups: dict[str, list[StageCount]] = {}
    for row in funnel.groups:
        if row.column == column:
            groups.setdefault(row.group, []).append(row)
    shown = {gap.group for gap in reading.stage_findings if gap.column == column}
    reference = reading.reference(column)
    present = [group for group, rows in groups.items() if rows[0].reached]
    present.sort(key=lambda group: (group != reference, group not in shown, -groups[group][0].reached))
    series = [
        Series(labels.group(column, group), [1, *(row.passed / groups[group][0].reached for row in groups[group])])
        for group in present[:MOST_SERIES]
    ]
    steps = [say("Applied"), *(stage_words.name(step.stage, labels) for step in funnel.steps)]
    return lines_chart(steps, series, labels.words, "percent0", say("Stage"), say("Applicants left after each stage"))


def lead_stages(reading: Reading, lead: StageGap) -> Chart:
    """One group's gap at each stage."""
    labels = reading.labels
    gaps = [lead if gap.stage == lead.stage else gap for gap in rows_of(reading.stage_verdicts, lead)]
    rows = [gap_row(stage_words.name(gap.stage, labels), gap) for gap in gaps[:MOST_ROWS]]
    axis = labels.words.say(
        "Per 100 who reached the stage, compared with “{group}”", group=reading.who(lead.column, lead.reference)
    )
    return rows_chart(rows, labels.words, "+points", axis)


def charted_column(funnel: Funnel, lead: OfGroup | None) -> str:
    """The group column that the funnel is drawn for."""
    return lead.column if lead else funnel.groups[0].column
