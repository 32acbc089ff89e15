"""The stress report and its charts, rendered from the results alone."""

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.charts.canvas import BLUE, GREY, ORANGE, Chart
from scholarship_audit.report.charts.shapes import Row, Series, lines_chart, rows_chart
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.outline import Contents
from scholarship_audit.report.sentences.check_words import guard_notes
from scholarship_audit.report.sentences.stress_words import StressText
from scholarship_audit.results.stress import Feedback, NotRun, StressDocument
from scholarship_audit.stats.rates import wilson
from scholarship_audit.wording.words import message

KINDS = {"random": message("At random"), "strategic": message("Strategic"), "obvious": message("Obvious")}
LOOPS = {
    ("rule", True): message("Rule, with the guard"),
    ("rule", False): message("Rule, no guard"),
    ("forest", False): message("Copying model, no guard"),
}


def render_stress(document: StressDocument, language: str | None = None) -> bytes:
    return pdf.print_page(stress_html(document, language), labels_of(document.policy, language))


def stress_html(document: StressDocument, language: str | None = None) -> str:
    labels = labels_of(document.policy, language)
    contents = Contents()
    text = StressText(document, labels)
    criterion = _followed_criterion(document.feedback)
    return pdf.fill(
        "stress.html",
        labels,
        results=document,
        date=document.date,
        text=text,
        summary=text.summary(),
        chapter=contents.chapter,
        left_out=guard_notes(document.guard, labels.words),
        kinds=KINDS,
        loops=LOOPS,
        criterion=criterion,
        detection_chart=lambda: _detection(text),
        shift_chart=lambda: _shifts(text),
        loop_chart=lambda column=None: _loops(text, column),
    )


def _detection(text: StressText) -> Chart:
    rows = []
    for planting in text.lead.plantings:
        size, found, draws = planting.size, planting.found, planting.draws
        label = text.say("Bias of {size} in 100", size=text.size(size)) if size else text.say("No bias")
        low, high = wilson(found, draws)
        rows.append(Row(label, found / draws, float(low), float(high), BLUE if size else GREY))
    return rows_chart(rows, text.labels.words, "percent0", text.say("Trials in which a gap was shown"), bars=True)


def _shifts(text: StressText) -> Chart:
    words = text.labels.words
    rows = [Row(words.say("As recorded"), text.results.followed.estimate)]
    rows += [Row(words.say(KINDS[r.kind]), r.gap, colour=ORANGE) for r in text.relabellings]
    return rows_chart(rows, words, "+points", words.say("Gap in awards per 100 applicants alike on record"), bars=True)


def _loops(text: StressText, column: str | None) -> Chart:
    """The measured gap, or the weight of a merit `column`."""
    words, loops = text.labels.words, text.loops
    series = [
        Series(
            words.say(LOOPS[loop.decider, loop.guarded]),
            [step.gap if column is None else step.weights.get(column) for step in loop.steps],
        )
        for loop in loops
    ]
    style, measure = ("significant", message("Merit points")) if column else ("+points", message("Awards per 100"))
    rounds = [str(step.round) for step in loops[0].steps]
    return lines_chart(rounds, series, words, style, words.say("Rounds added to the history"), words.say(measure))


def _followed_criterion(feedback: Feedback | NotRun) -> str | None:
    """The first merit column, after the unit, that has a weight to lose."""
    if isinstance(feedback, NotRun):
        return None
    weights = feedback.loops[0].steps[0].weights
    return next((column for column, weight in weights.items() if weight and column != feedback.unit), None)
