"""Scores by group: the gaps, and any reader whose scores for a group depart from the other readers'."""

from collections.abc import Iterator, Sequence

from scholarship_audit.report.sentences.reading import stated
from scholarship_audit.report.sentences.scored import Passage, Scored
from scholarship_audit.results.readers import Lean, ScoreGap
from scholarship_audit.wording.words import message

MOST_GAPS = 3
MOST_LEANS = 10


def _fields(row: ScoreGap | Lean, scored: Scored) -> dict[str, str]:
    near, far = sorted((row.low or 0, row.high or 0), key=abs)
    return {
        "group": scored.labels.who(row.column, row.group),
        "reference": scored.labels.group(row.column, row.reference),
        "size": scored.size(row.estimate),
        "low": scored.size(near),
        "high": scored.size(far),
    }


def shown_heading(gap: ScoreGap, scored: Scored) -> str:
    if scored.is_worse(gap.estimate or 0):
        text = message("The “{group}” group received worse scores than the “{reference}” group")
    else:
        text = message("The “{group}” group received better scores than the “{reference}” group")
    return scored.say(text, **_fields(gap, scored))


def gap_heading(scored: Scored) -> str:
    gaps = scored.scoring.gaps
    if shown := scored.gaps_shown:
        return shown_heading(shown[0], scored)
    if all(gap.estimate is None for gap in gaps):
        return scored.say("Scores could not be compared between groups")
    if all(gap.verdict == "none" for gap in gaps):
        return scored.say("There is no material gap in scores between groups")
    if stated(gaps) and all(gap.verdict == "none" for gap in stated(gaps)):
        return scored.say("Among those who stated their group, there is no material gap in scores")
    return scored.say("These reviews cannot tell whether there is a gap in scores between groups")


def in_brief(criteria: Sequence[Scored]) -> Iterator[str]:
    """The first gap and the first lean that are shown, if any is."""
    gaps = [one.titled(gap_heading(one)) + "." for one in criteria if one.gaps_shown]
    leans = [one.titled(lean_heading(one)) + "." for one in criteria if one.leans]
    if gaps or leans:
        yield from (*gaps[:1], *leans[:1], criteria[0].say("That is no proof of bias."))


def gap_sentence(gap: ScoreGap, scored: Scored) -> str:
    if scored.is_worse(gap.estimate or 0):
        text = message(
            "Scores in the “{group}” group are worse than in the “{reference}” group by {size} on average (95% "
            "interval: {low} to {high})."
        )
    else:
        text = message(
            "Scores in the “{group}” group are better than in the “{reference}” group by {size} on average (95% "
            "interval: {low} to {high})."
        )
    return scored.say(text, **_fields(gap, scored))


def gaps(scored: Scored) -> Passage | None:
    if not scored.scoring.gaps:
        return None
    return Passage(gap_heading(scored), tuple(_about_gaps(scored)))


def _about_gaps(scored: Scored) -> Iterator[str]:
    shown = scored.gaps_shown
    yield from (gap_sentence(gap, scored) for gap in shown[:MOST_GAPS])
    if shown:
        yield scored.say(
            "A gap in scores is no proof of bias: the files may differ, and the scores alone cannot tell. To find out, "
            "have a sample scored again by readers who cannot tell the applicant’s group."
        )
    elif all(gap.estimate is None for gap in scored.scoring.gaps):
        yield scored.say("There are too few files, or too few reviews, for an estimate.")
    elif all(gap.verdict == "none" for gap in scored.scoring.gaps):
        yield scored.say("Any gap is small beside the differences between files. That alone does not prove fairness.")
    else:
        yield scored.say("Chance could explain the differences. The intervals show how large a gap could still be.")


def lean_sentence(lean: Lean, scored: Scored) -> str:
    if scored.is_worse(lean.estimate):
        text = message(
            "Beside other readers of the same files, {reader} scored the “{group}” group worse by {size}, relative to "
            "the “{reference}” group (95% interval: {low} to {high}; {files:count} files)."
        )
    else:
        text = message(
            "Beside other readers of the same files, {reader} scored the “{group}” group better by {size}, relative to "
            "the “{reference}” group (95% interval: {low} to {high}; {files:count} files)."
        )
    return scored.say(text, reader=lean.reader, files=lean.files, **_fields(lean, scored))


def lean_heading(scored: Scored) -> str:
    if named := {lean.reader for lean in scored.leans}:
        return scored.count(
            "{n:count} reader’s scores for a group depart from the other readers’",
            "{n:count} readers’ scores for a group depart from the other readers’",
            len(named),
        )
    if not scored.scoring.leans_tested:
        return scored.say("No reader could be tested for a lean towards a group")
    return scored.count(
        "No lean towards a group is shown for the {n:count} reader who could be tested",
        "No lean towards a group is shown among the {n:count} readers who could be tested",
        scored.scoring.leans_tested,
    )


def leans(scored: Scored) -> Passage | None:
    scoring = scored.scoring
    if not scoring.gaps or scoring.numbered or not scoring.severity:
        return None
    return Passage(lean_heading(scored), tuple(_about_leans(scored)))


def _about_leans(scored: Scored) -> Iterator[str]:
    scoring = scored.scoring
    yield from (lean_sentence(lean, scored) for lean in scored.leans[:MOST_LEANS])
    if len(scored.leans) > MOST_LEANS:
        yield scored.say("The others are in readers.xlsx.")
    if scored.leans:
        yield scored.say(
            "Chance is an unlikely cause, even allowing for the number of readers, but this is no proof of bias. The "
            "reader may weigh something that goes with the group, or be the one who is right. Have the reader’s "
            "files read again, and hear them in private, before concluding anything."
        )
    else:
        yield scored.say("A lean is scoring one group better or worse than other readers of the same files do.")
    yield scored.say(
        "Readers with enough files from the groups to be tested: {tested:count} of {readers:count}.",
        tested=scoring.leans_tested,
        readers=scoring.readers,
    )
    if not scored.leans and scoring.leans_tested:
        yield scored.say("This clears nobody: a small lean would be missed, and so would one that all readers share.")
    elif not scored.leans:
        yield scored.say("Nobody is cleared, and nobody is in question.")
