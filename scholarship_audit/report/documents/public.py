"""The public summary. Its template gets no count but those that `law.publication` lets through."""

from scholarship_audit.law.publication import publish
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.charts.canvas import Chart
from scholarship_audit.report.charts.shapes import Row, rows_chart
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.sentences import check_words, fund_round_words, round_words, share_words
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import RoundDocument

MOST_CHARTED = 12


def render_public(document: RoundDocument, current: CurrentRound, labels: Labels) -> bytes:
    words, policy = labels.words, labels.policy
    public = publish(document, policy.privacy.small_cell)
    rules = document.allocation.rules.values()
    tables = []
    for breakdown in public.breakdowns:
        together = words.say("Other groups together")
        names = [together if x.group is None else labels.group(breakdown.column, x.group) for x in breakdown.lines]
        lines = list(zip(names, breakdown.lines, strict=True))
        chart: Chart | None = None
        if 1 < len(lines) <= MOST_CHARTED:
            rows = [Row(name, line.rate, line.low, line.high) for name, line in lines]
            chart = rows_chart(rows, words, "percent", words.say("Share awarded"), bars=True)
        tables.append((labels.column(breakdown.column), lines, chart))
    return pdf.render(
        "public.html",
        labels,
        date=current.seal and current.seal.at,
        round_name=document.round,
        public=public,
        tables=tables,
        formulas=round_words.formulas(document.allocation, labels),
        method=dict.fromkeys(text for rule in rules for text in share_words.method(rule, words)),
        steps=fund_round_words.by_hand(labels),
        caps=list(fund_round_words.caps(labels)),
        agreement=current.review.agreement.estimate if current.review and public.total else None,
        who=check_words.who,
    )
