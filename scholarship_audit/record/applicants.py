"""A round's applicants: a row each, found by id, by rank or by part of a name."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from itertools import islice, repeat
from typing import Any

from scholarship_audit.award.allocator import Candidacy
from scholarship_audit.casework.sealed import Applicant, Entrants, Offer
from scholarship_audit.policy.names import fold, without_point
from scholarship_audit.record.offers import stored_offers
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record

# As stored. Exact numbers are text, "" where there is none; the last three are JSON lists in the round's `layout`.
COLUMNS = (
    *("id", "name", "email", "language", "person", "row", "pool", "asked", "rank", "score", "status", "amount"),
    *("decided_by", "advised", "lottery", "picks", "leaning", "inputs", "groups", "points"),
)
_LISTS = {"values": "inputs", "groups": "groups", "points": "points"}
_SELECT = f"SELECT {', '.join(COLUMNS)} FROM applicants"
_WAITING = "FROM applicants INDEXED BY waiting WHERE round = ? AND pool = ? AND status = 'alternate'"


@dataclass(frozen=True)
class StoredRoll:
    """A round's applicants, as `casework.sealed.Roll` asks for them."""

    record: Record
    round: Round

    def find(self, applicant: str) -> Applicant | None:
        """An id is matched as intake tells ids apart: whatever its case and accents."""
        return next(_select(self.record, self.round, "by_key", "key = ?", _key(without_point(applicant.strip()))), None)

    def at_rank(self, pool: str, rank: int) -> Applicant | None:
        return next(_select(self.record, self.round, "by_rank", "pool = ? AND rank = ?", pool, rank), None)

    def ranked(self, pool: str) -> Iterator[Candidacy[tuple[str, str]]]:
        """Each one's id and score, as text, since few of them are ever compared."""
        query = "SELECT id, score, asked FROM applicants INDEXED BY by_rank WHERE round = ? AND pool = ? AND rank > 0"
        for who, score, asked in self.record.rows(f"{query} ORDER BY rank", self.round.number, pool):
            yield (who, score), pool, Decimal(asked) if asked else None

    def alternates(self, pool: str) -> Iterator[Applicant]:
        return _select(self.record, self.round, "waiting", "pool = ? AND status = 'alternate' ORDER BY rank", pool)

    def refused(self, pool: str, below: int) -> Iterator[Applicant]:
        condition = "pool = ? AND rank > ? AND status = 'refused' ORDER BY rank"
        return _select(self.record, self.round, "by_rank", condition, pool, below)

    def largest_amount(self) -> Decimal | None:
        query = "SELECT DISTINCT amount FROM applicants WHERE round = ? AND amount != ''"
        return max((Decimal(text) for (text,) in self.record.db.execute(query, (self.round.number,))), default=None)

    def alternates_before(self, pool: str, rank: int) -> int:
        query = f"SELECT count(*) {_WAITING} AND rank < ?"
        return int(self.record.db.execute(query, (self.round.number, pool, rank)).fetchone()[0])

    def last_alternate(self, pool: str) -> int | None:
        query = f"SELECT max(rank) {_WAITING}"
        rank: int | None = self.record.db.execute(query, (self.round.number, pool)).fetchone()[0]
        return rank

    @cached_property
    def offers(self) -> dict[str, list[Offer]]:
        found: dict[str, list[Offer]] = {}
        for offer in stored_offers(self.record, self.round):
            found.setdefault(offer.applicant, []).append(offer)
        return found

    @cached_property
    def entrants(self) -> Entrants:
        stored = table(self.record, self.round, "id", "rank", "values")
        return Entrants(ids=stored["id"], values=stored["values"], ranked=list(map(bool, stored["rank"])))


def save_applicants(record: Record, round_: Round, columns: Mapping[str, Sequence[Any]]) -> None:
    ids = columns["id"]
    rows = zip(repeat(round_.number), range(len(ids)), map(_key, ids), *(columns[name] for name in COLUMNS))
    record.db.executemany(f"INSERT INTO applicants VALUES ({', '.join('?' * (len(COLUMNS) + 3))})", rows)
    record.db.execute("INSERT INTO directories VALUES (?, ?)", (round_.number, _directory(ids, columns["name"])))


def of_person(record: Record, round_: Round, person: str) -> Iterator[Applicant]:
    return _select(record, round_, None, "person = ? COLLATE NOCASE", person)


def holders(record: Record, round_: Round, column: str, text: str) -> int:
    """How many of a round's applicants have a text in one of COLUMNS."""
    query = f"SELECT count(*) FROM applicants WHERE round = ? AND {column} = ? COLLATE NOCASE"
    return int(record.db.execute(query, (round_.number, text)).fetchone()[0])


def all_applicants(record: Record, round_: Round) -> Iterator[Applicant]:
    """In the order of their ids."""
    return _select(record, round_, None, "1 ORDER BY position")


def table(record: Record, round_: Round, *names: str) -> dict[str, Any]:
    """Whole columns in the order of the ids, many times faster than `all_applicants`.

    A name among COLUMNS gives a list as stored; "values", "groups" and "points" give {column: list}. With "values",
    "particulars" gives each applicant's `reviews`, `severities` and `stopped_at`, if the round has any.
    """
    with_particulars = "particulars" in names
    names = tuple(name for name in names if name != "particulars")
    stored = [_LISTS.get(name, name) for name in names]
    if unknown := set(stored) - set(COLUMNS):
        raise KeyError(unknown)
    query = f"SELECT {', '.join(stored)} FROM applicants WHERE round = ? ORDER BY position"
    rows = record.db.execute(query, (round_.number,)).fetchall()
    found: dict[str, Any] = {name: [row[place] for row in rows] for place, name in enumerate(names)}
    for name in _LISTS.keys() & found.keys():
        lists = json.loads(f"[{','.join(found[name])}]")
        found[name] = {
            column: [row[place] for row in lists] for place, column in enumerate(getattr(round_.layout, name))
        }
        if name == "values" and with_particulars:
            start = len(round_.layout.values)
            found["particulars"] = [_particulars(iter(row[start:]), round_) for row in lists if len(row) > start]
    return found


def search(record: Record, round_: Round, text: str, limit: int) -> list[Applicant]:
    """Those whose id and name hold every word of a text, whatever the order, case and script; an exact id first."""
    exact = StoredRoll(record, round_).find(text)
    lines = b""
    if not round_.purged:
        # A SELECT would copy a large round's megabytes twice.
        with record.db.blobopen("directories", "lines", round_.number, readonly=True) as blob:
            lines = _in_ascii(blob.read())
    parts = _in_ascii(fold(text.replace(",", " ")).encode()).replace(b"-", b" ").split()
    found = [exact] if exact else []
    for position in islice(_matches(lines, parts), limit) if parts else ():
        found += [one for one in _select(record, round_, None, "position = ?", position) if one != exact]
    return found[:limit]


def rows_digest(record: Record, round_: Round) -> str:
    """One digest of everybody, with the salt that a purge destroys."""
    salt, layout = record.db.execute("SELECT salt, layout FROM rounds WHERE number = ?", (round_.number,)).fetchone()
    total = hashlib.sha256((salt or b"") + layout.encode())
    query = f"SELECT position, key, {', '.join(COLUMNS)} FROM applicants WHERE round = ? ORDER BY position"
    rows = record.db.execute(query, (round_.number,))
    # The size of a batch is part of the format.
    while batch := rows.fetchmany(1000):
        total.update(json.dumps(batch).encode())
    if round_.policy.funds:
        offers = record.db.execute("SELECT * FROM offers WHERE round = ? ORDER BY position", (round_.number,))
        total.update(json.dumps([row[1:] for row in offers]).encode())
    return total.hexdigest()


def directory_is_whole(record: Record, round_: Round) -> bool:
    stored = record.db.execute("SELECT lines FROM directories WHERE round = ?", (round_.number,)).fetchone()
    return bool(stored and _in_ascii(stored[0]) == _directory(*table(record, round_, "id", "name").values()))


def _particulars(cells: Iterator[Any], round_: Round) -> dict[str, Any]:
    """An applicant's `reviews`, `severities` and `stopped_at`, from what follows their values: see `Layout`."""
    reviews = {
        column: [score for score in islice(cells, readers) if score is not None]
        for column, readers in round_.layout.readers.items()
    }
    last: dict[str, Any] = next(cells, {})
    stage = last.get("stopped_at")
    return {
        "reviews": reviews,
        "severities": last.get("severities", {}),
        "stopped_at": list(round_.policy.stages)[stage - 1] if stage else "",
    }


def _key(text: str) -> str:
    return text.lower() if text.isascii() else fold(text)


def _directory(ids: Iterable[str], names: Iterable[str]) -> bytes:
    """A line per applicant. Searching this one text takes a tenth of the time of a scan of the table."""
    word = cache(_key)
    lines = (f"{one} {name}" for one, name in zip(ids, names, strict=True))
    plain = (
        line.lower() if line.isascii() and "\n" not in line else " ".join(map(word, line.split())) for line in lines
    )
    return _in_ascii(("\n".join(plain) + "\n").encode())


def _in_ascii(text: bytes) -> bytes:
    """As typed on any keyboard: Wałęsa is walesa, and O’Brien obrien. Version 0.1 stored such letters as they were."""
    if not text.isascii():
        from anyascii import anyascii

        spelt = cache(lambda letters: anyascii(letters.decode()).lower().encode())
        text = re.sub(rb"[\x80-\xff]+", lambda found: spelt(found[0]), text)
    return text.replace(b"'", b"")


def _matches(lines: bytes, parts: list[bytes]) -> Iterator[int]:
    """Each word that a line lacks lets the search leap to the next line that has it."""
    start = position = 0
    while True:
        places = [lines.find(part, start) for part in parts]
        if min(places) < 0:
            return
        line = lines.rfind(b"\n", 0, max(places)) + 1
        end = lines.index(b"\n", line) + 1
        position += lines.count(b"\n", start, line)
        if all(part in lines[line:end] for part in parts):
            yield position
        start = end
        position += 1


def _select(record: Record, round_: Round, index: str | None, condition: str, *parameters: Any) -> Iterator[Applicant]:
    # Without statistics, SQLite would rather walk a round's rows than use an index that does not cover them.
    query = f"{_SELECT} {f'INDEXED BY {index}' if index else ''} WHERE round = ? AND {condition}"
    for row in record.rows(query, round_.number, *parameters):
        cells = dict(zip(COLUMNS, row, strict=True))
        lists = {name: iter(json.loads(cells.pop(stored))) for name, stored in _LISTS.items()}
        cells |= {name: {key: next(own) for key in getattr(round_.layout, name)} for name, own in lists.items()}
        cells |= _particulars(lists["values"], round_)
        cells["points"] = {column: Decimal(text) for column, text in cells["points"].items() if text}
        cells |= {name: Decimal(cells[name]) if cells[name] else None for name in ("asked", "score", "amount")}
        cells |= {name: bool(cells[name]) for name in ("advised", "lottery")}
        yield Applicant(**cells)
