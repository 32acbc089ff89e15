"""Which applications are one person's. A shared code proposes a link, and a name or an address must bear it out."""

from dataclasses import dataclass

from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.policy.names import fold, heading_key
from scholarship_audit.record.applicants import holders, of_person
from scholarship_audit.record.mentions import name_words
from scholarship_audit.record.rounds import Round, all_rounds
from scholarship_audit.record.store import Record

# A slip of the keyboard gives a code a second holder in a round. A code with more is a placeholder.
_MOST_HOLDERS = 2


@dataclass(frozen=True)
class Application:
    round: Round
    applicant: Applicant


@dataclass(frozen=True)
class Applications:
    """A person's `own`, starting with the one asked for. The `unconfirmed` have their code, but may be a stranger's."""

    own: tuple[Application, ...]
    unconfirmed: tuple[Application, ...]


def applications_of(record: Record, asked: Application) -> Applications:
    """Sort the applications that carry somebody's code into their own and the rest."""
    own = [asked]
    unconfirmed = []
    for round_ in all_rounds(record) if asked.applicant.person else ():
        for applicant in of_person(record, round_, asked.applicant.person):
            if (round_.name, applicant.id) == (asked.round.name, asked.applicant.id):
                continue
            other = Application(round_, applicant)
            if _same_person(record, asked, other):
                own.append(other)
            else:
                unconfirmed.append(other)
    return Applications(tuple(own), tuple(unconfirmed))


def _same_person(record: Record, one: Application, other: Application) -> bool:
    """Nothing may disagree. A name or an address alone is enough if it, and the code, can only mean one person."""
    ours = _identity(one)
    theirs = _identity(other)
    compared = ours.keys() & theirs.keys()
    if not compared or any(ours[fact] != theirs[fact] for fact in compared):
        return False
    if len(compared) == 2:
        return True
    (fact,) = compared
    if _code_column(one) != _code_column(other):
        return False
    return _tells_apart(record, one, fact) and _tells_apart(record, other, fact)


def _identity(application: Application) -> dict[str, str]:
    """The name and the address, where there is one that is not itself the code."""
    applicant = application.applicant
    found = {}
    if applicant.name and fold(applicant.name) != fold(applicant.person):
        found["name"] = " ".join(sorted(name_words(applicant.name)))
    if "@" in applicant.email and fold(applicant.email) != fold(applicant.person):
        found["email"] = applicant.email.casefold()
    return {fact: text for fact, text in found.items() if text}


def _code_column(application: Application) -> str:
    return heading_key(application.round.policy.applicants.person or "")


def _tells_apart(record: Record, application: Application, fact: str) -> bool:
    applicant = application.applicant
    round_ = application.round
    is_code = any(character.isdigit() or character == "@" for character in applicant.person)
    if not is_code or holders(record, round_, "person", applicant.person) > _MOST_HOLDERS:
        return False
    return holders(record, round_, fact, getattr(applicant, fact)) == 1
