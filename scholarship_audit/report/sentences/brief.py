"""The brief for a board: what was found, how sure it is, and what to decide, without a term of art."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scholarship_audit.policy.automation import score_sets_amounts
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.names import fold
from scholarship_audit.report.sentences import (
    brief_advice,
    brief_verdicts,
    group_score_words,
    round_words,
    weight_words,
)
from scholarship_audit.report.sentences.brief_advice import Question, Situation
from scholarship_audit.report.sentences.brief_verdicts import Verdict
from scholarship_audit.report.sentences.findings_words import held_columns
from scholarship_audit.report.sentences.lists import first_few
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.report.sentences.record_words import since_the_seal
from scholarship_audit.report.sentences.scored import scored_in
from scholarship_audit.results.allocation import Allocation, GroupAwards
from scholarship_audit.results.audit import OPEN_FUNDS, GroupCount
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import Document
from scholarship_audit.tables.numbers import NO, YES
from scholarship_audit.wording.words import message

Counts = GroupCount | GroupAwards
_LONGEST_CODE = 2


class PlainLabels(Labels):
    """The brief says which column it is speaking of, so a group needs only its own name unless that is a code."""

    def who(self, column: str, group: str) -> str:
        name = self.group(column, group)
        is_code = len(name) <= _LONGEST_CODE or fold(name) in YES | NO or name.isdigit()
        return self.words.say("{column}: {group}", column=self.column(column), group=name) if is_code else name


@dataclass(frozen=True)
class Room:
    """How many `groups` of a column are listed, with how many `members`; and how many `items` of other lists."""

    groups: int
    members: int
    items: int
    pauses: int


@dataclass(frozen=True)
class GroupLine:
    """A group, the values that it is `made_of`, and its counts in each of the brief's periods."""

    name: str
    made_of: str
    counts: tuple[Counts | None, ...]


@dataclass(frozen=True)
class GroupColumn:
    """`earlier` is the verdict on past decisions, where this round has its own. So many groups are `unlisted`."""

    title: str
    verdict: Verdict
    earlier: Verdict | None
    groups: tuple[GroupLine, ...]
    unlisted: int


@dataclass(frozen=True, kw_only=True)
class Brief:
    """The verdicts and what `weighed` are about the `subject`, which the `basis` describes."""

    subject: str
    headline: str
    basis: str
    periods: tuple[str, ...]
    columns: tuple[GroupColumn, ...]
    weighed: str
    awards: str
    questions: tuple[Question, ...]
    pauses: tuple[str, ...]


def brief_of(results: Document, labels: Labels, current: CurrentRound | None, room: Room) -> Brief:
    say = labels.words.say
    plain = PlainLabels(labels.policy, labels.words)
    readings = [Reading(audit, plain) for audit in (results.provisional, results.audit) if audit]
    situation = Situation(results=results, current=current, readings=readings, labels=labels)
    allocation = results.allocation
    periods: dict[str, Sequence[Counts]] = {}
    if results.audit:
        periods[say("Awarded in the past")] = results.audit.groups
    if allocation:
        periods[say("Awarded in this round")] = allocation.groups
    is_of_past = bool(results.audit and not results.provisional and labels.policy.groups)
    if readings and labels.policy.groups:
        headline = brief_verdicts.headline(readings[0])
    else:
        headline = round_words.headline(allocation, labels) if allocation else say("No two groups could be compared")
    pauses = list(dict.fromkeys(brief_advice.pauses(situation)))
    if len(pauses) > room.pauses:
        pauses[room.pauses :] = [say("The full report has further points of this kind.")]
    subject = [say("Past decisions") if is_of_past or not allocation else say("This round")]
    if readings and readings[0].accuses:
        subject.append(labels.column(readings[0].findings[0].row.column))
    return Brief(
        subject=" · ".join(subject),
        headline=headline,
        basis=" ".join(_basis(results, readings, labels)),
        periods=tuple(periods),
        columns=tuple(_column(name, situation, list(periods.values()), room) for name in labels.policy.groups),
        weighed=" ".join(weight_words.weighed(readings[0], room.items)) if readings else "",
        awards=" ".join(_awards(allocation, situation)) if allocation else "",
        questions=tuple(brief_advice.questions(situation, room.items)),
        pauses=tuple(pauses),
    )


def _basis(results: Document, readings: Sequence[Reading], labels: Labels) -> Iterator[str]:
    """Whose decisions were audited, and what makes applicants similar."""
    say = labels.words.say
    if not labels.policy.groups:
        yield say("No groups were named, so nobody has checked whether any lost out.")
        return
    if not readings:
        yield say(
            "A rule decides, so there was no committee’s choice to audit. The tables show how many were selected."
        )
        yield say("They cannot tell whether the rule’s criteria are fair to every group.")
        return
    audit = readings[0].audit
    if readings[0].by_rule:
        yield say(
            "The audit is of the stages that people decided in this round, with {rows:count} applicants.",
            rows=audit.rows,
        )
    elif results.provisional:
        yield say(
            "The audit is of the committee’s decisions on {rows:count} applicants in this round.", rows=audit.rows
        )
    elif results.allocation:
        yield say(
            "The verdicts are on {rows:count} past decisions, and not on this round, which a rule decides.",
            rows=audit.rows,
        )
    else:
        yield say(
            "The audit is of {rows:count} past decisions, of which {awarded:count} were awards.",
            rows=audit.rows,
            awarded=audit.awarded,
        )
    held = dict.fromkeys(
        column for gap in readings[0].adjusted for column in gap.held if column not in labels.policy.groups
    )
    if len(audit.rounds) > 1:
        yield say("The rounds audited run from {first} to {last}.", first=audit.rounds[0], last=audit.rounds[-1])
    if columns := held_columns(readings[0], held):
        if labels.policy.merit.keys() & held:
            yield say("“Similar” and “at equal merit” mean having the same {columns:list}.", columns=columns)
        else:
            yield say(
                "“Similar” means having the same {columns:list}: no measure of merit was compared.", columns=columns
            )
        yield say("The tables give plain counts of all applicants, similar or not.")
    if any(column in labels.policy.groups for gap in readings[0].adjusted for column in gap.held):
        yield say("Each comparison below also allows for the applicants’ other groups.")
    if OPEN_FUNDS in held:
        yield say("The comparison allows for which funds were open to each applicant.")
    if results.allocation and not results.provisional:
        yield say("This round’s rule gives no points for any group, though groups can still win at different rates.")


def _column(column: str, situation: Situation, periods: Sequence[Sequence[Counts]], room: Room) -> GroupColumn:
    labels = situation.labels
    verdicts = [brief_verdicts.verdict(reading, column, room.items) for reading in situation.readings]
    counts = [{row.group: row for row in rows if row.column == column and row.n} for rows in periods]
    groups = list(dict.fromkeys(group for period in counts for group in period))
    found = [finding.row.group for reading in situation.readings for finding in reading.findings_on(column)]

    def importance(group: str) -> tuple[bool, int]:
        own = [period[group] for period in counts if group in period]
        return group in found or own[0].reference, sum(row.n for row in own)

    kept = sorted(groups, key=importance, reverse=True)[: room.groups]
    lines = (
        GroupLine(
            name=labels.group(column, group),
            made_of=_made_of(column, group, labels, room.members),
            counts=tuple(period.get(group) for period in counts),
        )
        for group in groups
        if group in kept
    )
    return GroupColumn(
        title=labels.column(column),
        verdict=verdicts[0] if verdicts else _by_rule(column, situation),
        earlier=verdicts[1] if len(verdicts) > 1 else None,
        groups=tuple(lines),
        unlisted=len(groups) - len(kept),
    )


def _by_rule(column: str, situation: Situation) -> Verdict:
    """Where nobody's decisions were audited, what the rule itself does with a group."""
    policy = situation.labels.policy
    say = situation.labels.words.say
    allocation = situation.results.allocation
    funds = allocation.funds.funds if allocation and allocation.funds else ()
    if column == policy.budget.pool:
        text = say("Each of these groups has its own share of the awards.")
    elif restricted := sum(column in fund.terms.restricted for fund in funds):
        text = situation.labels.words.count(
            "The rule gives no points for this, but one fund is reserved for some of these groups by its donor.",
            "The rule gives no points for this, but {n:count} funds are reserved for some of these groups by their "
            "donors.",
            restricted,
        )
    else:
        text = say(
            "The rule gives no points for this. Groups can still win at different rates, as their applications differ."
        )
    criteria = scored_in(situation.results, situation.labels)
    for scored in criteria:
        for gap in (one for one in scored.gaps_shown if one.column == column):
            found = scored.titled(group_score_words.shown_heading(gap, scored))
            caution = say("Chance is an unlikely explanation, but the files themselves may differ.")
            return Verdict(say("A gap in readers’ scores"), "watch", f"{found}. {caution} {text}")
    if any(gap.column == column and gap.estimate is not None for one in criteria for gap in one.scoring.gaps):
        text += " " + say(
            "No clear difference was found in the readers’ scores, which does not prove that there is none."
        )
    return Verdict(say("Decided by rule"), "", text)


def _made_of(column: str, group: str, labels: Labels, most: int) -> str:
    members = [value for value in labels.policy.groups[column].members.get(group, ()) if value]
    if members in ([], [labels.group(column, group)]):
        return ""
    return labels.words.join(first_few(members, most, labels.words))


def _awards(allocation: Allocation, situation: Situation) -> Iterator[str]:
    labels = situation.labels
    words = labels.words
    criteria = weight_words.counted_by(allocation, labels)
    yield round_words.headline(allocation, labels) + "."
    yield from round_words.money(allocation, labels)
    if allocation.decided_by == "committee":
        text = message(
            "The committee chose. A rule that adds points for {criteria:list} would have chosen the same people."
        )
        if allocation.preferred or allocation.passed_over:
            text = message(
                "The committee chose. A rule that adds points for {criteria:list} would have left out {out:count} of "
                "the winners, and taken {taken:count} of the others."
            )
        yield words.say(text, criteria=criteria, out=allocation.preferred, taken=allocation.passed_over)
        if score_sets_amounts(labels.policy):
            yield words.say("Those points were used to set each winner’s amount.")
    elif allocation.funds:
        yield words.say(
            "A rule chose, among those who meet each fund’s conditions, by points for {criteria:list}.",
            criteria=criteria,
        )
    elif labels.policy.stages:
        yield words.say(
            "People chose the finalists, and a rule chose among them by points for {criteria:list}.", criteria=criteria
        )
    elif pool := labels.policy.budget.pool:
        yield words.say(
            "Each “{pool}” has its own share of the awards, and a rule chose within it by points for {criteria:list}.",
            pool=labels.column(pool),
            criteria=criteria,
        )
    else:
        yield words.say("A rule chose among the eligible, by points for {criteria:list} alone.", criteria=criteria)
    if allocation.lottery:
        yield words.say("A recorded lottery settled ties among {lottery:count} applicants.", lottery=allocation.lottery)
    if situation.current:
        yield from since_the_seal(situation.current, labels)
