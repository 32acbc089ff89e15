"""The charts of how readers scored."""

from collections.abc import Sequence
from itertools import groupby

from scholarship_audit.report.charts.canvas import BLUE, GREY, ORANGE, Chart
from scholarship_audit.report.charts.shapes import Row, ranked_chart, rows_chart
from scholarship_audit.report.sentences.scored import Scored
from scholarship_audit.results.readers import Severity

# So many rows fit a page with room to spare; so many marks fit across it without touching.
MOST_ROWS = 32
MOST_MARKS = 72


def shares(scored: Scored) -> Chart:
    """File, reader and chance."""
    say = scored.say
    if scored.scoring.numbered:
        names = (say("The file"), say("The column"), say("The reader and chance"))
    else:
        names = (say("The file"), say("The reader’s severity"), say("Chance"))
    parts = zip(names, scored.shares, (BLUE, ORANGE, GREY), strict=True)
    rows = [Row(name, share / 100, colour=colour) for name, share, colour in parts]
    return rows_chart(rows, scored.labels.words, "percent0", say("Share of the differences between reviews"), bars=True)


def severities(scored: Scored) -> Chart:
    """From the harshest reader to the most generous: a row each for a few, and a mark each for many."""
    say, words = scored.say, scored.labels.words
    readers = sorted(scored.scoring.severity, key=lambda one: one.estimate, reverse=scored.lower_is_better)
    if scored.lower_is_better:
        axis = say("Added to a score: above 0 is harsh, below 0 is generous")
    else:
        axis = say("Added to a score: below 0 is harsh, above 0 is generous")
    if len(readers) > MOST_ROWS:
        rows = [_row(one, scored) for one in _evenly(readers)]
        return ranked_chart(rows, words, scored.severity_style, axis, (say("Harshest"), say("Most generous")))
    rows = []
    for number, own in groupby(sorted(readers, key=lambda one: one.set), key=lambda one: one.set):
        if scored.scoring.sets > 1:
            rows.append(Row(say("Set {number}", number=number), heading=True))
        rows += [_row(one, scored) for one in own]
    return rows_chart(rows, words, scored.severity_style, axis, pitch=11)


def _evenly(readers: Sequence[Severity]) -> Sequence[Severity]:
    """As many as can be drawn, at even steps from the first to the last."""
    if len(readers) <= MOST_MARKS:
        return readers
    return [readers[round(step * (len(readers) - 1) / (MOST_MARKS - 1))] for step in range(MOST_MARKS)]


def _row(reader: Severity, scored: Scored) -> Row:
    reviews = scored.count("{n:count} review", "{n:count} reviews", reader.reviews)
    return Row(
        label=f"{reader.reader} ({reviews})",
        estimate=reader.estimate,
        low=reader.low,
        high=reader.high,
        colour=ORANGE if reader.beyond_chance else BLUE,
        solid=reader.beyond_chance,
    )
