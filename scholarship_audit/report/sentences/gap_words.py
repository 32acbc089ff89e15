"""One gap in words: what was found, and how sure it is."""

import math
from collections.abc import Iterator

from scholarship_audit.report.sentences import stage_words
from scholarship_audit.report.sentences.lists import quoted_columns
from scholarship_audit.report.sentences.reading import Finding, OfGroup, Reading, measured, row_of
from scholarship_audit.results.audit import Gap, StageGap, Uneven
from scholarship_audit.wording.words import message

# By what is held equal, and whether the group is behind.
_AWARDS = {
    ("none", True): message(
        "In all, {size} fewer applicants in every 100 won an award in the “{group}” group than in “{reference}”"
    ),
    ("none", False): message(
        "In all, {size} more applicants in every 100 won an award in the “{group}” group than in “{reference}”"
    ),
    ("records", True): message(
        "Leaving the committee’s own scores aside, {size} fewer applicants in every 100 won an award "
        "in the “{group}” group than in “{reference}”"
    ),
    ("records", False): message(
        "Leaving the committee’s own scores aside, {size} more applicants in every 100 won an award "
        "in the “{group}” group than in “{reference}”"
    ),
    ("merit", True): message(
        "At equal merit, {size} fewer applicants in every 100 won an award in the “{group}” group than in “{reference}”"
    ),
    ("merit", False): message(
        "At equal merit, {size} more applicants in every 100 won an award in the “{group}” group than in “{reference}”"
    ),
    ("all", True): message(
        "All else equal, {size} fewer applicants in every 100 won an award in the “{group}” group than in “{reference}”"
    ),
    ("all", False): message(
        "All else equal, {size} more applicants in every 100 won an award in the “{group}” group than in “{reference}”"
    ),
}
_FROM_THE_START = {
    True: message(
        "Among applicants who were alike at the start, {size} fewer in every 100 won an award in the “{group}” group "
        "than in “{reference}”"
    ),
    False: message(
        "Among applicants who were alike at the start, {size} more in every 100 won an award in the “{group}” group "
        "than in “{reference}”"
    ),
}
_MONEY = {
    True: message("The “{group}” group received {size} less per applicant than comparable applicants in “{reference}”"),
    False: message(
        "The “{group}” group received {size} more per applicant than comparable applicants in “{reference}”"
    ),
}
_SAME_FUNDS = {
    True: message("From the same funds, the “{group}” group was paid {size} less per applicant than “{reference}”"),
    False: message("From the same funds, the “{group}” group was paid {size} more per applicant than “{reference}”"),
}
_PART = {
    True: message(
        "For the “{group}” group, the gap depends on “{by}”: within “{part}”, {size} fewer applicants in every 100 "
        "won an award than among comparable applicants in “{reference}”"
    ),
    False: message(
        "For the “{group}” group, the gap depends on “{by}”: within “{part}”, {size} more applicants in every 100 "
        "won an award than among comparable applicants in “{reference}”"
    ),
}
_BESIDE = {
    "money": message("In the chance of an award, the gap is {figures}."),
    "uneven": message("Over the whole programme, the gap is {figures}."),
    "judged": message("With those scores held equal too, the gap is {figures}."),
}
_WITHHELD = {
    "too_small": message("That is within the margin, but the group is too small to rely on it."),
    "few_comparable": message("That is within the margin, but it speaks for too few of the group."),
    "money": message("That is within the margin, but there may be a gap in the money received."),
    "judged": message("That is within the margin, but there may be a gap in the committee’s own scores."),
    "context": message("That is within the margin, but there may be a gap once context is held equal."),
    "stages": message("That is within the margin, but there may be a gap at one of the stages."),
    "parts": message("That is within the margin, but there may be a larger gap in part of the programme."),
}


def names(reading: Reading, gap: OfGroup) -> dict[str, str]:
    column = gap.column
    return {"group": reading.who(column, gap.group), "reference": reading.who(column, reading.reference(column))}


def unrecorded(reading: Reading) -> list[str]:
    """The merit columns that are not in the history, each in quotation marks."""
    return quoted_columns(reading.audit.unrecorded, reading.labels)


def in_100(reading: Reading, fraction: float) -> str:
    return reading.labels.words.number(abs(fraction), "points0" if abs(fraction) >= 0.02 else "points")


def finding(reading: Reading, found: Finding) -> str:
    """A sentence without its full stop. A loosely measured gap is given by its interval."""
    say, row = reading.labels.words.say, found.row
    estimate = measured(row).estimate
    behind = estimate < 0
    least, most = ends(reading, found)
    if found.is_loose:
        size = say("between {least} and {most}", least=least, most=most)
    else:
        size = say("about {size}", size=_size(reading, found, estimate))
    if isinstance(row, StageGap):
        return stage_words.finding(reading, row, size)
    if found.kind == "money":
        texts = _SAME_FUNDS if isinstance(row, Gap) and row.is_within_funds else _MONEY
        return say(texts[behind], size=size, **names(reading, row))
    if isinstance(row, Uneven):
        return say(_PART[behind], size=size, **place(reading, row), **names(reading, row))
    if reading.later_merit and row.controls == "merit":
        return say(_FROM_THE_START[behind], size=size, **names(reading, row))
    return say(_AWARDS[row.controls, behind], size=size, **names(reading, row))


def more_gaps(reading: Reading, untold: int) -> Iterator[str]:
    """A count of the findings that there is no room for, if there are any."""
    if untold > 0:
        yield reading.labels.words.count("One more gap is shown.", "{n:count} more gaps are shown.", untold)


def place(reading: Reading, uneven: Uneven) -> dict[str, str]:
    labels = reading.labels
    return {"by": labels.column(uneven.by), "part": labels.group(uneven.by, uneven.part) or "—"}


def _size(reading: Reading, found: Finding, value: float) -> str:
    return reading.labels.money(round(abs(value))) if found.kind == "money" else in_100(reading, value)


def ends(reading: Reading, found: Finding) -> list[str]:
    return [_size(reading, found, end) for end in (measured(found.row).least, measured(found.row).most)]


def at_most(fraction: float) -> int:
    """An interval's far end, in whole awards per 100."""
    return math.ceil(round(100 * abs(fraction), 6))


def plain_range(reading: Reading, gap: Gap) -> str:
    """An interval without signs, widened to whole awards."""
    _, low, high = measured(gap)
    least = math.floor(100 * measured(gap).least)
    most = at_most(measured(gap).most)
    words = reading.labels.words
    # French puts the noun after `n`, and agrees it.
    if low * high <= 0:
        size = words.count("{n} fewer to {more} more", "{n} fewer to {more} more", at_most(low), more=at_most(high))
    elif high < 0:
        size = words.count("{least} to {n} fewer", "{least} to {n} fewer", most, least=least)
    else:
        size = words.count("{least} to {n} more", "{least} to {n} more", most, least=least)
    if gap.controls == "none":
        text = message(
            "In every 100 applicants, the “{group}” group may have won anywhere from {size} awards than “{reference}”."
        )
    else:
        text = message(
            "In every 100 similar applicants, the “{group}” group may have won anywhere from {size} awards than "
            "“{reference}”."
        )
    return words.say(text, size=size, **names(reading, gap))


def certainty(reading: Reading) -> Iterator[str]:
    """How sure the headline is."""
    say, lead = reading.labels.words.say, reading.lead
    if lead is None or reading.case == "no_contrast":
        return
    if reading.accuses:
        yield from _of_finding(reading, reading.findings[0])
    elif reading.case == "no_sheet":
        yield say(
            "These decisions came without their funds sheet, so the figures hold nothing equal: a difference may come "
            "from the donors’ conditions, and equal rates may hide a gap."
        )
    elif reading.case == "unrecorded":
        yield say(
            "The policy counts {columns:list} as merit, but the history has no values there that tell applicants "
            "apart. So these figures hold nothing equal: a difference may come from merit, and equal rates may hide "
            "a gap.",
            columns=unrecorded(reading),
        )
    elif reading.case == "none" and (reading.unstated_open or reading.unstated_findings):
        yield say("For each stated group, the whole 95% interval lies within the margin treated as immaterial.")
        yield say("That does not clear the decisions about applicants whose group is not stated.")
    elif reading.case == "none":
        yield say("Each gap’s whole 95% interval lies within the margin that the policy treats as immaterial.")
    elif reading.is_only_uncompared:
        yield why_uncompared(reading, reading.uncompared[0])
    else:
        yield from _of_no_finding(reading, reading.decided(lead))
        source = reading.largest_source(lead) if reading.case == "raw_gap" and reading.is_sum else None
        if source and source != lead.column:
            yield say("The largest part of the overall gap goes with “{column}”.", column=reading.labels.column(source))
    if reading.audit.assumes_rule:
        yield say(
            "This audit was made by version 0.1, whose verdicts hold only if the committee followed a sum of points. "
            "Audit the same file again before relying on them."
        )


def _of_finding(reading: Reading, found: Finding) -> Iterator[str]:
    say, row = reading.labels.words.say, found.row
    least, most = ends(reading, found)
    if found.is_loose:
        yield say(
            "That range is a 95% interval, and chance is an unlikely explanation. A gap found on so few decisions is "
            "probably overstated, so go by the range and not by its middle."
        )
    elif found.kind == "money":
        text = message("The gap is between {least} and {most} (95% interval), so chance is an unlikely explanation.")
        yield say(text, least=least, most=most)
    elif isinstance(row, Uneven):
        yield say(
            "Within “{part}”, the gap is between {least} and {most} in every 100 (95% interval), so chance is an "
            "unlikely explanation.",
            least=least,
            most=most,
            **place(reading, row),
        )
    else:
        yield say(
            "For “{group}”, the gap is between {least} and {most} in every 100 (95% interval), so chance is an "
            "unlikely explanation.",
            group=reading.who(row.column, row.group),
            least=least,
            most=most,
        )
    if isinstance(row, StageGap) and reading.audit.funnel:
        yield from stage_words.cautions(reading, reading.audit.funnel, row)
        return
    if found.kind == "money" and reading.later_merit:
        yield say("The amounts were compared among the finalists.")
    decided = reading.decided(row)
    if found.kind == "gap":
        yield from _other_comparisons(reading, decided)
    elif decided.estimate is not None:
        yield _figures(reading, _BESIDE[found.kind], decided)
    if found.kind == "judged":
        yield say("The file cannot tell whether those scores were biased, or saw real differences between the files.")
    elif found.kind == "money" and not reading.audit.access:
        yield say("If applicants name their own amounts, the gap may come from what they asked for.")


def _figures(reading: Reading, text: str, gap: Gap) -> str:
    say = reading.labels.words.say
    return say(
        text,
        figures=say(
            "{estimate:+points} per 100 (95% interval {low:+points} to {high:+points})",
            estimate=gap.estimate,
            low=gap.low,
            high=gap.high,
        ),
    )


def _other_comparisons(reading: Reading, lead: Gap) -> Iterator[str]:
    """What becomes of a gap when less is held equal, or more."""
    say = reading.labels.words.say
    if lead.controls == "none":
        yield say("Nothing was held equal, so the gap may come from differences between the applications.")
        return
    yield from _without_judgement(reading, lead)
    fullest = reading.gap(lead, "all") if "all" in reading.controls else lead
    if fullest is None or fullest.estimate is None:
        yield say("The gap could not be measured with every audited column held equal.")
        return
    if left_out := context_left_out(reading, fullest):
        yield say("The gap may come from {columns:list}, which could not be held equal.", columns=left_out)
        return
    if fullest.controls != lead.controls:
        yield _figures(reading, message("With every audited column held equal, the gap is {figures}."), fullest)
    if fullest.verdict == "gap":
        yield say("That much is unexplained by the recorded columns, which does not establish its cause.")
    elif measured(fullest).low <= measured(lead).estimate <= measured(fullest).high:
        yield say("That is too loosely measured to tell whether context explains the gap.")
    else:
        yield say("So the gap may come from weight given to context, which the policy says ought not to count.")


def context_left_out(reading: Reading, fullest: Gap) -> list[str]:
    labels, audit = reading.labels, reading.audit
    settled = {*fullest.held, *(note.column for note in audit.notes if note.code == "constant")}
    columns = [column for column in labels.policy.context if column not in settled and not audit.assumes_rule]
    return quoted_columns(columns, labels)


def _without_judgement(reading: Reading, gap: Gap) -> Iterator[str]:
    records = reading.gap(gap, "records")
    if records and records.estimate is not None:
        yield _figures(reading, message("Leaving the committee’s own scores aside, the gap is {figures}."), records)


def _of_no_finding(reading: Reading, gap: Gap) -> Iterator[str]:
    say = reading.labels.words.say
    if reading.later_merit and measured(gap).low * measured(gap).high > 0 and gap.verdict != "none":
        yield _figures(reading, message("Among applicants who were alike at the start, the gap is {figures}."), gap)
        yield say("What was only recorded later may explain that, so the question stays open.")
        return
    if gap.estimate is None:
        yield why_uncompared(reading, gap)
        return
    yield plain_range(reading, gap)
    if gap.verdict == "none":
        yield say("That is not material.")
    elif gap.withheld:
        yield say(_WITHHELD[gap.withheld])
        if part := gap.withheld == "parts" and row_of(reading.audit.uneven, gap):
            text = message("Where “{by}” is “{part}”, it could be anything from {low:+points0} to {high:+points0}.")
            yield say(text, low=part.low, high=part.high, **place(reading, part))
    elif measured(gap).low * measured(gap).high > 0:
        yield say("With several groups to compare, chance alone can give such a result.")
    if gap.verdict != "none" and not gap.withheld:
        yield say("So the question stays open.")
    yield from _without_judgement(reading, gap)


def why_uncompared(reading: Reading, gap: Gap) -> str:
    if reading.is_pool(gap):
        return reading.labels.words.say("These groups are the budget’s pools, so they did not compete with each other.")
    if reading.later_merit and len(reading.later_merit) == len(reading.labels.policy.merit):
        return reading.labels.words.say("No merit is recorded for those who stopped at the first stage.")
    return reading.labels.words.say(
        "Too few applicants of the two groups are alike, competed with each other and have every value recorded."
    )
