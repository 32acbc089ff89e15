"""What a board is asked to decide, and what should give it pause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from textwrap import shorten

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import (
    access_words,
    check_words,
    file_notes,
    group_score_words,
    reader_words,
    unspent_words,
    weight_words,
)
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.report.sentences.scored import scored_in
from scholarship_audit.report.sentences.summary import access_in
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.checks import Check
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import Document
from scholarship_audit.wording.words import message

_LONGEST_REASON = 300


@dataclass(frozen=True)
class Question:
    """Something to decide, with what bears on it."""

    question: str
    because: str = ""


@dataclass(frozen=True)
class Situation:
    """A round's or an audit's `results`, how the round stands today, and its `readings`, the main one first."""

    results: Document
    current: CurrentRound | None
    readings: Sequence[Reading]
    labels: Labels

    @property
    def is_sealed(self) -> bool:
        return bool(self.current and self.current.seal)

    @property
    def checks(self) -> Sequence[Check]:
        return self.current.checks if self.current else self.results.monitoring

    @property
    def acts(self) -> list[Check]:
        """One for each kind of check that calls for action. Two of them measure the same difference in rates."""
        found: dict[str, Check] = {}
        for check in sorted(self.checks, key=lambda check: check.p_value or 0):
            if check.status == "act":
                found.setdefault("rate_gap" if check.check == "impact_ratio" else check.check, check)
        return list(found.values())


def questions(situation: Situation, most: int) -> Iterator[Question]:
    """At `most` so many of them are about criteria that stand in for a group."""
    allocation = situation.results.allocation
    say = situation.labels.words.say
    if allocation and not situation.is_sealed:
        yield _approval(situation, allocation)
    for reading in situation.readings[:1]:
        for proxy in weight_words.stand_ins(reading, allocation)[:most]:
            column = situation.labels.column(proxy.column or "")
            because = " ".join(weight_words.stand_in(reading, proxy, allocation))
            if situation.is_sealed:
                yield Question(say("Should “{column}” count in the next round?", column=column), because)
            else:
                yield Question(say("Should “{column}” count as merit?", column=column), because)
        yield from _of_findings(reading, is_of_round=bool(situation.results.provisional))
    if reader_words.left_severe(scored_in(situation.results, situation.labels)):
        yield Question(
            say("Should scores be evened out between readers from now on?"),
            say("Some readers are harsher than others, so it matters who happens to read a file."),
        )
    for check in situation.checks:
        if check.check == "unspent" and check.now:
            yield Question(say("What should become of the unspent money?"), " ".join(_unspent(check, situation)))


def pauses(situation: Situation) -> Iterator[str]:
    """The gravest first."""
    words = situation.labels.words
    results = situation.results
    yield from (_warning(check, situation) for check in situation.acts)
    if situation.current and situation.current.seal and situation.current.seal.reason:
        reason = situation.current.seal.reason
        yield words.say(
            "The awards were made final despite a warning. The reason given: “{reason}”", reason=_short(reason)
        )
    for reading in situation.readings:
        yield from _of_records(reading)
    if results.guard and results.guard.unchecked and results.guard.fingerprint:
        yield words.say("Some past decisions may be the rule’s own. If so, the committee’s gaps are understated.")
    if results.doubles and results.doubles.count and not situation.is_sealed:
        yield words.say("Some applications look as if one person sent them twice. They should be checked first.")
    if (access := access_in(results)) and (less := " ".join(access_words.less_open(access, situation.labels))):
        yield less
    yield from _of_readers(situation)
    if situation.current and (overdue := situation.current.appeals.overdue):
        yield words.count("One appeal is overdue.", "{n:count} appeals are overdue.", overdue)
    if any(check.excuse == "no_review" or check.unmeasured == "many_funds" for check in situation.checks):
        yield words.say("Nobody has yet checked these awards by reading a sample of the files independently.")


def _approval(situation: Situation, allocation: Allocation) -> Question:
    labels = situation.labels
    say = labels.words.say
    because = []
    question = say("Should these awards be made final?")
    if allocation.rule.origin == "learned" and allocation.decided_by == "rule":
        question = say("Should the proposed rule be adopted, and these awards be made final?")
        because.append(
            say(
                "The rule weighs the measures of merit as past decisions did, and leaves out everything else. "
                "If those weights had a fault, it stays."
            )
        )
    if situation.acts:
        because.append(say("A warning below must first be dealt with, or a reason be recorded for going ahead."))
    return Question(question, " ".join(because))


def _unspent(check: Check, situation: Situation) -> Iterator[str]:
    """The reasons are those of the sealed round, so they are given only while its sum is still today's."""
    labels = situation.labels
    yield check_words.finding(check, labels)
    if check.as_sealed is None and situation.results.allocation:
        yield from islice(unspent_words.overview(situation.results.allocation, labels), 1)
    else:
        yield labels.words.say("The full report says why.")


def _of_findings(reading: Reading, *, is_of_round: bool) -> Iterator[Question]:
    words = reading.labels.words
    say = words.say
    is_open = any(reading.case_of(column) == "inconclusive" for column in reading.labels.policy.groups)
    if reading.accuses and reading.case == "money":
        yield Question(say("Should the committee be asked how it sets the amounts?"))
    elif reading.accuses and reading.case == "judged":
        yield Question(say("Should some files be scored again, by readers who cannot tell the applicant’s group?"))
    elif reading.accuses or reading.unstated_findings:
        yield Question(say("Should the committee be asked to explain what was found above?"))
    elif reading.case in ("unrecorded", "no_sheet"):
        yield Question(say("Should the missing values be gathered, and the audit be done again?"))
    elif is_open and not is_of_round and not reading.audit.access:
        because = say("More records would give a more precise answer.")
        yield Question(say("Should the audit be done again with more years together?"), because)
    if reading.case == "gap" and reading.to_reread:
        because = words.count(
            "Recorded merit alone would have chosen one applicant who was refused. The committee may have had good "
            "reasons that were not recorded.",
            "Recorded merit alone would have chosen {n:count} applicants, of all groups, who were refused. The "
            "committee may have had good reasons that were not recorded.",
            reading.to_reread,
        )
        because += " " + say("This count does not measure the gap.")
        if is_of_round:
            yield Question(say("Should the strongest refused files be read again?"), because)
        else:
            yield Question(say("Should the strongest files that were refused in the past be read again?"), because)
    if not reading.is_sum and not reading.audit.standard:
        yield Question(say("Should the committee be asked to write its rule down?"))


def _warning(check: Check, situation: Situation) -> str:
    labels = situation.labels
    say = labels.words.say
    subject = labels.column(check.subject or "")
    match check.check:
        case "merit_gap" | "money_gap" if any(reading.accuses for reading in situation.readings):
            text = say("The gap found above is large enough to call for action.")
        case "rate_gap" | "impact_ratio":
            text = (
                say("In this round, the groups win at clearly different rates.")
                + " "
                + check_words.finding(check, labels)
            )
        case "input_drift" | "unseen_categories":
            text = say(
                "This round’s applicants differ markedly from earlier ones in “{subject}”. Their claims should be "
                "verified.",
                subject=subject,
            )
        case "weight_drift":
            text = say("The committee’s recent decisions weigh “{subject}” differently from the rule.", subject=subject)
        case "reader_severity" if not labels.policy.funds:
            text = say(
                "Evening out harsh and generous readers would give {now:count} of the {n:count} awards to others.",
                now=check.now,
                n=check.n,
            )
        case "fund_breaches":
            text = " ".join(check_words.finding(one, labels) for one in _breaches(situation))
        case "budget" if _has_overdrawn_fund(situation.results):
            text = say("Some funds give more than they have, and money left in the others cannot make up for it.")
        case "budget":
            text = say("The awards are outside the budget.")
        case _:
            text = check_words.finding(check, labels)
    return " ".join([say("Warning."), text])


def _breaches(situation: Situation) -> list[Check]:
    return [check for check in situation.checks if check.check == "fund_breaches" and check.status == "act"]


def _has_overdrawn_fund(results: Document) -> bool:
    funds = results.allocation and results.allocation.funds
    return bool(funds and any(fund.spent > fund.terms.most for fund in funds.funds))


def _of_records(reading: Reading) -> Iterator[str]:
    """What weakens the audit itself."""
    labels = reading.labels
    words = labels.words
    audit = reading.audit
    if audit.assumes_rule:
        yield words.say("This audit was made by an older method that can mislead. It should be done again.")
    if audit.awarded_though_ineligible:
        yield words.count(
            "One award went to an applicant who was not eligible.",
            "{n:count} awards went to applicants who were not eligible.",
            audit.awarded_though_ineligible,
        )
    for note in audit.notes:
        column = labels.column(note.column)
        if note.code == "constant" and note.column in labels.policy.merit and audit.estimator:
            yield words.say(
                "“{column}” is the same for everyone. If its true values are missing, the verdicts cannot be relied "
                "on.",
                column=column,
            )
        elif note.code == "reveals_decision":
            yield words.say(
                "“{column}” alone gives the decision away: check that it was not filled in after the decision.",
                column=column,
            )
    if (lead := reading.lead) and lead.estimate is not None and not reading.is_comparable(reading.decided(lead)):
        yield words.say(
            "Fewer than half of the “{group}” group could be compared with similar applicants.",
            group=reading.who(lead.column, lead.group),
        )
    yield from file_notes.placeholder_notes(audit.placeholders, labels)
    if strays := sum(one.n for one in audit.strays):
        yield words.count(
            "One value looked mistyped, and was left out.",
            "{n:count} values looked mistyped, and were left out.",
            strays,
        )


def _of_readers(situation: Situation) -> Iterator[str]:
    say = situation.labels.words.say
    criteria = scored_in(situation.results, situation.labels)
    if not criteria:
        return
    first = reader_words.lead(criteria)
    if (luck := first.scoring.luck) and luck.awards and luck.hang >= 1:
        text = message(
            "With other readers, an estimated {n:count} of the {winners:count} winners would have been replaced."
        )
        if situation.labels.policy.decided_by == "committee":
            text = message(
                "Readers’ scores are imprecise: had a rule chosen, an estimated {n:count} of its {winners:count} "
                "winners would change with other readers."
            )
        yield say(text, n=luck.hang, winners=luck.awards)
    if by_group := " ".join(group_score_words.in_brief(criteria)):
        yield by_group


def _short(text: str) -> str:
    return shorten(text, _LONGEST_REASON, placeholder="…")
