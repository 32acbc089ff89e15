"""The governance report's charts, from the results document."""

from collections.abc import Sequence

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.charts.canvas import BLUE, GREY, ORANGE, Chart
from scholarship_audit.report.charts.shapes import (
    MOST_SERIES,
    Point,
    Row,
    Series,
    lines_chart,
    rows_chart,
    scatter_chart,
)
from scholarship_audit.report.sentences.gap_words import place
from scholarship_audit.report.sentences.reading import Reading, measured, rows_of
from scholarship_audit.results.audit import Controls, Gap, GapSource, Uneven
from scholarship_audit.results.comparison import Judged
from scholarship_audit.wording.words import Words, message

MOST_ROWS = 24
CONTROLS = {
    "none": message("All applicants"),
    "records": message("Without the committee’s scores"),
    "merit": message("At equal merit"),
    "all": message("All audited columns equal"),
}


def _row(label: str, row: Gap | Uneven | GapSource, colour: str = BLUE, solid: bool = True) -> Row:
    return Row(label=label, estimate=row.estimate, low=row.low, high=row.high, colour=colour, solid=solid)


def gap_row(label: str, gap: Gap) -> Row:
    """A gap, drawn solid if it is shown."""
    shown = gap.verdict == "gap"
    return _row(label, gap, ORANGE if shown else BLUE, shown)


def lead_gaps(reading: Reading, lead: Gap) -> Chart:
    """One group's gap under each comparison, and in the parts where it lies; or in money, if that is the headline."""
    words, column = reading.labels.words, lead.column
    reference = reading.who(column, reading.reference(column))
    if reading.case == "money":
        gap = rows_of(reading.audit.amounts, lead)[0]
        axis = words.say(
            "Amount per applicant ({currency}), compared with “{group}”",
            currency=reading.labels.policy.budget.currency,
            group=reference,
        )
        return rows_chart([gap_row(words.say(CONTROLS[gap.controls]), gap)], words, "+count", axis)
    own = rows_of(reading.gaps, lead)
    rows = [gap_row(words.say(CONTROLS[gap.controls]), gap) for gap in own]
    for part in [part for part in rows_of(reading.audit.uneven, lead) if part.shown][:2]:
        rows.append(_row(words.say("Within “{part}”", **place(reading, part)), part, ORANGE))
    axis = words.say("Awards per 100 applicants, compared with “{group}”", group=reference)
    return rows_chart(rows, words, "+points", axis)


def all_gaps(reading: Reading, controls: Controls) -> Chart:
    """Each group's gap under one comparison; of very many groups, the best measured."""
    gaps = [gap for gap in reading.gaps_at(controls) if gap.low is not None]
    kept = sorted(gaps, key=lambda gap: (gap.verdict != "gap", measured(gap).high - measured(gap).low))[:MOST_ROWS]
    rows = [gap_row(reading.who(gap.column, gap.group), gap) for gap in gaps if gap in kept]
    words = reading.labels.words
    return rows_chart(rows, words, "+points", words.say("Awards per 100 applicants, compared with the reference group"))


def bands(reading: Reading, lead: Gap) -> Chart:
    words, column = reading.labels.words, lead.column
    table = [band for band in reading.audit.bands if band.column == column]
    edges = sorted({(band.above, band.up_to) for band in table}, key=lambda edge: (edge[0] is not None, edge[0]))
    series = []
    for group in (reading.reference(column), lead.group):
        by_edge = {(band.above, band.up_to): band for band in table if band.group == group}
        values = ([getattr(by_edge.get(edge), key, None) for edge in edges] for key in ("rate", "low", "high"))
        series.append(Series(reading.who(column, group), *values))
    steps = [_band_name(*edge, table[0].whole_numbers, words) for edge in edges]
    return lines_chart(steps, series, words, "percent0", reading.labels.column(table[0].merit), words.say("Award rate"))


def _band_name(above: float | None, up_to: float | None, whole_numbers: bool, words: Words) -> str:
    if above is None or up_to is None:
        return f"≤ {words.number(up_to)}" if above is None else f"> {words.number(above)}"
    ends = (int(above // 1) + 1, int(up_to // 1)) if whole_numbers else (above, up_to)
    return "–".join(dict.fromkeys(map(words.number, ends)))


def sources(reading: Reading, gap: Gap) -> Chart:
    words, rows = reading.labels.words, []
    parts = rows_of(reading.audit.sources, gap)
    for part in sorted(parts, key=lambda part: (part.source is None, -abs(part.estimate)))[:MOST_ROWS]:
        if part.source == gap.column:
            rows.append(_row(words.say("The group itself (unexplained)"), part, ORANGE))
        elif part.source is None:
            rows.append(_row(words.say("Remainder"), part, GREY))
        else:
            rows.append(_row(reading.labels.column(part.source), part))
    return rows_chart(rows, words, "+points", words.say("Awards per 100 applicants"), bars=True)


def weights(reading: Reading) -> Chart:
    words, rows = reading.labels.words, []
    terms = [term for term in reading.terms if term.merit_points is not None]
    kept = sorted(terms, key=lambda term: (term.role != "merit", not term.beyond_chance))[:MOST_ROWS]
    headings = {"merit": words.say("Merit"), "context": words.say("Context"), "group": words.say("Group")}
    for role, heading in headings.items():
        if own := [term for term in terms if term.role == role and term in kept]:
            rows.append(Row(heading, heading=True))
        for term in own:
            points = (term.merit_points, term.merit_low, term.merit_high)
            rows.append(Row(reading.term(term), *points, BLUE if role == "merit" else ORANGE, term.beyond_chance))
    return rows_chart(rows, words, "+3", words.say("Merit points"))


def proxies(reading: Reading) -> Chart:
    words, labels, rows = reading.labels.words, reading.labels, []
    for of in labels.policy.groups:
        own = sorted(
            (proxy for proxy in reading.audit.proxies if proxy.of == of),
            key=lambda proxy: (proxy.column is not None, -proxy.auc),
        )
        if own and len(labels.policy.groups) > 1:
            rows.append(Row(labels.column(of), heading=True))
        for proxy in own[: max(3, MOST_ROWS // 2 // len(labels.policy.groups))]:
            name = labels.column(proxy.column) if proxy.column else words.say("All columns together")
            low, high = (bound and max(0.5, bound) for bound in (proxy.low, proxy.high))
            rows.append(Row(name, proxy.auc, low, high, solid=proxy.beyond_chance))
    axis = words.say("AUC: 0.5 is a coin toss, 1 gives the group away")
    return rows_chart(rows, words, "3", axis, origin=0.5, bars=True)


def sweep(comparison: Sequence[Judged], labels: Labels) -> Chart:
    """The award rates of the groups in the column with the largest gap, as λ falls."""
    words = labels.words
    rows = [row for row in comparison if row.strength is not None]
    worst = rows[0].intervals["parity_gap"]
    assert worst, "the template only asks for this chart where there is a gap"
    rates: dict[str, list[float | None]] = {}
    for group in (group for row in rows for group in row.groups if group.column == worst.column):
        rates.setdefault(group.group, []).append(group.rate)
    names = list(rates) if len(rates) <= MOST_SERIES else [next(iter(rates)), worst.group]
    series = [Series(labels.group(worst.column, name), rates[name]) for name in names]
    axis = words.say("λ: from the committee’s leanings at full strength (1) to merit alone (0)")
    steps = [words.number(row.strength) for row in rows]
    return lines_chart(steps, series, words, "percent0", axis, words.say("Award rate"))


def pareto(comparison: Sequence[Judged], labels: Labels) -> Chart:
    words = labels.words
    rows = [row for row in comparison if row.eo_gap is not None and row.agreement is not None]
    kinds = list(dict.fromkeys(row.family_title for row in rows))
    points = [Point(r.eo_gap or 0, r.agreement or 0, kinds.index(r.family_title), bool(r.within_budget)) for r in rows]
    front = sorted((point for point, row in zip(points, rows, strict=True) if row.pareto), key=lambda point: point.x)
    axes = (words.say("Equal-opportunity gap, per 100"), words.say("Agreement with the committee’s rule"))
    return scatter_chart(points, [words.say(kind) for kind in kinds], front, words, ("points", "percent"), axes)
