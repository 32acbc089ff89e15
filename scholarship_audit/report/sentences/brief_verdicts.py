"""A verdict for each group column, for somebody who has never heard of a confidence interval."""

from collections.abc import Iterator
from dataclasses import dataclass

from scholarship_audit.report.sentences import gap_words, stage_words
from scholarship_audit.report.sentences.reading import ColumnCase, Finding, Reading, measured
from scholarship_audit.results.audit import FEWEST_CLEARED, Gap, StageGap, Uneven, Withheld
from scholarship_audit.wording.words import message

_FOUND = message("A gap was found")
_NONE = message("No gap that matters")
_OPEN = message("Cannot tell")
# By the kind of finding, and whether the group is behind.
_HEADLINES = {
    ("raw", True): message("The “{group}” group won less often than “{reference}”"),
    ("raw", False): message("The “{group}” group won more often than “{reference}”"),
    ("gap", True): message("The “{group}” group won less often than similar applicants in “{reference}”"),
    ("gap", False): message("The “{group}” group won more often than similar applicants in “{reference}”"),
    ("stage", True): message("At one stage, the “{group}” group did worse than “{reference}”"),
    ("stage", False): message("At one stage, the “{group}” group did better than “{reference}”"),
    ("money", True): message("The “{group}” group received less money than similar applicants in “{reference}”"),
    ("money", False): message("The “{group}” group received more money than similar applicants in “{reference}”"),
    ("uneven", True): message(
        "No gap is shown overall, but where “{by}” is “{part}”, the “{group}” group won less often than similar "
        "applicants in “{reference}”"
    ),
    ("uneven", False): message(
        "No gap is shown overall, but where “{by}” is “{part}”, the “{group}” group won more often than similar "
        "applicants in “{reference}”"
    ),
    ("judged", True): message(
        "Going by the recorded facts alone, the “{group}” group won less often than “{reference}”"
    ),
    ("judged", False): message(
        "Going by the recorded facts alone, the “{group}” group won more often than “{reference}”"
    ),
}
_WITHHELD: dict[Withheld, str] = {
    "too_small": message("The gap in awards looks small for “{group}”, but the group is too small to be sure."),
    "few_comparable": message("The gap in awards looks small for “{group}”, but few of them could be compared."),
    "money": message("The gap in awards is small for “{group}”, but there may be one in the money received."),
    "judged": message("The gap in awards is small for “{group}”, but there may be one in the committee’s own scores."),
    "context": message("The gap in awards is small for “{group}”, but other circumstances may hide a larger one."),
    "stages": message("The gap in awards is small for “{group}”, but there may be one at one of the stages."),
    "parts": message(
        "The gap in awards is small for “{group}”, but there may be a larger one in part of the programme."
    ),
}


@dataclass(frozen=True)
class Verdict:
    """`tone` is the status whose colour the `label` takes."""

    label: str
    tone: str
    text: str


def verdict(reading: Reading, column: str, most: int) -> Verdict:
    """It tells of at `most` so many of the column's gaps."""
    say = reading.labels.words.say
    findings = reading.findings_on(column)
    case = reading.case_of(column)
    if findings:
        return Verdict(say(_FOUND), "act", " ".join(_found(reading, findings, most)))
    sentences = [*_overall(reading, column), *_not_found(reading, column, case), *_unstated(reading, column)]
    if case in ("none", "none_if_stated"):
        return Verdict(say(_NONE), "ok", " ".join(sentences))
    return Verdict(say(_OPEN), "watch", " ".join(sentences))


def headline(reading: Reading) -> str:
    """What is shown, without its figures; or else whether anybody is cleared."""
    say = reading.labels.words.say
    if reading.accuses:
        first = reading.findings[0]
        kind = (
            "raw" if isinstance(first.row, Gap) and first.row.controls == "none" and first.kind == "gap" else first.kind
        )
        where = gap_words.place(reading, first.row) if isinstance(first.row, Uneven) else {}
        return say(_HEADLINES[kind, measured(first.row).estimate < 0], **gap_words.names(reading, first.row), **where)
    cases = {reading.case_of(column) for column in reading.labels.policy.groups}
    if cases == {"none"}:
        return say("No gap that matters was found between the groups compared")
    if cases & {"none", "none_if_stated"}:
        return say("No group is shown to have lost out, but some questions stay open")
    return say("These records cannot tell whether any group lost out")


def _found(reading: Reading, findings: list[Finding], most: int) -> Iterator[str]:
    words = reading.labels.words
    # A group's first finding stands for its others.
    by_group = {finding.row.group: finding for finding in reversed(findings)}
    first, *others = (finding for finding in findings if by_group[finding.row.group] is finding)
    yield gap_words.finding(reading, first) + "."
    if first.is_loose:
        yield words.say("Chance is an unlikely explanation, but the size of the gap is uncertain.")
    else:
        least, largest = gap_words.ends(reading, first)
        text = message(
            "Chance is an unlikely explanation: the true figure is very probably between {least} and {most}."
        )
        yield words.say(text, least=least, most=largest)
    if (members := reading.counts(first.row.column, first.row.group).n) < FEWEST_CLEARED:
        yield words.say("The group has only {n:count} applicants.", n=members)
    yield from _cause(reading, first)
    if first.kind == "uneven" and (whole := reading.decided(first.row)).estimate is not None:
        yield words.say("Over the whole programme, no such gap is shown among similar applicants.")
        yield gap_words.plain_range(reading, whole)
        yield from _overall(reading, whole.column)
    yield from (gap_words.finding(reading, finding) + "." for finding in others[: most - 1])
    yield from gap_words.more_gaps(reading, 1 + len(others) - most)
    rest = [gap for gap in reading.adjusted if gap.column == first.row.column and gap.group not in by_group]
    yield from _still_open(reading, rest)


def _still_open(reading: Reading, untold: list[Gap]) -> Iterator[str]:
    """Silence about a group would read as an all-clear."""
    if groups := sum(gap.verdict != "none" for gap in untold):
        yield reading.labels.words.count(
            "For one other group, these records cannot tell.",
            "For {n:count} other groups, these records cannot tell.",
            groups,
        )


def _cause(reading: Reading, found: Finding) -> Iterator[str]:
    """No more than the records can say."""
    say = reading.labels.words.say
    row = found.row
    if found.kind == "money" and reading.audit.access:
        return
    if found.kind == "money":
        yield say("If applicants name their own amounts, the gap may come from what they asked for.")
    elif found.kind == "judged":
        yield say("The file cannot tell whether those scores were biased, or saw real differences between the files.")
    elif isinstance(row, Uneven):
        return
    elif row.controls == "none":
        yield say("Nothing was held equal, so the gap may come from differences between the applications.")
    elif not isinstance(row, StageGap) and row.controls == "merit" and reading.labels.policy.context:
        fullest = reading.gap(row, "all")
        is_measured = fullest and fullest.estimate is not None and not gap_words.context_left_out(reading, fullest)
        if fullest and is_measured and fullest.verdict == "gap":
            yield say("A gap remains when their other recorded circumstances are the same too.")
        else:
            yield say("It may come from the applicants’ other circumstances, and not from the group itself.")


def _overall(reading: Reading, column: str) -> Iterator[str]:
    """Where the plain counts differ beyond chance, a reader will see it, and needs to be told what it means."""
    say = reading.labels.words.say
    raw = [gap for gap in reading.gaps_at("none") if gap.column == column and gap.verdict == "gap"]
    for gap in sorted(raw, key=lambda gap: -measured(gap).least)[:1]:
        names = gap_words.names(reading, gap)
        if measured(gap).estimate < 0:
            yield say(
                "On the plain counts, the “{group}” group won less often than “{reference}”, but those counts "
                "do not compare like with like.",
                **names,
            )
        else:
            yield say(
                "On the plain counts, the “{group}” group won more often than “{reference}”, but those counts "
                "do not compare like with like.",
                **names,
            )


def _not_found(reading: Reading, column: str, case: ColumnCase) -> Iterator[str]:
    say = reading.labels.words.say
    gaps = [gap for gap in reading.adjusted if gap.column == column]
    if reading.case == "no_contrast":
        yield say("All applicants had the same decision, so there is no gap in awards to measure.")
    elif reading.case == "unrecorded":
        yield say(
            "Applicants could not be compared fairly, because {columns:list} was not recorded.",
            columns=gap_words.unrecorded(reading),
        )
    elif reading.case == "no_sheet":
        yield say("Applicants could not be compared fairly, because it is not known which funds were open to whom.")
    elif not gaps:
        yield say("No two groups could be compared") + "."
    elif case in ("none", "none_if_stated"):
        size = gap_words.at_most(max(measured(gap).most for gap in gaps))
        if gaps[0].controls == "none":
            yield say(
                "Any difference between the groups is very probably no more than {size} awards in every 100 "
                "applicants.",
                size=size,
            )
        else:
            yield say(
                "Among similar applicants, any difference is very probably no more than {size} awards in every 100.",
                size=size,
            )
    else:
        unsettled = [gap for gap in gaps if gap.verdict != "none"] or gaps
        widest = max(unsettled, key=lambda gap: measured(gap).most)
        yield from _open(reading, widest)
        yield from _still_open(reading, [gap for gap in gaps if gap is not widest])


def _open(reading: Reading, gap: Gap) -> Iterator[str]:
    say = reading.labels.words.say
    if gap.estimate is None:
        yield gap_words.why_uncompared(reading, gap)
        return
    if gap.verdict == "none":
        return
    if gap.withheld:
        yield say(_WITHHELD[gap.withheld], **gap_words.names(reading, gap))
        return
    yield gap_words.plain_range(reading, gap)
    if measured(gap).low * measured(gap).high <= 0:
        yield say("So the gap may be nil, or it may be large enough to matter.")
        if gap.margin:
            yield say(
                "The programme’s settings count a gap as mattering from about {size} awards in 100.",
                size=gap_words.in_100(reading, gap.margin),
            )
        if reading.counts_disagree(gap) and not any(_overall(reading, gap.column)):
            yield say("The table below does not settle it, because it counts everybody, similar or not.")
    elif reading.later_merit:
        yield say("What was only recorded later may explain that.")
    else:
        yield say("With several groups to compare, chance alone can give such a result.")
    if (funnel := reading.audit.funnel) and funnel.groups and len(reading.labels.policy.groups) == 1:
        yield stage_words.heading(reading, funnel) + "."


def _unstated(reading: Reading, column: str) -> Iterator[str]:
    say = reading.labels.words.say
    if shown := [finding for finding in reading.unstated_findings if finding.row.column == column]:
        yield gap_words.finding(reading, shown[0]) + "."
        yield say("Those applicants may belong to any group, so find out why theirs is missing.")
    elif reading.case_of(column) == "none_if_stated":
        yield say("That does not clear the decisions about applicants whose group is not stated.")
