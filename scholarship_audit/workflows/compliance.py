"""The duty checklist, and the attestations of what happens outside this program."""

from dataclasses import dataclass
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.events import Attested, Entry
from scholarship_audit.errors import InputError, in_language, refusal
from scholarship_audit.law.duties import (
    ATTESTABLE,
    DUTIES,
    Attestation,
    Duty,
    Held,
    RoundFacts,
    checklist,
    is_automated,
)
from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.names import nearest
from scholarship_audit.problems import Code, Problem
from scholarship_audit.record import store
from scholarship_audit.record.access import current_of
from scholarship_audit.record.events import actor, append, programme_state
from scholarship_audit.record.mentions import applicant_named
from scholarship_audit.record.rounds import all_rounds, get_round
from scholarship_audit.workflows.browse import language_of

LONGEST_NOTE = 500


@dataclass(frozen=True)
class Compliance:
    """`round` is None before the first. `held` lists every round's personal data: how much, and until when."""

    labels: Labels
    today: str
    round: RoundFacts | None
    duties: tuple[Duty, ...]
    held: tuple[Held, ...]


def compliance(
    home: Path, round_name: str | None = None, *, policy: PolicySource | None = None, language: str | None = None
) -> Compliance:
    """The checklist of a round, under the policy that decided it; or, given a `policy`, of the round to come."""
    if policy is not None and round_name is not None:
        raise refusal("policy_and_round")
    rules = None if policy is None else load_policy(policy)
    facts = None
    attested = {}
    held = []
    if store.exists(home):
        with store.reading(home) as record:
            attested = _attested(record)
            rounds = all_rounds(record)
            chosen = get_round(record, round_name) if rules is None and rounds else None
            for round_ in rounds:
                current = current_of(record, round_)
                applicants = round_.allocation.applicants
                held.append(Held(round_.name, applicants, current.purge_due, current.purged, current.kept_too_long))
                if chosen and round_.name == chosen.name:
                    rules = round_.policy
                    facts = RoundFacts(round_.name, is_automated(rules, round_.allocation), current)
    if rules is None:
        raise refusal("policy_needed", file=str(home))
    duties = checklist(rules, facts, attested, [one.purge_due for one in held if one.kept_too_long])
    labels = labels_of(rules, language)
    return Compliance(labels, clock.today().isoformat(), facts, duties, tuple(held))


def attest(home: Path, duty: str, *, by: str, note: str = "", withdraw: bool = False) -> Entry[Attested]:
    """Vouch for a duty of the whole programme, or take that back. The note stays in the record for good."""
    duty = duty.strip().lower().replace("_", "-")
    note = " ".join(note.split())
    with in_language(language_of(home)):
        if duty not in ATTESTABLE:
            code: Code = "not_attestable" if duty in DUTIES else "unknown_duty"
            close = None if duty in DUTIES else nearest(duty, ATTESTABLE)
            raise InputError([Problem(code, value=duty, details={"choices": ATTESTABLE}, suggestion=close)])
        if not (note or withdraw) or len(note) > LONGEST_NOTE:
            raise refusal("attest_note", longest=LONGEST_NOTE)
        name = actor(by)
        with store.writing(home, create=not withdraw) as record:
            if withdraw and duty not in _attested(record):
                raise refusal("not_attested", value=duty)
            for round_ in all_rounds(record):
                if named := applicant_named(record, round_, note):
                    raise round_.refusal("names_applicant", named)
            return append(record, Attested(duty=duty, note=note, withdrawn=withdraw), by=name)


def _attested(record: store.Record) -> dict[str, Attestation]:
    standing = programme_state(record).attested
    return {duty: Attestation(entry.by, entry.stamp, entry.event.note) for duty, entry in standing.items()}
