"""Harsh and generous readers, what is done about them, and those who score unlike the others."""

import math
from collections.abc import Iterator

from scholarship_audit.report.sentences.scored import Passage, Scored
from scholarship_audit.report.sentences.scoring_words import NEGLIGIBLE
from scholarship_audit.results.readers import Severity

MOST_CODES = 8
# The mean distance between two draws from a normal distribution, in standard deviations.
_APART = 2 / math.sqrt(math.pi)


def heading(scored: Scored) -> str:
    if scored.scoring.numbered:
        return scored.say("Numbered columns say nothing about any one reader")
    if scored.severity_differs:
        return scored.say("Some readers are harsher than others")
    return scored.say("No difference in readers’ severity is shown")


def severity(scored: Scored) -> Passage | None:
    if not scored.scoring.severity:
        return None
    return Passage(heading(scored), (*_differences(scored), *_sets(scored)))


def _differences(scored: Scored) -> Iterator[str]:
    scoring = scored.scoring
    if scoring.numbered:
        yield scored.say(
            "A column such as “Reader 1” may hold a different person on each row. To learn who is harsh or generous, "
            "export a row per review, with the reader’s name."
        )
        return
    yield scored.say(
        "A reader’s severity is what they add to a score, or take from it, compared with others who read the same "
        "files."
    )
    if not scored.severity_differs:
        yield scored.say(
            "The differences between these readers are no larger than chance could make them. With few reviews each, "
            "a real one can be missed."
        )
        return
    yield scored.say(
        "The severities of two readers taken at random differ by {size} on average.",
        size=scored.size(_APART * (scoring.sd_reader or 0)),
    )
    apart = [one for one in scoring.severity if one.beyond_chance]
    harsh = sum(scored.is_worse(one.estimate) for one in apart)
    if apart:
        yield scored.say(
            "Readers who stand out beyond chance: {harsh:count} harsh, {generous:count} generous.",
            harsh=harsh,
            generous=len(apart) - harsh,
        )
    else:
        yield scored.say("That holds for the readers as a whole: no one of them stands out beyond chance.")


def _sets(scored: Scored) -> Iterator[str]:
    if scored.scoring.sets > 1:
        yield scored.say(
            "The readers fall into {sets:count} sets that share no file. Between sets, harsh readers cannot be told "
            "from weak files, so severity is measured, and can be taken out, only within a set. To link the sets, "
            "have some files read by readers from two of them.",
            sets=scored.scoring.sets,
        )


def treatment(scored: Scored) -> Iterator[str]:
    """Whether severity is taken out, and what that does or would do to the awards."""
    scoring, luck = scored.scoring, scored.scoring.luck
    if scored.is_adjusted:
        yield scored.say("The policy takes severity out of the scores.")
        if not scored.has_severities:
            yield scored.say("Every severity is 0, so no score changes.")
        elif luck and scored.labels.policy.funds:
            yield scored.say("Winners who would get no fund on the plain means: {n:count}.", n=luck.moved)
        elif luck and not luck.moved:
            yield scored.say("The rule picks the same files as it would on the plain means.")
        elif luck:
            yield scored.count(
                "As a result, {n:count} award goes to someone who would not win on the plain means.",
                "As a result, {n:count} awards go to people who would not win on the plain means.",
                luck.moved,
            )
    elif scored.has_severities and luck and not scoring.numbered:
        yield scored.say("Severity is left in the scores.")
        if scored.labels.policy.funds:
            yield scored.say("Winners who would get no fund if it were taken out: {n:count}.", n=luck.moved)
        elif luck.moved:
            yield scored.count(
                "Taking it out would give {n:count} award to someone else.",
                "Taking it out would give {n:count} awards to others.",
                luck.moved,
            )
        else:
            yield scored.say("Taking it out would change no award.")


def recipe(scored: Scored) -> Iterator[str]:
    """What follows `treatment` in the section: how to redo a score, or what adjusting would leave to the draw."""
    luck = scored.scoring.luck
    if scored.is_adjusted and scored.has_severities:
        example = max(scored.scoring.severity, key=lambda one: abs(one.estimate))
        yield scored.say(
            "To redo a score by hand, subtract each reader’s severity from their review’s total, take the mean, and "
            "round it to four decimals. For example, the severity of {reader} is {severity}, so each of that reader’s "
            "totals changes by {change}.",
            reader=example.reader,
            severity=scored.labels.words.number(example.estimate, scored.severity_style),
            change=scored.labels.words.number(-example.estimate, scored.severity_style),
        )
        yield scored.say("Every severity is in readers.xlsx and, by code, in results.json.")
    elif (
        luck and scored.severity_differs and not scored.scoring.numbered and luck.hang - luck.if_adjusted >= NEGLIGIBLE
    ):
        yield scored.say(
            "The number that hang on the draw of readers would fall from {hang:1} to {if_adjusted:1}.", **vars(luck)
        )


def habits(scored: Scored) -> Passage | None:
    """Readers who give every file the same mark, or who rank files against the others."""
    readers = () if scored.scoring.numbered else scored.scoring.severity
    flat = [one.reader for one in readers if one.flat]
    contrary = [one.reader for one in readers if one.contrary]
    if not flat and not contrary:
        return None
    sentences = []
    if flat:
        sentences.append(
            scored.count(
                "{n:count} reader gave nearly every file the same mark, which does little to tell files apart: "
                "{codes}.",
                "{n:count} readers gave nearly every file the same mark, which does little to tell files apart: "
                "{codes}.",
                len(flat),
                codes=_listed(flat, scored),
            )
        )
    if contrary:
        sentences.append(
            scored.count(
                "{n:count} reader tended to rank files the opposite way from their other readers: {codes}.",
                "{n:count} readers tended to rank files the opposite way from their other readers: {codes}.",
                len(contrary),
                codes=_listed(contrary, scored),
            )
        )
        sentences.append(scored.say("They may have read the scale backwards, or seen what the others missed."))
    sentences.append(scored.say("Their reviews still count, and taking severity out does not mend this."))
    title = scored.count(
        "{n:count} reader scores unlike the others",
        "{n:count} readers score unlike the others",
        len({*flat, *contrary}),
    )
    return Passage(title, tuple(sentences))


def _listed(codes: list[str], scored: Scored) -> str:
    if len(codes) > MOST_CODES:
        return scored.say("see readers.xlsx")
    return scored.labels.words.join(codes)


def findings(reader: Severity, scored: Scored) -> list[str]:
    """What stands beside a reader's name in the workbook."""
    if scored.scoring.numbered:
        return [scored.say("This column may hold several people’s scores.")]
    found = []
    if reader.beyond_chance:
        is_harsh = scored.is_worse(reader.estimate)
        found.append(scored.say("Clearly harsh.") if is_harsh else scored.say("Clearly generous."))
    if reader.flat:
        found.append(scored.say("Gave nearly every file the same mark."))
    if reader.contrary:
        found.append(scored.say("Tended to rank files the opposite way from their other readers."))
    return found
