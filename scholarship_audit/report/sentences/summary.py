"""The one-page summary, as sentences that the report, the terminal, the workbook and the desk all show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import (
    access_words,
    breach_words,
    check_words,
    findings_words,
    gap_words,
    reader_words,
    round_words,
    stage_words,
    unspent_words,
    weight_words,
)
from scholarship_audit.report.sentences.file_notes import double_notes
from scholarship_audit.report.sentences.lists import in_quotes
from scholarship_audit.report.sentences.monitoring import MonitoringChapter, Topic
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.results.access import Access
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import Document

# Sentences by title.
Parts = dict[str, list[str]]


@dataclass(frozen=True)
class Summary:
    """`subject` says which decisions the `headline` is about. `parts` are (title, paragraph).

    Where a round has findings too, its awards and checks are a summary of their own, which comes `before` this one.
    """

    subject: str
    headline: str
    parts: tuple[tuple[str, str], ...]
    steps: tuple[str, ...]
    before: "Summary | None" = None

    @property
    def blocks(self) -> list["Summary"]:
        """In the order in which they are read."""
        return [self.before, self] if self.before else [self]


def main_reading(results: Document, labels: Labels) -> Reading | None:
    """A committee that decides wants this round audited first; otherwise the audit is of its history."""
    audit = results.provisional or results.audit
    return Reading(audit, labels) if audit else None


def access_in(results: Document) -> Access | None:
    """Which of many funds are open to whom: in a round, or in the decisions that were audited."""
    return results.access or (results.audit.access if results.audit else None)


def summarise(results: Document, labels: Labels, current: CurrentRound | None = None) -> Summary:
    """With what has happened since the results were made, if the round is `current`."""
    say = labels.words.say
    reading = main_reading(results, labels)
    monitoring = MonitoringChapter.of(current or results, labels)
    steps = tuple(_steps(results, labels, reading, current, monitoring.pending))
    of_round = _of_round(results, monitoring)
    found = _of_findings(results, reading) if reading else {}
    # Access and the readers are this round's wherever there is one, so they must not stand under past decisions.
    (of_round if results.allocation else found).update(_of_intake(results, labels))
    if not results.allocation:
        found.setdefault(say("How sure"), []).extend(check_words.guard_notes(results.guard, labels.words))
    headline = round_words.headline(results.allocation, labels) if results.allocation else ""
    if reading is None:
        of_round[say("Past decisions")] = [
            say("No past decisions by people were audited, so this report says nothing about earlier rounds.")
        ]
        return Summary(say("This round"), headline, _paragraphs(of_round), steps)
    return Summary(
        subject=findings_subject(results, labels),
        headline=findings_words.headline(reading),
        parts=_paragraphs(found),
        steps=steps,
        before=Summary(say("This round"), headline, _paragraphs(of_round), ()) if results.allocation else None,
    )


def findings_subject(results: Document, labels: Labels) -> str:
    """Which decisions the main reading is about."""
    if results.provisional:
        return labels.words.say("The committee’s decisions in this round")
    return labels.words.say("Past decisions")


def _paragraphs(parts: Parts) -> tuple[tuple[str, str], ...]:
    return tuple((title, " ".join(sentences)) for title, sentences in parts.items() if sentences)


def _of_round(results: Document, monitoring: MonitoringChapter) -> Parts:
    labels, allocation = monitoring.labels, results.allocation
    if allocation is None:
        return {}
    say = labels.words.say
    rates = [] if results.provisional else round_words.rates(allocation, labels)
    parts = {say("Budget and results"): [*round_words.budget(allocation, labels), *rates]}
    if changes := monitoring.budget_changes:
        parts[say("Since the seal")] = [*changes, say("The other figures are as sealed.")]
    if allocation.funds and allocation.decided_by == "committee":
        parts[say("The funds’ terms")] = [*breach_words.overview(allocation.funds.breaches, labels.words)]
    parts[say("Unspent money")] = [*unspent_words.overview(allocation, labels)]
    parts[say("Checks")] = [*_of_checks(monitoring), *check_words.guard_notes(results.guard, labels.words)]
    if monitoring.seal and monitoring.seal.reason:
        parts[say("Sealed despite “act”")] = [monitoring.seal.reason]
    origin = round_words.origin(allocation.rule, labels, monitoring.seal)
    parts[say("The rule")] = [round_words.formulas_in_brief(allocation, labels), origin]
    if reading := main_reading(results, labels):
        for proxy in weight_words.stand_ins(reading, allocation)[:1]:
            parts[say("The rule")] += weight_words.stand_in(reading, proxy, allocation)
    return parts


def _of_checks(monitoring: MonitoringChapter) -> Iterator[str]:
    """The state of the checks, and the most pressing of those at act that no other part tells."""
    acts = [*monitoring.pending, *monitoring.accepted]
    if not acts and (names := _names(monitoring.having("watch"), monitoring.labels)):
        yield monitoring.labels.words.say("No check calls for action. To watch: {names:list}.", names=names)
    else:
        yield monitoring.headline + "."
    for topic in [topic for topic in acts if topic.check not in ("budget", "fund_breaches")][:1]:
        yield from topic.lead(monitoring.labels)


def _names(topics: Sequence[Topic], labels: Labels) -> list[str]:
    return in_quotes((topic.name for topic in topics), labels.words)


def _of_findings(results: Document, reading: Reading) -> Parts:
    labels = reading.labels
    say = labels.words.say
    return {
        say("What was found"): [*findings_words.found(reading)],
        say("Stage by stage"): [*findings_words.by_stage(reading)],
        say("Held equal"): [*findings_words.held_equal(reading)],
        say("How sure"): [*gap_words.certainty(reading)],
        say("Group by group"): [*findings_words.by_column(reading)],
        say("What weighed"): [*weight_words.leanings(reading, findings_words.MOST_NAMED)],
        say("Who was affected"): [*findings_words.cost(reading)],
        say("To check"): [*findings_words.to_check(reading), *_history_to_check(results, labels)],
        say("Past decisions"): [*_history_too(results, labels)],
    }


def _of_intake(results: Document, labels: Labels) -> Parts:
    say = labels.words.say
    return {
        say("Open to whom"): [*access_words.summary(access_in(results), labels)],
        say("The readers"): [*reader_words.summary(results, labels)] if results.readers else [],
    }


def _history_too(results: Document, labels: Labels) -> Iterator[str]:
    if results.provisional and results.audit:
        yield findings_words.headline(Reading(results.audit, labels)) + "."


def _history_to_check(results: Document, labels: Labels) -> Iterator[str]:
    if results.provisional and results.audit:
        sentences = " ".join(findings_words.to_check(Reading(results.audit, labels)))
        if sentences:
            yield labels.words.say("Past rounds: {sentences}", sentences=sentences)


def _question(reading: Reading) -> Iterator[str]:
    """What the headline gives reason to ask."""
    say, lead = reading.labels.words.say, reading.lead
    source = reading.largest_source(lead) if lead and reading.case == "raw_gap" and reading.is_sum else None
    if reading.case == "unrecorded":
        yield say(
            "Add {columns:list} to the past files and audit again. If the committee did not go by that then, audit "
            "those years under a policy without it.",
            columns=gap_words.unrecorded(reading),
        )
    elif reading.case == "no_sheet":
        yield say("Audit a past round by itself, with that year’s applicants, funds sheet and awards.")
    elif reading.stage_findings and reading.case in ("gap", "stage"):
        yield from stage_words.questions(reading, reading.lead_stage or reading.stage_findings[0])
    elif reading.case == "judged":
        yield say("Have a sample of files scored again, by readers who cannot tell the applicant’s group.")
    elif reading.case == "money":
        if reading.audit.access:
            yield say("Ask the committee how it decides who gets which fund, and how much.")
        else:
            yield say("Ask the committee how it sets the amounts.")
    elif reading.accuses or reading.unstated_findings:
        yield say("Ask the committee what else it weighed, and whether that ought to count.")
    elif lead and source and source != lead.column:
        column = reading.labels.column(source)
        yield say("Ask why the groups differ in “{column}”, and why it weighs as it does.", column=column)
    if reading.audit.awarded_though_ineligible:
        yield say("Find out why applicants who were not eligible received awards.")
    if not reading.is_sum and not reading.audit.standard:
        yield say("Have the committee state its rule: the weights, and any minimum or cap. It cannot be learned.")


def _steps(
    results: Document, labels: Labels, reading: Reading | None, current: CurrentRound | None, acts: Sequence[Topic]
) -> Iterator[str]:
    """What is still to be done. Whatever the seal, the notices or a purge have settled is left out."""
    words, allocation = labels.words, results.allocation
    sealed = bool(current and current.seal)
    if current and current.purged:
        return
    if not sealed and (doubles := double_notes(results.doubles, words, most=3)):
        yield " ".join(doubles)
    if names := _names(acts, labels):
        yield words.count(
            "Deal with the check marked “act”: {names:list}.",
            "Deal with the {n:count} checks marked “act”: {names:list}.",
            len(names),
            names=names,
        )
    if any(topic.check == "input_drift" for topic in acts):
        yield words.say("Verify the files listed under “To verify” in awards.xlsx.")
    if reading:
        yield from _question(reading)
    yield from reader_words.steps(results, labels, sealed)
    differ = allocation and allocation.passed_over + allocation.preferred
    stopped_short = reading and reading.audit.funnel and reading.to_reread
    if results.provisional and (differ or stopped_short) and not sealed:
        yield words.say("Re-read the files listed under “Second reading” in awards.xlsx.")
    elif reading and reading.to_reread and not results.provisional:
        yield words.say("Re-read the past refusals in second-reading.xlsx, starting from the top.")
    if not allocation:
        is_open = reading and reading.case in ("inconclusive", "raw_gap") and not reading.audit.access
        if is_open and reading and not (reading.lead and reading.is_pool(reading.lead)):
            yield words.say("Audit again with more rounds together: more decisions can show a smaller gap.")
        return
    if not sealed and allocation.funds and allocation.funds.left:
        yield words.say("Read why each fund has money left: a condition may be mistyped, or a blank can be filled in.")
    if not sealed and allocation.rule.origin == "learned":
        yield words.say("Adopt the proposed weights, or set others in the policy.")
    if not sealed and not labels.policy.contact.can_be_reached:
        yield words.say(
            "Give an e-mail, a telephone number or an address in the policy, so that applicants know where to appeal."
        )
    if current and sealed:
        yield from _after_the_seal(current, labels)
    elif labels.policy.funds or (current.review if current else results.review):
        yield words.say("Seal the round, and then send the notices.")
    else:
        yield words.say("Have a sample of files reviewed blind, seal the round, and then send the notices.")


def _after_the_seal(current: CurrentRound, labels: Labels) -> Iterator[str]:
    if current.notices.waiting:
        yield labels.words.say("Make sure that every applicant has had their notice, and answer appeals in time.")
    else:
        yield labels.words.say("Answer any appeal in time.")
