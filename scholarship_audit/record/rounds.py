"""A round in the record: its results, its files and its events."""

import hashlib
import json
import re
import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scholarship_audit import clock
from scholarship_audit.award.fund import Terms
from scholarship_audit.casework.events import Drafted, Entry, Filed, Purged, Sealed, StationerySet
from scholarship_audit.casework.fold import fold
from scholarship_audit.casework.state import CERTIFICATE, RoundState
from scholarship_audit.casework.stationery import PLAIN
from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import nearest
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Code, Problem
from scholarship_audit.record.events import KIND_NAMES, StoredEvent, append, stored_events
from scholarship_audit.record.folder import RECORD
from scholarship_audit.record.store import Record, has_offers_table
from scholarship_audit.record.upgrade import policy_as_sealed, upgraded_results
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.serial import dumped, loaded, to_json

if TYPE_CHECKING:
    from scholarship_audit.results.document import RoundDocument

LONGEST_NAME = 60
# These two hold totals alone, and outlive a purge.
IMPERSONAL = ("brief.pdf", "report.pdf", "results.json")
KEPT = (*IMPERSONAL, CERTIFICATE)
# The folder, within a round's, for files that were found altered and were replaced.
ALTERED = "altered"
_NAME = re.compile(r"\w([\w .()-]*[\w)])?")
RESERVED = re.compile(rf"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?|{re.escape(RECORD)}.*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The columns behind each applicant's `values`, `groups` and `points`; and how finely the file gave the last.

    After their values, each has the scores of so many `readers` for a criterion. Version 0.1 kept only the means.
    Where scores were adjusted or there are stages, an object comes last: the "severities" that were taken out of each
    criterion's scores, and the number of the stage that they "stopped_at", or 0.
    """

    values: list[str]
    groups: list[str]
    points: list[str]
    decimals: list[int]
    readers: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Round:
    """A round as the record held it when it was read: the `text` of its results, and its `events`.

    Each part is parsed when it is first asked for, since a look-up needs little of the results.
    """

    number: int
    name: str
    layout: Layout = field(repr=False)
    text: str = field(repr=False)
    events: tuple[StoredEvent, ...] = field(repr=False)

    @cached_property
    def state(self) -> RoundState:
        return fold(self, [one.entry() for one in self.events], clock.now())

    @property
    def drafted(self) -> Entry[Drafted]:
        return self.state.drafted

    @property
    def sealed(self) -> Entry[Sealed] | None:
        return self.state.sealed

    @property
    def purged(self) -> Entry[Purged] | None:
        return self.state.purged

    @property
    def is_abandoned(self) -> bool:
        """Whether it was purged as a draft, and so never decided anything."""
        return bool(self.purged and not self.sealed)

    @property
    def files(self) -> dict[str, str]:
        """What the chain says that each of the round's files must be."""
        return {name: digest for name, digest in self.state.files.items() if name in KEPT or not self.purged}

    @cached_property
    def _stored(self) -> Any:
        return json.loads(self.text)

    @cached_property
    def document(self) -> "RoundDocument":
        from scholarship_audit.results.document import RoundDocument

        return loaded(RoundDocument, upgraded_results(self._stored) | {"policy": self.policy})

    @cached_property
    def policy(self) -> Policy:
        return policy_as_sealed(self._stored["policy"], self.drafted.event.settings)

    @cached_property
    def allocation(self) -> Allocation:
        return loaded(Allocation, self._stored["allocation"])

    @property
    def rule(self) -> Rule:
        return self.allocation.rule

    @property
    def decimals(self) -> dict[str, int]:
        return dict(zip(self.layout.points, self.layout.decimals, strict=True))

    def require_people(self) -> None:
        if self.purged:
            raise self.refusal("round_purged")

    def require_seal(self) -> None:
        """For what can only follow a final decision."""
        self.require_people()
        if not self.sealed:
            raise self.refusal("round_not_sealed")

    def refusal(self, code: Code, value: str | None = None, **details: object) -> InputError:
        """A refusal in the programme's language. Its value is the round's name, unless another is given."""
        problem = Problem(code, value=self.name if value is None else value, details={"round": self.name, **details})
        return InputError([problem], self.policy.language)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_names(texts: Iterable[str]) -> dict[str, str]:
    """An id or a fund's name may hold anything. Its PDF has a name that every system takes, and that no other has."""
    names = {}
    used = Counter[str]()
    for text in texts:
        stem = re.sub(r"[^\w@-]+", "_", text)[:60]
        stem = f"_{stem}" if RESERVED.fullmatch(stem) else stem
        used[stem.casefold()] += 1
        names[text] = f"{stem}.pdf" if used[stem.casefold()] == 1 else f"{stem} ({used[stem.casefold()]}).pdf"
    return names


def checked_name(name: str) -> str:
    """A round's name, refused unless every system takes it for a folder."""
    name = unicodedata.normalize("NFC", name.strip())
    if len(name) > LONGEST_NAME or not _NAME.fullmatch(name) or RESERVED.fullmatch(name):
        raise refusal("bad_round_name", value=name, longest=LONGEST_NAME)
    return name


def all_rounds(record: Record) -> list[Round]:
    """Any abandoned drafts; sealed rounds in the order of their sealing; then drafts, oldest first."""
    chain = stored_events(record)
    found = []
    for number, name, layout, text in record.db.execute("SELECT number, name, layout, document FROM rounds"):
        events = tuple(one for one in chain if one.round == name)
        if not events or events[0].kind != KIND_NAMES[Drafted]:
            raise refusal("record_damaged", file=str(record.home / RECORD))
        found.append(Round(number=number, name=name, layout=Layout(**json.loads(layout)), text=text, events=events))
    return sorted(found, key=lambda one: (not one.is_abandoned, not one.sealed, (one.sealed or one.drafted).number))


def find_round(record: Record, name: str) -> Round | None:
    """The round of this name, if any. Case is ignored, as folders on Windows and macOS ignore it."""
    key = unicodedata.normalize("NFC", name.strip()).casefold()
    return next((one for one in all_rounds(record) if one.name.casefold() == key), None)


def get_round(record: Record, name: str | None = None) -> Round:
    """The round of this name or, without one, the last of `all_rounds`."""
    if name is not None and (found := find_round(record, name)):
        return found
    rounds = all_rounds(record)
    if not rounds:
        raise refusal("no_rounds", file=str(record.home))
    if name is None:
        return rounds[-1]
    names = [one.name for one in rounds]
    problem = Problem("unknown_round", value=name, details={"choices": names}, suggestion=nearest(name, names))
    raise InputError([problem], rounds[-1].policy.language)


def draft_to_replace(record: Record, name: str) -> Round | None:
    """The round that running this name would replace. A sealed one is refused."""
    found = find_round(record, name)
    if found and found.sealed:
        raise found.refusal("round_sealed")
    return found


def last_sealed(record: Record) -> Round | None:
    return next((one for one in reversed(all_rounds(record)) if one.sealed), None)


def carried_stationery(record: Record, draft: Round) -> StationerySet | None:
    """What a draft takes over from the last sealed round, unless the office has given it stationery of its own."""
    earlier = last_sealed(record)
    if earlier is None or draft.state.stationeries:
        return None
    carried = earlier.state.stationery().for_next_round()
    return None if carried == PLAIN else StationerySet.to(carried, earlier.name)


def rule_in_force(rounds: Sequence[Round]) -> Rule | None:
    """The last that was adopted. Where the committee decides, a learned rule may be sealed without being adopted."""
    return next((one.rule for one in reversed(rounds) if one.sealed and one.sealed.event.adopted), None)


def save_draft(
    record: Record,
    document: "RoundDocument",
    terms: Terms,
    layout: Layout,
    files: Mapping[str, bytes],
    *,
    by: str | None,
) -> Round:
    """Make or replace a draft, as yet without applicants."""
    db = record.db
    name = document.round
    if earlier := draft_to_replace(record, name):
        name = earlier.name
        _forget(record, earlier, earlier.drafted.event.files)
    elif any((record.home / name / file).exists() for file in files):
        raise refusal("folder_taken", file=str(record.home / name))
    text = to_json(dumped(document))
    db.execute(
        """INSERT INTO rounds (name, salt, layout, document) VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE
        SET salt = coalesce(salt, excluded.salt), layout = excluded.layout, document = excluded.document""",
        (name, secrets.token_bytes(32), json.dumps(vars(layout)), text),
    )
    digests = {file: digest(content) for file, content in files.items()}
    drafted = Drafted(document=digest(text.encode()), files=digests, settings=document.policy.resolved(), terms=terms)
    append(record, drafted, by=by, round_name=name)
    draft = get_round(record, name)
    save_files(record, draft, files)
    return draft


def save_files(record: Record, round_: Round, files: Mapping[str, bytes]) -> None:
    """Into the round's folder, and into the record, so that a backup of the record is a backup of everything."""
    for name, content in files.items():
        record.db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (round_.number, name, content))
        record.changes.write[f"{round_.name}/{name}"] = content


def file_away(record: Record, round_: Round, files: Mapping[str, bytes], *, by: str | None) -> None:
    """For a file made after the draft, such as one that prints an event's hash. Its digest goes in a new event."""
    save_files(record, round_, files)
    digests = {name: digest(content) for name, content in files.items()}
    append(record, Filed(digests), by=by, round_name=round_.name)


def stored_files(record: Record, round_: Round) -> dict[str, bytes]:
    return dict(record.db.execute("SELECT name, content FROM files WHERE round = ? ORDER BY name", (round_.number,)))


def stored_file(record: Record, round_: Round, name: str) -> bytes | None:
    found = record.db.execute("SELECT content FROM files WHERE round = ? AND name = ?", (round_.number, name))
    return next((bytes(content) for (content,) in found), None)


def destroy_personal(record: Record, round_: Round) -> None:
    """Delete a round's applicants, their files and notes, and the salt of their digests."""
    _forget(record, round_, [name for name in round_.drafted.event.files if name not in IMPERSONAL])
    record.db.execute("DELETE FROM personal WHERE round = ?", (round_.name,))
    record.db.execute("UPDATE rounds SET salt = NULL WHERE number = ?", (round_.number,))


def holds_people(record: Record, round_: Round) -> bool:
    query = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE round = :round" for table in _tables_of_people(record))
    return bool(record.db.execute(query, {"round": round_.number}).fetchone())


def _tables_of_people(record: Record) -> list[str]:
    return ["applicants", "directories", *(["offers"] if has_offers_table(record) else [])]


def _forget(record: Record, round_: Round, files: Iterable[str]) -> None:
    for table in _tables_of_people(record):
        record.db.execute(f"DELETE FROM {table} WHERE round = ?", (round_.number,))
    for name in files:
        record.db.execute("DELETE FROM files WHERE round = ? AND name = ?", (round_.number, name))
        record.changes.remove.add(f"{round_.name}/{name}")
