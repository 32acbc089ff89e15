"""What a purge destroyed, and what it could only point to."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class Copies:
    """Files of one kind in one folder, which is None for downloads."""

    what: str
    folder: str | None
    n: int


@dataclass(frozen=True)
class Elsewhere:
    """What people must destroy. `histories` were read for other rounds; a backup is None if it was downloaded."""

    inputs: tuple[str, ...]
    histories: tuple[str, ...]
    backups: tuple[str | None, ...]
    copies: tuple[Copies, ...]
    unfinished: tuple[str, ...]


@dataclass(frozen=True)
class Purge:
    """What a purge did: to `files` of its own, and the second-reading `lists` of other rounds.

    `unknown` files stay in the round's folder, and `loose` ones in none. The certificate `hides` parts of some paths.
    """

    round: str
    by: str
    at: str
    hash: str
    applicants: int
    retained_until: datetime.date | None
    files: int
    unknown: int
    loose: int
    lists: tuple[str, ...]
    elsewhere: Elsewhere
    hides: bool


@dataclass(frozen=True)
class Listed:
    """A row of a second-reading list. A text that the history lacked is ""; `merit` is by the policy's column."""

    round: str
    id: str
    name: str
    merit: dict[str, float | str]
