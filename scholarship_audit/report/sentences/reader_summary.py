"""The first page of the report on the readers, as sentences that the terminal shows too."""

from collections.abc import Iterator, Sequence

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import group_score_words, reader_words, scoring_words, severity_words
from scholarship_audit.report.sentences.scored import Scored, scored_in
from scholarship_audit.report.sentences.summary import Summary
from scholarship_audit.results.document import Document


def summarise_readers(results: Document, labels: Labels) -> Summary:
    """One criterion is told in full. Of several, each has a paragraph of its headings."""
    criteria = scored_in(results, labels)
    say = labels.words.say
    if len(criteria) == 1:
        parts = list(_in_full(criteria[0]).items())
    else:
        parts = [(chapter.scored.name, _in_brief(chapter)) for chapter in reader_words.chapters(results, labels)]
    if unread := [name for name, merit in labels.policy.merit.items() if merit.readers and name not in _keys(criteria)]:
        text = say("The scores for {criteria:list} are in the applicants’ file.", criteria=map(labels.column, unread))
        parts.append((say("Not audited"), [text]))
    return Summary(
        subject=say("The readers’ scores"),
        headline=scoring_words.headline(reader_words.lead(criteria)),
        parts=tuple((title, " ".join(sentences)) for title, sentences in parts if sentences),
        steps=tuple(_steps(criteria, results, labels)),
    )


def _keys(criteria: Sequence[Scored]) -> set[str]:
    return {one.key for one in criteria}


def _in_full(scored: Scored) -> dict[str, list[str]]:
    say, luck = scored.say, scored.scoring.luck
    if scored.shares:
        split = [*scoring_words.shares(scored), *scoring_words.further_reader(scored)]
    else:
        split = list(scoring_words.split(scored).sentences)
    if luck and luck.awards:
        awards = list(scoring_words.hanging(luck, scored))
    else:
        awards = [scoring_words.no_line(scored)] if scored.shares else []
    return {
        say("What was read"): list(scoring_words.reviews(scored)),
        say("File, reader and chance"): split,
        say("The awards"): awards,
        say("The readers"): list(_readers(scored)),
        say("Group by group"): list(_groups(scored)),
    }


def _readers(scored: Scored) -> Iterator[str]:
    if severity := severity_words.severity(scored):
        yield severity.heading + "."
        yield from severity_words.treatment(scored)
    if scored.scoring.sets > 1:
        yield scored.say(
            "Readers are compared only within {sets:count} sets that share no file.", **vars(scored.scoring)
        )
    if habits := severity_words.habits(scored):
        yield habits.heading + "."


def _groups(scored: Scored) -> Iterator[str]:
    if shown := scored.gaps_shown:
        yield from (group_score_words.gap_sentence(gap, scored) for gap in shown[:2])
    elif scored.scoring.gaps:
        yield group_score_words.gap_heading(scored) + "."
    if scored.leans:
        yield group_score_words.lean_heading(scored) + "."
    if shown or scored.leans:
        yield scored.say("That is no proof of bias.")
    if not scored.leans and (leans := group_score_words.leans(scored)):
        yield leans.heading + "."


def _in_brief(chapter: reader_words.Chapter) -> list[str]:
    scored = chapter.scored
    passages = (chapter.split, chapter.severity, chapter.habits, chapter.draw)
    headings = [passage.heading + "." for passage in passages if passage]
    headings += scoring_words.rule_only(scored)
    if chapter.draw and not scored.scoring.luck:
        headings.append(chapter.draw.text)
    return [*headings, *_groups(scored), *scoring_words.conflicts(scored), *scoring_words.too_few(scored)]


def _steps(criteria: Sequence[Scored], results: Document, labels: Labels) -> Iterator[str]:
    say = labels.words.say
    if any(one.scoring.too_few for one in criteria):
        yield say("Find readers for the files with too few reviews: readers.xlsx lists them.")
    if any(one.scoring.left_out.conflicted for one in criteria):
        yield say("Find out how files reached readers who had a conflict of interest.")
    yield from reader_words.steps(results, labels, sealed=False)
    if any(severity_words.habits(one) for one in criteria):
        yield say("Ask the readers who score unlike the others how they used the scale.")
    if reader_words.left_severe(criteria):
        yield say("Have the committee decide whether to take severity out. The setting is adjust, under [scores].")
    if any(one.gaps_shown for one in criteria):
        yield say("Have a sample of files scored again, by readers who cannot tell the applicant’s group.")
