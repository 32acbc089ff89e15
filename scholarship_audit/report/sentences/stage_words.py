"""The stages in plain sentences: where a gap opens, or that none is shown."""

from collections.abc import Iterable, Iterator, Mapping

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.lists import quoted_columns
from scholarship_audit.report.sentences.reading import Reading, measured, rows_of, stated
from scholarship_audit.results.audit import Funnel, FunnelStep, StageGap
from scholarship_audit.results.checks import Check
from scholarship_audit.wording.words import message

_HELD = {
    "none": message("with nothing held equal"),
    "records": message("leaving the committee’s own scores aside"),
    "merit": message("at equal merit"),
    "all": message("all else equal"),
}
# By whether it is the final decision, and whether the group is behind.
_FINDINGS = {
    (False, True): message(
        "At the “{stage}” stage, {held}, {size} fewer applicants in every 100 went on in the “{group}” group than in "
        "“{reference}”"
    ),
    (False, False): message(
        "At the “{stage}” stage, {held}, {size} more applicants in every 100 went on in the “{group}” group than in "
        "“{reference}”"
    ),
    (True, True): message(
        "In the final decision, {held}, {size} fewer finalists in every 100 won an award in the “{group}” group than "
        "in “{reference}”"
    ),
    (True, False): message(
        "In the final decision, {held}, {size} more finalists in every 100 won an award in the “{group}” group than "
        "in “{reference}”"
    ),
}


def name(stage: str | None, labels: Labels) -> str:
    """What a table or a chart calls a stage."""
    return labels.words.say("Final decision") if stage is None else labels.stage(stage)


def _at(stages: Iterable[str | None], labels: Labels) -> list[str]:
    say = labels.words.say
    return [
        say("in the final decision") if stage is None else say("at the “{stage}” stage", stage=labels.stage(stage))
        for stage in stages
    ]


def finding(reading: Reading, gap: StageGap, size: str) -> str:
    """A sentence without its full stop."""
    say = reading.labels.words.say
    return say(
        _FINDINGS[gap.stage is None, measured(gap).estimate < 0],
        stage=name(gap.stage, reading.labels),
        held=say(_HELD[gap.controls]),
        size=size,
        group=reading.who(gap.column, gap.group),
        reference=reading.who(gap.column, gap.reference),
    )


def heading(reading: Reading, funnel: Funnel) -> str:
    """Where a gap opens, without a full stop."""
    say = reading.labels.words.say
    shown = {found.stage for found in reading.stage_findings}
    if places := _at((step.stage for step in funnel.steps if step.stage in shown), reading.labels):
        return say("A gap opens {places:list}", places=places)
    deciding = reading.stage_verdicts
    if all(gap.estimate is None for gap in deciding):
        return say("No stage could be audited among comparable applicants")
    if reading.accuses or reading.unstated_findings:
        return say("No single stage is shown to be where the gap opens")
    if all(gap.verdict == "none" for gap in deciding):
        return say("No material gap was found at any stage")
    return say("No gap among comparable applicants is shown at any stage")


def still_open(reading: Reading, funnel: Funnel) -> Iterator[str]:
    """The stages at which no gap is shown, but one is not ruled out."""
    shown = {found.stage for found in reading.stage_findings}
    deciding = reading.stage_verdicts
    if any(gap.estimate is not None for gap in deciding):
        unsettled = {gap.stage for gap in deciding if gap.verdict != "none"} - shown
        if places := _at((step.stage for step in funnel.steps if step.stage in unsettled), reading.labels):
            yield reading.labels.words.say(
                "These records cannot tell whether there is a gap {places:or}.", places=places
            )


def uncompared(reading: Reading, funnel: Funnel) -> Iterator[str]:
    """The first clear difference in passing that could not be looked into, for want of comparable applicants."""
    unmeasured = {(gap.stage, gap.column, gap.group) for gap in reading.stage_verdicts if gap.estimate is None}
    for gap in stated(reading.audit.stages):
        if gap.controls == "none" and gap.verdict == "gap" and (gap.stage, gap.column, gap.group) in unmeasured:
            yield passing(reading, funnel, gap)
            yield reading.labels.words.say("The file does not have enough on their merit to tell why.")
            return


def opposed(reading: Reading) -> Iterator[str]:
    """A warning where one group is behind at one stage and ahead at another."""
    for gap in stated(reading.stage_findings):
        if any(measured(other).estimate * measured(gap).estimate < 0 for other in rows_of(reading.stage_findings, gap)):
            yield reading.labels.words.say(
                "For the “{group}” group the gaps run in opposite directions, so the overall figures can hide them. "
                "The later one may follow from the earlier: those who clear a higher bar tend to be stronger in ways "
                "that the file does not record.",
                group=reading.who(gap.column, gap.group),
            )
            return


def left_aside(reading: Reading, funnel: Funnel) -> Iterator[str]:
    """What the audit of the stages does not cover."""
    words = reading.labels.words
    if funnel.by_rule:
        yield words.say("The rule chose among the finalists, but people decided who became one.")
    if funnel.not_known:
        yield words.count(
            "The file does not say how far one applicant came, who counts only in the overall figures.",
            "The file does not say how far {n:count} applicants came; they count only in the overall figures.",
            funnel.not_known,
        )


def step_of(funnel: Funnel, gap: StageGap) -> FunnelStep:
    return next(step for step in funnel.steps if step.stage == gap.stage)


def passing(reading: Reading, funnel: Funnel, gap: StageGap) -> str:
    """The counts behind a gap at a stage."""
    counts = {row.group: row for row in funnel.groups if (row.stage, row.column) == (gap.stage, gap.column)}
    if gap.stage is None:
        text = message(
            "Of the finalists, {own.passed:count} of {own.reached:count} won in the “{group}” group, and "
            "{other.passed:count} of {other.reached:count} in “{reference}”."
        )
    else:
        text = message(
            "At the “{stage}” stage, {own.passed:count} of {own.reached:count} went on in the “{group}” group, and "
            "{other.passed:count} of {other.reached:count} in “{reference}”."
        )
    return reading.labels.words.say(
        text,
        stage=name(gap.stage, reading.labels),
        own=counts[gap.group],
        other=counts[gap.reference],
        group=reading.who(gap.column, gap.group),
        reference=reading.who(gap.column, gap.reference),
    )


def not_yet_known(reading: Reading, columns: Iterable[str]) -> Iterator[str]:
    """Why these columns were not held equal."""
    if quoted := quoted_columns(columns, reading.labels):
        yield reading.labels.words.count(
            "{columns:list} is only filled in for those who went on, so it was not held equal.",
            "{columns:list} are only filled in for those who went on, so they were not held equal.",
            len(quoted),
            columns=quoted,
        )


def cautions(reading: Reading, funnel: Funnel, gap: StageGap) -> Iterator[str]:
    """What a gap at a stage does not establish."""
    say = reading.labels.words.say
    if gap.controls == "none":
        yield say("Nothing was held equal, so the gap may come from differences between the applications.")
    elif gap.controls == "records":
        yield say("The file cannot tell whether those scores were biased, or saw real differences between the files.")
    elif later := quoted_columns(step_of(funnel, gap).later, reading.labels):
        yield say("If the committee already knew {columns:list} at that stage, it may explain the gap.", columns=later)
    else:
        yield say("That much is unexplained by the recorded columns, which does not establish its cause.")


def questions(reading: Reading, gap: StageGap) -> Iterator[str]:
    """What a gap at a stage gives reason to ask."""
    say = reading.labels.words.say
    if gap.controls == "records":
        yield say("Have a sample of files scored again, by readers who cannot tell the applicant’s group.")
        return
    (place,) = _at([gap.stage], reading.labels)
    yield say("Ask the committee what else it weighed {place}, and whether that ought to count.", place=place)
    # The list for a second reading needs every criterion, so it has nobody who stopped this early.
    if reading.audit.funnel and step_of(reading.audit.funnel, gap).later:
        behind = gap.group if measured(gap).estimate < 0 else gap.reference
        group = reading.who(gap.column, behind)
        yield say("Re-read the strongest files of the “{group}” group that stopped {place}.", group=group, place=place)


def only_assessed(reading: Reading) -> Iterator[str]:
    """Whom the fitted rule and the merit standard are about, where that is not everybody."""
    funnel = reading.audit.funnel
    if funnel and funnel.assessed_after:
        yield reading.labels.words.say(
            "This covers only the {n:count} applicants who passed the “{stage}” stage, as the others have no "
            "{columns:or}.",
            n=funnel.assessed,
            stage=reading.labels.stage(funnel.assessed_after),
            columns=quoted_columns(funnel.later, reading.labels),
        )


def check_finding(check: Check, labels: Labels, fields: Mapping[str, object]) -> str:
    """A monitoring check of the gap at equal merit at one stage, with the `fields` of any check's sentence."""
    (place,) = _at([check.subject], labels)
    if check.value is None:
        return labels.words.say("{who}: the decisions {place} do not allow an estimate.", place=place, **fields)
    return labels.words.say(
        "{who}: {place}, at equal merit, the success rate differs from that of {reference} by {value:+points} points.",
        place=place,
        **fields,
    )
