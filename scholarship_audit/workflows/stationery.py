"""Give a round's letters the office's own letterhead, signature and wording, and see them first."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from scholarship_audit.casework.batches import Contents
from scholarship_audit.casework.consequence import GIVEN, Consent, Consequence
from scholarship_audit.casework.events import StationerySet
from scholarship_audit.casework.explanation import Decision
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.state import Appeal
from scholarship_audit.casework.stationery import OCCASIONS, Occasion, Stationery, fields_in
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.applicants import all_applicants
from scholarship_audit.record.mentions import applicant_named
from scholarship_audit.record.plans import enact
from scholarship_audit.record.rounds import Round, carried_stationery
from scholarship_audit.record.store import Record
from scholarship_audit.report.documents.notices import render_specimens
from scholarship_audit.report.sentences.letter_words import occasion_title
from scholarship_audit.report.sentences.notice_words import notice
from scholarship_audit.setup.stationery import TypedStationery, checked
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.reports import Report

_SPECIMEN_DAYS = datetime.timedelta(14)


@dataclass(frozen=True, kw_only=True)
class RoundStationery:
    """A round's stationery, and the round that it was `carried_from` unchanged, if it was."""

    policy: Policy
    round: str
    stationery: Stationery
    carried_from: str


def stationery_of(*, home: Path, round_name: str | None = None) -> RoundStationery:
    """Here and below, the round is by default the latest, even if it is a draft."""
    with at_round(home, round_name) as (record, round_):
        return _present(record, round_)


def set_stationery(
    typed: TypedStationery,
    *,
    home: Path,
    round_name: str | None = None,
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Have a round's letters use this from now on. To record what was carried over, unchanged, is to confirm it."""
    with at_round(home, round_name, write=not consent.preview) as (record, round_):
        present = _present(record, round_)
        stationery = _fit_for(record, round_, typed, present.stationery)
        if stationery == present.stationery and not present.carried_from:
            raise round_.refusal("same_stationery")
        return enact(
            record, standings_in(record, round_), Plan(((None, StationerySet.to(stationery)),)), by=by, consent=consent
        )


def specimens(
    typed: TypedStationery | None = None, *, home: Path, round_name: str | None = None, language: str | None = None
) -> Report:
    """A letter to nobody for each occasion, with what was `typed` or else what is recorded. Nothing is recorded."""
    with at_round(home, round_name) as (record, round_):
        state = round_.state
        present = _present(record, round_).stationery
        stationery = _fit_for(record, round_, typed, present) if typed else present
        labels = labels_of(round_.policy, language)
        words = labels.words
        today = state.now.date()
        general = Contents(today, accept_by=today + _SPECIMEN_DAYS if stationery.asks_acceptance else None)
        letters = []
        for occasion, decision, contents in _cases(record, round_, general, words):
            worded = notice(decision, round_.name, contents, labels, state.contact(), stationery)
            letters.append((occasion_title(occasion, words), (decision, worded)))
    pdf = render_specimens(letters, labels, round_.name)
    return Report(f"{round_.name}/specimens-{words.language}.pdf", words.language, pdf)


def _present(record: Record, round_: Round) -> RoundStationery:
    """A draft with none of its own shows what it will take over when it is sealed."""
    round_.require_people()
    carried = None if round_.sealed else carried_stationery(record, round_)
    return RoundStationery(
        policy=round_.policy,
        round=round_.name,
        stationery=carried.stationery if carried else round_.state.stationery(),
        carried_from=carried.carried_from if carried else round_.state.stationery_from,
    )


def _fit_for(record: Record, round_: Round, typed: TypedStationery, present: Stationery) -> Stationery:
    stationery = checked(typed, present, round_.policy.language)
    has_amounts = round_.allocation.spent is not None
    for occasion, texts in stationery.wording.items():
        if "amount" in fields_in(" ".join(texts.values())) and not (occasion == "awarded" and has_amounts):
            raise round_.refusal("wording_amount")
    wording = "\n".join(text for texts in stationery.wording.values() for text in texts.values())
    if wording and (named := applicant_named(record, round_, wording)):
        raise round_.refusal("wording_names_applicant", named)
    return stationery


def _cases(
    record: Record, round_: Round, general: Contents, words: Words
) -> Iterator[tuple[Occasion, Decision, Contents]]:
    """The award is that of a real winner, with nothing else of theirs."""
    decisions = map(standings_in(record, round_).decision, all_applicants(record, round_))
    model = next((one for one in decisions if one.status == "awarded"), None)
    name = words.say("[Name]")
    reason = words.say("[Reason]")
    nobody = Decision(
        id="0000",
        name=name if round_.policy.applicants.name else "",
        email="",
        language=words.language,
        status="refused",
        via="round",
        decided_by=round_.policy.decided_by,
        amount=None,
        raised=False,
        amended=None,
        corrected={},
        reason=reason,
    )
    for occasion in OCCASIONS:
        if occasion == "answer":
            day = general.date
            appeal = Appeal(round=round_.name, number=1, opening=0, received=day, due=day, late=False, opened_by=name)
            appeal = replace(appeal, outcome="dismissed", resolved=day, reviewer=name, reason=reason)
            yield occasion, nobody, Contents(day, answers=(appeal,), answer_only=True)
        elif occasion == "ineligible":
            yield occasion, replace(nobody, status=occasion, decided_by="rule"), general
        elif occasion != "awarded":
            yield occasion, replace(nobody, status=occasion), general
        elif model:
            yield occasion, replace(nobody, status=occasion, amount=model.amount, funds=model.funds), general
