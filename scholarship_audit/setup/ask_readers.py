"""The committee's choices about its readers' scores. They come last, since who would gain depends on the budget."""

from collections.abc import Iterator

from scholarship_audit.policy.reviews import are_numbered
from scholarship_audit.report.sentences.preview_words import shift_lines, some_of
from scholarship_audit.setup.form import Block, Card, ask
from scholarship_audit.setup.settings import criteria_with, get
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.trial import Trial, trial_of
from scholarship_audit.wording.words import Words


def reader_cards(setup: Setup, words: Words) -> Iterator[Card]:
    if not setup.has_readers:
        return
    trial = trial_of(setup)
    if trial.zeros or get(setup.settings, "scores", "zero"):
        yield _zero(trial, words)
    if trial.short:
        yield _fewest(trial, words)
    yield _severity(setup, trial, words)


def _zero(trial: Trial, words: Words) -> Card:
    say = words.say
    places = [say("{file}, row {row}", file=one.file, row=one.row) for one in trial.zeros if one.row][:3]
    text = say("Some reviews of 0 do not look like marks, such as: {places}.", places="; ".join(places))
    choices = {"unread": say("The file was not read: leave the review out"), "score": say("A mark: count it")}
    one = ask("text", ("scores", "zero"), say("A review of 0 is"), choices=choices, required=True, look="radio")
    return Card(say("What does a 0 mean?"), [Block("", [one])], text if places else "")


def _fewest(trial: Trial, words: Words) -> Card:
    say = words.say
    text = words.count(
        "{n:count} file has few reviews that count: {ids}. Have it read again, or accept fewer.",
        "{n:count} files have few reviews that count: {ids}. Have them read again, or accept fewer.",
        len(trial.short),
        ids=some_of(trial.short, words),
    )
    label = say("Fewest reviews on which a file may be ranked")
    one = ask("whole", ("scores", "fewest"), label, placeholder="2", look="long")
    return Card(say("How many reviews does a file need?"), [Block("", [one])], text)


def _severity(setup: Setup, trial: Trial, words: Words) -> Card:
    say = words.say
    settings = setup.settings
    lines = [
        say(
            "Some readers mark harder than others. That can be measured on the files that they share, and taken out "
            "of their scores. The committee should choose on principle, and not for whom it favours this year."
        )
    ]
    is_numbered = any(are_numbered(own["readers"]) for own in criteria_with(settings, "readers").values())
    if is_numbered:
        lines.append(say("Only take it out if each numbered column is the same person on every row."))
    if trial.shift:
        lines += shift_lines(trial.shift, words, by_committee=settings.get("decided_by") == "committee")
        if trial.zeros and not get(settings, "scores", "zero"):
            lines.append(say("This leaves out the doubtful reviews of 0."))
    else:
        lines.append(say("Who would gain and who would lose is shown once the round is ready to run."))
    choices = {"none": say("No: use the plain mean"), "severity": say("Yes: take each reader’s severity out")}
    label = say("Take severity out of the scores?")
    is_required = not is_numbered or bool(criteria_with(settings, "scored"))
    one = ask("adjust", ("scores", "adjust"), label, choices=choices, required=is_required, look="radio")
    return Card(say("Severe and lenient readers"), [Block("", [one])], "\n".join(lines))
