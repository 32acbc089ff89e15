"""Check a record against itself and against the files beside it, and make every decision again."""

from pathlib import Path

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.problems import Problem
from scholarship_audit.progress import Progress, silent
from scholarship_audit.record import store
from scholarship_audit.record.events import stored_events
from scholarship_audit.record.faults import NONSENSE, chain_faults, round_faults
from scholarship_audit.record.folder import RECORD
from scholarship_audit.record.rounds import all_rounds
from scholarship_audit.record.store import Record
from scholarship_audit.results.verification import Checked, Verification
from scholarship_audit.wording.words import message


def verify(*, home: Path, seal: str | None = None, progress: Progress = silent) -> Verification:
    """Find a record's faults. Its chain must hold any `seal`: a filed report's hash, or 12 characters or more of it."""
    # The write lock keeps another command from changing the files while they are compared.
    opened = store.writing if store.is_writable(home) else store.reading
    try:
        with opened(home) as record:
            return _verify(record, seal, progress)
    except InputError as error:
        if error.problems[0].code != "record_damaged":
            raise
    except NONSENSE:
        pass
    return Verification((Problem("record_damaged", str(home / RECORD)),))


def _verify(record: Record, seal: str | None, progress: Progress) -> Verification:
    path = str(record.home / RECORD)
    if record.db.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
        raise refusal("record_damaged", file=path)
    faults = list(chain_faults(record))
    chain = stored_events(record)
    rounds = all_rounds(record)
    lost = {event.round for event in chain if event.round} - {one.name for one in rounds}
    faults += [Problem("round_gone", path, value=name) for name in sorted(map(str, lost))]
    typed = "".join((seal or "").lower().split())
    if seal is not None and (len(typed) < 12 or not any(event.hash.startswith(typed) for event in chain)):
        faults.append(Problem("seal_unknown", path, value=typed))
    checked = []
    for done, round_ in enumerate(rounds):
        progress(message("Replaying the decisions"), done, len(rounds))
        found = list(round_faults(record, round_))
        faults += found
        applicants = None if found else round_.allocation.applicants
        checked.append(
            Checked(round_.name, round_.sealed.hash if round_.sealed else None, bool(round_.purged), applicants)
        )
    return Verification(tuple(faults), tuple(checked), len(chain), record.head)
