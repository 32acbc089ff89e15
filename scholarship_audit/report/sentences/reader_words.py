"""What the audit of the scoring says: its chapters, and its few lines on a governance report's first page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import group_score_words, scoring_words, severity_words
from scholarship_audit.report.sentences.scored import Passage, Scored, scored_in
from scholarship_audit.results.document import Document


@dataclass(frozen=True)
class Chapter:
    """All that is said of one criterion. A passage is None where there is nothing to say."""

    scored: Scored
    headline: str
    reviews: str
    draw: Passage | None
    split: Passage
    severity: Passage | None
    treatment: str
    habits: Passage | None
    gaps: Passage | None
    leans: Passage | None


def chapters(results: Document, labels: Labels) -> list[Chapter]:
    """One for each criterion that readers scored."""
    return [
        Chapter(
            scored=scored,
            headline=scoring_words.headline(scored),
            reviews=" ".join(scoring_words.reviews(scored)),
            draw=scoring_words.draw(scored),
            split=scoring_words.split(scored),
            severity=severity_words.severity(scored),
            treatment=" ".join([*severity_words.treatment(scored), *severity_words.recipe(scored)]),
            habits=severity_words.habits(scored),
            gaps=group_score_words.gaps(scored),
            leans=group_score_words.leans(scored),
        )
        for scored in scored_in(results, labels)
    ]


def lead(criteria: Sequence[Scored]) -> Scored:
    """The criterion on whose readers most awards hang; failing that, the first that could be measured."""
    return max(criteria, key=lambda one: (one.scoring.luck.hang if one.scoring.luck else -1, bool(one.shares)))


def summary(results: Document, labels: Labels) -> Iterator[str]:
    """For page one, which has room for a few short sentences however many criteria there are."""
    criteria = scored_in(results, labels)
    first = lead(criteria)
    finding = scoring_words.headline(first)
    if first.is_beside_history and len(criteria) == 1:
        finding = finding[0].lower() + finding[1:]
    yield labels.words.say("In this round, {finding}.", finding=finding) if first.is_beside_history else finding + "."
    yield from scoring_words.rule_only(first)
    if any(one.is_adjusted for one in criteria):
        yield labels.words.say("The policy takes severity out of the scores.")
    elif severe := left_severe(criteria):
        yield severe[0].titled(severity_words.heading(severe[0])) + "."
    yield from group_score_words.in_brief(criteria)
    if conflicted := [one for one in criteria if one.scoring.left_out.conflicted]:
        yield conflicted[0].titled(next(scoring_words.conflicts(conflicted[0])))


def steps(results: Document, labels: Labels, sealed: bool) -> Iterator[str]:
    """What page one asks for, as one step."""
    criteria = scored_in(results, labels)
    asked = []
    if not sealed and any(one.scoring.luck and one.scoring.luck.to_reread for one in criteria):
        asked.append(labels.words.say("Have the files near the line read again: readers.xlsx lists them."))
    if any(one.leans for one in criteria):
        asked.append(labels.words.say("Hear in private any reader whose scores for a group depart from the others’."))
    if asked:
        yield " ".join(asked)


def left_severe(criteria: Sequence[Scored]) -> list[Scored]:
    """Those whose readers differ in severity, with nothing done about it."""
    return [one for one in criteria if one.severity_differs and not one.is_adjusted and not one.scoring.numbered]
