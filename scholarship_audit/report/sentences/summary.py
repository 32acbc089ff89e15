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
)
from scholarship_audit.report.sentences.file_notes import double_notes
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.results.access import Access
from scholarship_audit.results.checks import Check
from scholarship_audit.results.document import Document


@dataclass(frozen=True)
class Summary:
    """`subject` says which decisions the `headline` is about. `parts` are (title, paragraph)."""

    subject: str
    headline: str
    parts: tuple[tuple[str, str], ...]
    steps: tuple[str, ...]


def main_reading(results: Document, labels: Labels) -> Reading | None:
    """A committee that decides wants this round audited first; otherwise the audit is of its history."""
    audit = results.provisional or results.audit
    return Reading(audit, labels) if audit else None


def access_in(results: Document) -> Access | None:
    """Which of many funds are open to whom: in a round, or in the decisions that were audited."""
    return results.access or (results.audit.access if results.audit else None)


def summarise(
    results: Document, labels: Labels, sealed: bool = False, checks: Sequence[Check] | None = None
) -> Summary:
    """`checks` replace the results' own where a review or appeals have since been counted."""
    acts = [check for check in checks or results.monitoring if check.status == "act"]
    say = labels.words.say
    reading = main_reading(results, labels)
    allocation = results.allocation
    parts: dict[str, list[str]] = {}
    if reading is None:
        subject = say("This round")
        headline = round_words.headline(allocation, labels) if allocation else ""
        parts[say("Past decisions")] = [
            say("No past decisions by people were audited, so this report says nothing about earlier rounds.")
        ]
    else:
        subject = say("The committee’s decisions in this round") if results.provisional else say("Past decisions")
        subject = say("This round") if reading.by_rule else subject
        headline = findings_words.headline(reading)
        parts[say("What was found")] = [*findings_words.found(reading), *_history_too(results, labels)]
        parts[say("Stage by stage")] = [*findings_words.by_stage(reading)]
        parts[say("Held equal")] = [*findings_words.held_equal(reading)]
        parts[say("How sure")] = [*gap_words.certainty(reading)]
        parts[say("Group by group")] = [*findings_words.by_column(reading)]
        parts[say("What weighed")] = [*findings_words.leanings(reading)]
        parts[say("Who was affected")] = [*findings_words.cost(reading)]
        parts[say("To check")] = [*findings_words.to_check(reading), *_history_to_check(results, labels)]
    parts[say("Open to whom")] = [*access_words.summary(access_in(results), labels)]
    if results.readers:
        parts[say("The readers")] = [*reader_words.summary(results, labels)]
    if allocation:
        origin = round_words.origin(allocation.rule, labels, sealed)
        parts[say("The rule")] = [round_words.formulas_in_brief(allocation, labels), origin]
        parts[say("This round’s awards")] = [
            *([round_words.headline(allocation, labels) + "."] if reading else []),
            *round_words.budget(allocation, labels),
            *([] if results.provisional else round_words.rates(allocation, labels)),
        ]
        if allocation.funds and allocation.decided_by == "committee":
            parts[say("The funds’ terms")] = [*breach_words.overview(allocation.funds.breaches, labels.words)]
        parts[say("Unspent money")] = [*unspent_words.overview(allocation, labels)]
        untold = [check for check in acts if check.check not in ("budget", "fund_breaches")]
        parts[say("Checks")] = [
            *(check_words.describe(check, labels) for check in untold[:1]),
            *check_words.guard_notes(results.guard, labels.words),
        ]
    else:
        parts[say("How sure")] += check_words.guard_notes(results.guard, labels.words)
    paragraphs = tuple((title, " ".join(sentences)) for title, sentences in parts.items() if sentences)
    # A check counts once, however many of its comparisons say act, as it does under monitoring.
    steps = _steps(results, labels, reading, sealed, len({check.check for check in acts}))
    return Summary(subject, headline, paragraphs, tuple(steps))


def _history_too(results: Document, labels: Labels) -> Iterator[str]:
    if results.provisional and results.audit:
        finding = findings_words.headline(Reading(results.audit, labels))
        yield labels.words.say("In past rounds: {finding}.", finding=finding[0].lower() + finding[1:])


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
        yield say("To audit a past round, give the audit command its applicants, with --funds and --awards.")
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


def _steps(results: Document, labels: Labels, reading: Reading | None, sealed: bool, acts: int) -> Iterator[str]:
    words, allocation = labels.words, results.allocation
    if not sealed and (doubles := double_notes(results.doubles, words, most=3)):
        yield " ".join(doubles)
    if acts:
        yield words.count(
            "Deal with the check marked “act” under monitoring.",
            "Deal with the {n:count} checks marked “act” under monitoring.",
            acts,
        )
    if reading:
        yield from _question(reading)
    yield from reader_words.steps(results, labels, sealed)
    differ = allocation and allocation.passed_over + allocation.preferred
    stopped_short = reading and reading.audit.funnel and reading.to_reread
    if results.provisional and (differ or stopped_short) and not sealed:
        yield words.say("Re-read the files listed under “Second reading” in awards.xlsx.")
    elif reading and reading.to_reread and not results.provisional:
        yield words.say("Re-read the refused files in second-reading.xlsx, starting from the top.")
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
            "Check the programme’s name in the policy, and add a [contact]: letters to applicants use both."
        )
    if sealed:
        yield words.say("Make sure that every applicant has had their notice, and answer appeals in time.")
    elif labels.policy.funds:
        yield words.say("Seal the round, and then send the notices.")
    else:
        yield words.say("Have a sample of files reviewed blind, seal the round, and then send the notices.")
