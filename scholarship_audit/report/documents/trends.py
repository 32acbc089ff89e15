"""The monitoring report: a programme's rounds side by side, with trend charts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.charts.canvas import Chart
from scholarship_audit.report.charts.shapes import MOST_SERIES, Series, lines_chart
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.sentences import check_words
from scholarship_audit.report.sentences.monitoring import MonitoringChapter, with_topics
from scholarship_audit.results.allocation import GroupAwards
from scholarship_audit.results.current import MonitoredRound
from scholarship_audit.stats.arrays import Z95

ROUNDS_ACROSS = 6
MOST_CRITERIA = 4

# A value, and the ends of its interval.
Estimate = tuple[float | None, float | None, float | None]


@dataclass(frozen=True)
class Trend:
    title: str
    chart: Chart
    note: str


def render_trends(rounds: Sequence[MonitoredRound], labels: Labels, today: str) -> bytes:
    """Make the PDF. The rounds are oldest first."""
    columns = with_topics(rounds, labels)
    return pdf.render(
        "monitor.html",
        labels,
        date=today,
        rounds=rounds,
        panels=[columns[max(0, end - ROUNDS_ACROSS) : end] for end in range(len(columns), 0, -ROUNDS_ACROSS)],
        govern=MonitoringChapter.of(rounds[-1], labels),
        trends=list(trends(rounds, labels)) if len(rounds) > 1 else [],
    )


def trends(rounds: Sequence[MonitoredRound], labels: Labels) -> Iterator[Trend]:
    say, policy = labels.words.say, labels.policy

    def trend(
        title: str, series: list[Series], style: str, measure: str, left_out: int = 0, threshold: float | None = None
    ) -> Trend:
        names = [one.round for one in rounds]
        chart = lines_chart(names, series, labels.words, style, say("Round"), measure, threshold=threshold)
        notes = [say("Vertical lines are 95% intervals.")]
        if style == "percent0" and threshold is None and policy.funds:
            notes.append(say("These rates take no account of which funds were open to whom."))
        if left_out:
            notes.append(say("Only the {n:count} largest groups are drawn.", n=MOST_SERIES))
        if threshold is not None:
            notes.append(say("The dotted line is the threshold."))
        return Trend(title, chart, " ".join(notes))

    for column in policy.groups:
        rows = [{row.group: row for row in one.groups if row.column == column and row.n} for one in rounds]
        sizes = {group: sum(own[group].n for own in rows if group in own) for own in rows for group in own}
        largest = sorted(sizes, key=lambda group: -sizes[group])[:MOST_SERIES]
        if not largest:
            continue
        names = {group: labels.group(column, group) for group in largest}
        left_out = len(sizes) - len(largest)
        rates = [_series(names[group], [_rate(own.get(group)) for own in rows]) for group in largest]
        title = say("Award rate by “{column}”", column=labels.column(column))
        yield trend(title, rates, "percent0", say("Share awarded"), left_out)
        for subject in list(policy.merit)[:MOST_CRITERIA]:
            shifts = {group: _shifts(rounds, column, group, subject) for group in largest}
            series = [_series(names[group], own) for group, own in shifts.items() if sum(map(bool, own)) > 1]
            if series:
                title = say("“{subject}” by “{column}”", subject=labels.column(subject), column=labels.column(column))
                measure = say("Average, in standard deviations from the first round’s overall average")
                yield trend(title, series, "+2", measure, left_out)
    reviewed = [one.checks if one.review else () for one in rounds]
    reviews = [next((check for check in checks if check.measure == "agreement"), None) for checks in reviewed]
    if sum(map(bool, reviews)) > 1:
        limit = next(check.threshold for check in reversed(reviews) if check)
        agreements = [(check.value, check.low, check.high) if check else None for check in reviews]
        series = [_series(say("Agreement"), agreements)]
        title = check_words.check_name("review_agreement", labels.words)
        yield trend(title, series, "percent0", say("Decisions that the readers agree with"), threshold=limit)


def _rate(row: GroupAwards | None) -> Estimate | None:
    return (row.rate, row.low, row.high) if row else None


def _series(label: str, rows: Sequence[Estimate | None]) -> Series:
    values, lows, highs = zip(*(row or (None, None, None) for row in rows), strict=True)
    return Series(label, values, lows, highs)


def _shifts(rounds: Sequence[MonitoredRound], column: str, group: str, subject: str) -> list[Estimate | None]:
    """On one fixed scale, so that a drift too slow for any round's check still shows."""
    found = [{(x.column, x.group): x for x in one.spreads if x.subject == subject} for one in rounds]
    first = next((own[None, None] for own in found if (None, None) in own and own[None, None].sd), None)
    shifts: list[Estimate | None] = []
    for own in (spreads.get((column, group)) for spreads in found):
        if first is None or own is None or own.logged != first.logged:
            shifts.append(None)
            continue
        value = (own.mean - first.mean) / first.sd
        reach = Z95 * own.sd / first.sd / math.sqrt(own.n)
        shifts.append((value, value - reach, value + reach))
    return shifts
