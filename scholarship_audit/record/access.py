"""Opening the record at a round or at an applicant, with any refusal in the programme's language."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.errors import InputError
from scholarship_audit.record import store
from scholarship_audit.record.applicants import StoredRoll, search
from scholarship_audit.record.rounds import Round, all_rounds, get_round, last_sealed
from scholarship_audit.record.store import Record
from scholarship_audit.results.current import CurrentRound

_SUGGESTED = 5


def standings_in(record: Record, round_: Round) -> Standings:
    """A round's applicants as they stood when it was read."""
    return Standings(round_.state, StoredRoll(record, round_))


def reread(record: Record, round_: Round) -> Round:
    """A round with whatever this transaction has recorded since it was read."""
    return get_round(record, round_.name)


def current_of(record: Record, round_: Round) -> CurrentRound:
    """A round's totals and checks as they stand today."""
    from scholarship_audit.monitoring.current import current_round

    return current_round(standings_in(record, round_), round_.document)


@contextmanager
def at_round(
    home: Path, round_name: str | None, *, write: bool = False, sealed: bool = False
) -> Iterator[tuple[Record, Round]]:
    """Open the record at a round: by default the newest draft, unless there is none or it has to be `sealed`."""
    language = None
    try:
        with (store.writing if write else store.reading)(home) as record:
            round_ = get_round(record, round_name)
            if sealed and round_name is None:
                round_ = last_sealed(record) or round_
            language = round_.policy.language
            if sealed:
                round_.require_seal()
            yield record, round_
    except InputError as error:
        error.language = error.language or language
        raise


@contextmanager
def at_applicant(
    home: Path, applicant: str, round_name: str | None, *, write: bool = False
) -> Iterator[tuple[Record, Round, Applicant]]:
    """Open the record at an applicant. Ids restart, so one that several rounds hold needs the round's name."""
    with at_round(home, round_name, write=write) as (record, named):
        rounds = [named] if round_name is not None else all_rounds(record)
        if all(one.purged for one in rounds):
            named.require_people()
        found = [(one, person) for one in rounds if (person := StoredRoll(record, one).find(applicant))]
        if len(found) > 1:
            raise named.refusal("several_rounds", applicant, choices=[one.name for one, _ in found])
        if found:
            round_, person = found[0]
            yield record, named if round_.number == named.number else round_, person
            return
        like = [person for one in reversed(rounds) for person in search(record, one, applicant, _SUGGESTED)]
        if like:
            choices = dict.fromkeys(one.who for one in like[:_SUGGESTED])
            raise named.refusal("applicant_like", applicant, choices=list(choices))
        raise named.refusal("unknown_applicant", applicant)


@contextmanager
def at_either(
    home: Path, applicant: str | None, round_name: str | None, *, write: bool = False
) -> Iterator[tuple[Record, Round, Applicant | None]]:
    """At an applicant, if one is named. Else at a round, which is by default the last that was sealed."""
    if applicant is not None:
        with at_applicant(home, applicant, round_name, write=write) as found:
            yield found
        return
    with at_round(home, round_name, write=write) as (record, round_):
        yield record, round_ if round_name else last_sealed(record) or round_, None
