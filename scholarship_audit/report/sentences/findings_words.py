"""An audit's findings in plain sentences, each chosen by what the numbers show."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from scholarship_audit.report.sentences import file_notes, gap_words, stage_words
from scholarship_audit.report.sentences.lists import first_few, in_quotes, quoted_columns
from scholarship_audit.report.sentences.reading import Finding, Reading, measured, row_of, stated
from scholarship_audit.results.audit import OPEN_FUNDS, Gap, Uneven
from scholarship_audit.wording.words import message

MOST_NAMED = 3

_COLUMN_VERDICTS = {
    "gap": message("{column}: a gap is shown for {groups:list}."),
    "stage": message("{column}: a gap is shown for {groups:list} at one of the stages."),
    "money": message("{column}: a gap in money is shown for {groups:list}."),
    "uneven": message("{column}: a gap is shown for {groups:list} in part of the programme."),
    "judged": message("{column}: a gap is shown for {groups:list} without the committee’s own scores."),
    "unstated": message("{column}: a gap is shown only where it is not stated."),
    "uncompared": message("{column}: no like-for-like comparison was possible."),
    "inconclusive": message("{column}: these records cannot tell."),
    "none_if_stated": message("{column}: no material gap among those who stated it."),
    "none": message("{column}: no material gap."),
}


def headline(reading: Reading) -> str:
    """It is never about those whose group is not stated, and says so wherever it could be read as clearing them."""
    text = _stated_headline(reading)
    clears = reading.case == "none" or (reading.case == "inconclusive" and reading.is_only_small)
    if reading.accuses or not (reading.unstated_findings or (clears and reading.unstated_open)):
        return text
    if reading.unstated_findings:
        qualified = message("Among those who stated their group, {finding}; the other decisions are not cleared")
    else:
        qualified = message("Among those who stated their group, {finding}")
    return reading.labels.words.say(qualified, finding=text[0].lower() + text[1:])


def _stated_headline(reading: Reading) -> str:
    say, lead = reading.labels.words.say, reading.lead
    if reading.case == "no_contrast":
        return _uniform_headline(reading)
    if lead is None:
        return say("No two groups could be compared")
    if reading.case == "no_sheet":
        return say(
            "These records cannot tell whether there is a gap, because it is not known which funds were open to whom"
        )
    if reading.case == "unrecorded":
        return reading.labels.words.count(
            "Applicants could not be compared at equal merit, because {columns:list} is not in the history",
            "Applicants could not be compared at equal merit, because {columns:list} are not in the history",
            len(reading.audit.unrecorded),
            columns=gap_words.unrecorded(reading),
        )
    if reading.accuses:
        return gap_words.finding(reading, reading.findings[0])
    if reading.case == "raw_gap":
        return _raw_headline(reading, lead)
    if reading.case == "none":
        return say("No material gap was found between the groups compared")
    return _open_headline(reading, lead)


def _uniform_headline(reading: Reading) -> str:
    say, amounts = reading.labels.words.say, reading.audit.amounts
    if not reading.audit.awarded:
        return say("Nobody was awarded, so there is no gap to measure")
    if not amounts and not reading.audit.unrecorded:
        return say("Everybody was awarded, so there is no gap to measure")
    if not amounts:
        return say("Everybody was awarded; a merit column is not in the history, so no amounts were compared")
    if reading.unstated_findings and not stated(amounts):
        return say("No two groups could be compared")
    if reading.unstated_findings:
        amounts = tuple(stated(amounts))
    if all(gap.verdict == "none" for gap in amounts):
        return say("Everybody was awarded, and no material gap was found in the amounts")
    return say("Everybody was awarded; these records cannot tell whether there is a gap in the amounts")


def _raw_headline(reading: Reading, lead: Gap) -> str:
    say = reading.labels.words.say
    group = reading.who(lead.column, lead.group)
    fewer = measured(lead).estimate < 0
    if reading.is_pool(lead):
        return say("The “{group}” pool has another award rate, as each pool has its own places", group=group)
    if not reading.is_comparable(reading.decided(lead)):
        if fewer:
            return say("The “{group}” group won less often; too few applicants are comparable to tell why", group=group)
        return say("The “{group}” group won more often; too few applicants are comparable to tell why", group=group)
    if fewer:
        return say("The “{group}” group won less often, but no gap is shown among comparable applicants", group=group)
    return say("The “{group}” group won more often, but no gap is shown among comparable applicants", group=group)


def _open_headline(reading: Reading, lead: Gap) -> str:
    say = reading.labels.words.say
    group = reading.who(lead.column, lead.group)
    if reading.is_only_uncompared:
        first = reading.uncompared[0]
        name = reading.who(first.column, first.group)
        return say("No gap is shown, but the “{group}” group could not be compared like for like", group=name)
    if reading.is_only_small:
        return say("No material gap was found, but the “{group}” group is too small to judge", group=group)
    if lead.withheld:
        return say("No gap is shown, but the question stays open for the “{group}” group", group=group)
    # It takes no side: the plain counts, the estimate and the interval's far end may each point another way.
    return say(
        "These records cannot tell whether the “{group}” group had the same chance as “{reference}”",
        **gap_words.names(reading, lead),
    )


def found(reading: Reading) -> Iterator[str]:
    """The counts behind the headline, and the findings that did not make it."""
    words, audit, lead = reading.labels.words, reading.audit, reading.lead
    yield words.say(
        "Awards went to {awarded:count} of {rows:count} applicants.", awarded=audit.awarded, rows=audit.rows
    )
    if audit.awarded_though_ineligible:
        yield words.count(
            "One more award went to an applicant who was not eligible, and is in none of these figures.",
            "Another {n:count} awards went to applicants who were not eligible, and are in none of these figures.",
            audit.awarded_though_ineligible,
        )
    if audit.awarded and not (audit.amounts or audit.assumes_rule or audit.unrecorded or reading.by_rule):
        yield from _amounts_uncompared(reading)
    if lead:
        yield from _of_stated(reading, lead)
    for finding in reading.unstated_findings[:1]:
        yield words.say(
            "A gap is shown where “{column}” is not stated.", column=reading.labels.column(finding.row.column)
        )
        yield gap_words.finding(reading, finding) + "."
        yield words.say("Those applicants may belong to any group, so find out why theirs is missing.")
    yield from gap_words.more_gaps(reading, len(reading.unstated_findings) - 1)


def _of_stated(reading: Reading, lead: Gap) -> Iterator[str]:
    words = reading.labels.words
    own = reading.counts(lead.column, lead.group)
    other = reading.counts(lead.column, lead.reference)
    yield words.say(
        "In the “{group}” group, {own.awarded:count} of {own.n:count} won ({own.rate:percent}); in “{reference}”, "
        "{other.awarded:count} of {other.n:count} ({other.rate:percent}).",
        own=own,
        other=other,
        **gap_words.names(reading, lead),
    )
    if reading.counts_disagree(lead):
        yield words.say("These counts hold nothing equal: among similar applicants, the estimate points the other way.")
    if reading.case == "money" and own.amount and other.amount:
        means = (reading.labels.money(round((row.amount or Decimal(0)) / row.awarded)) for row in (own, other))
        yield words.say("Their winners received on average {amounts:list}.", amounts=means)
    yield from _further(reading, [finding for finding in reading.findings[1:] if finding.kind != "stage"])


def _further(reading: Reading, findings: list[Finding]) -> Iterator[str]:
    """The findings that did not make the headline."""
    for finding in findings[: MOST_NAMED - 1]:
        yield gap_words.finding(reading, finding) + "."
    yield from gap_words.more_gaps(reading, len(findings) - (MOST_NAMED - 1))


def by_stage(reading: Reading) -> Iterator[str]:
    """Where a gap opens, or that none is shown."""
    funnel = reading.audit.funnel
    if funnel is None or not funnel.groups:
        return
    yield stage_words.heading(reading, funnel) + "."
    if reading.lead_stage:
        yield stage_words.passing(reading, funnel, reading.lead_stage)
    yield from _further(reading, [finding for finding in reading.findings[1:] if finding.kind == "stage"])
    yield from stage_words.opposed(reading)
    yield from stage_words.uncompared(reading, funnel)
    yield from stage_words.still_open(reading, funnel)
    yield from stage_words.left_aside(reading, funnel)


def _amounts_uncompared(reading: Reading) -> Iterator[str]:
    say, budget = reading.labels.words.say, reading.labels.policy.budget
    if budget.amount_column:
        yield say("Amounts were not compared: those in the file are all the same, or blank.")
    elif len(budget.tiers) > 1:
        yield say("Amounts were not compared. To audit them, use a policy with an amount_column in place of the tiers.")


def held_equal(reading: Reading) -> Iterator[str]:
    """What "comparable" means in the headline."""
    gap = reading.lead_stage
    if gap is None or reading.audit.funnel is None:
        yield from held_overall(reading)
        return
    words = reading.labels.words
    if columns := held_columns(reading, gap.held):
        text = message(
            "Those who reached that stage were compared with others who had the same recorded {columns:list}."
        )
        yield words.say(text, columns=columns)
    yield from _held_funds(reading, gap)
    yield from stage_words.not_yet_known(reading, stage_words.step_of(reading.audit.funnel, gap).later)


def held_columns(reading: Reading, held: Iterable[str]) -> list[str]:
    return quoted_columns((name for name in held if name != OPEN_FUNDS), reading.labels)


def _held_funds(reading: Reading, gap: Gap) -> Iterator[str]:
    if OPEN_FUNDS in gap.held:
        yield reading.labels.words.say(
            "What each could expect from the funds open to them was held equal, and a winner of several funds counts "
            "once."
        )


def held_overall(reading: Reading) -> Iterator[str]:
    """What "comparable" means over the whole programme, and how many applicants the finding rests on."""
    words, labels = reading.labels.words, reading.labels
    gap = reading.lead and (reading.lead if reading.accuses else reading.decided(reading.lead))
    if not gap or not gap.held or gap.estimate is None:
        return
    within = [one.row.by for one in reading.findings[:1] if isinstance(one.row, Uneven)]
    if labels.policy.context.keys() & within:
        gap = reading.gap(gap, "all") or gap
    if columns := held_columns(reading, [*gap.held, *within]):
        text = message("Applicants were compared with others who had the same recorded {columns:list}.")
        yield words.say(text, columns=columns)
    yield from _held_funds(reading, gap)
    yield from stage_words.not_yet_known(reading, reading.audit.funnel.later if reading.audit.funnel else ())
    members = reading.counts(gap.column, gap.group).n
    both = members + reading.counts(gap.column, gap.reference).n
    if gap.rows < both:
        text = message("This rests on {rows:count} of the two groups’ {both:count} applicants; the rest lack a value.")
    else:
        text = message("This rests on the two groups’ {both:count} applicants.")
    yield words.say(text, rows=gap.rows, both=both)
    if not reading.is_comparable(gap):
        yield words.say(
            "Only {comparable:count} of the {members:count} in “{group}” could be set beside similar applicants.",
            comparable=gap.comparable,
            members=members,
            group=reading.who(gap.column, gap.group),
        )


def by_column(reading: Reading) -> Iterator[str]:
    """A verdict for each group column. The headline is that of a lone one."""
    words, labels = reading.labels.words, reading.labels
    if len(labels.policy.groups) < 2 or reading.lead is None or reading.case == "no_contrast":
        return
    for column in labels.policy.groups:
        case = reading.case_of(column)
        groups = dict.fromkeys(finding.row.group for finding in reading.findings_on(column) if finding.kind == case)
        names = in_quotes((labels.group(column, group) for group in groups), words)
        yield words.say(
            _COLUMN_VERDICTS[case], column=labels.column(column), groups=first_few(names, MOST_NAMED, words)
        )


def to_check(reading: Reading) -> Iterator[str]:
    """What looks wrong in the file."""
    words, labels = reading.labels.words, reading.labels
    for strays in reading.audit.strays:
        yield words.count(
            "In “{column}”, one value stands apart from the rest ({values}) and was treated as blank.",
            "In “{column}”, {n:count} values stand apart from the rest (such as {values}) and were treated as blank.",
            strays.n,
            column=labels.column(strays.column),
            values="; ".join(map(words.number, strays.values)),
        )
    if reading.audit.strays:
        yield words.say("Correct what was mistyped; if it is right, give the column a range in the policy.")
    yield from file_notes.placeholder_notes(reading.audit.placeholders, labels)
    if any(one.column in reading.audit.unrecorded for one in reading.audit.placeholders):
        yield words.say("Enter the real values. A column that truly never differs can be taken out of merit.")
    elif reading.audit.placeholders:
        yield words.say("Where it is not the real value, enter the real one and audit again.")
    yield from file_notes.conversion_notes(reading.audit.conversions, labels)
    constant = {note.column for note in reading.audit.notes if note.code == "constant"}
    for column in labels.policy.merit if reading.audit.estimator else ():
        if column in constant:
            yield words.say(
                "“{column}” counts the same for everyone. If that only stands in for values that are missing, do not "
                "rely on these findings: clear the column and audit again.",
                column=labels.column(column),
            )
    for note in (note for note in reading.audit.notes if note.code == "reveals_decision"):
        yield words.say(
            "“{column}” alone gives the decision away: check that it was not filled in after the decision.",
            column=labels.column(note.column),
        )


def cost(reading: Reading) -> Iterator[str]:
    words, lead, total = reading.labels.words, reading.lead, reading.to_reread
    row = row_of(reading.audit.affected, lead) if lead and reading.case == "gap" else None
    if lead and row and row.met > 1 and (row.excess or 0) >= 1 and measured(lead).estimate < 0:
        names = gap_words.names(reading, lead)
        yield words.say(
            "Of the {met:count} applicants in the “{name}” group who met the merit standard, the number refused was "
            "{refused:count}: about {excess:count} more than at the rate of “{reference}”.",
            name=names["group"],
            reference=names["reference"],
            met=row.met,
            refused=row.refused,
            excess=row.excess,
        )
    if total:
        yield words.count(
            "In all, one applicant met the merit standard and was refused; that file is worth a second reading.",
            "In all, {n:count} applicants met the merit standard and were refused; their files are worth a second "
            "reading.",
            total,
        )
    elif any(row.met for row in reading.audit.affected):
        yield words.say("Nobody who met the merit standard was refused.")
    if any(row.met for row in reading.audit.affected):
        yield from stage_words.only_assessed(reading)
