"""What an open desk remembers between pages. All of it is in memory, and none of it is needed to read the record."""

import secrets
import threading
from dataclasses import dataclass, field
from pathlib import Path

from flask import abort, request

from scholarship_audit.cautions import Caution
from scholarship_audit.errors import refusal
from scholarship_audit.setup.state import Setup
from scholarship_audit.web.run import Purpose, Run, Work

IDLE_SECONDS = 2 * 60 * 60
KEY = "scholarship_audit.desk"


@dataclass
class Visitor:
    """The one person at the desk: their language once it is known, and the name that they last signed with."""

    language: str | None = None
    name: str = ""


@dataclass
class Desk:
    """One programme's desk. Its `news` and `cautions` wait for the next page that is shown."""

    home: Path
    visitor: Visitor
    is_demo: bool = False
    run: Run | None = None
    news: list[str] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    _setup: Setup | None = None
    _idle: threading.Timer | None = None
    _handles: dict[tuple[str, ...], str] = field(default_factory=dict)
    _held: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _starting: threading.Lock = field(default_factory=threading.Lock)

    @property
    def setup(self) -> Setup | None:
        return self._setup

    def keep(self, setup: Setup | None) -> None:
        """Hold a set-up with its uploads, or let them go. They also go when nobody has worked on them for a while."""
        if self._idle:
            self._idle.cancel()
        self._setup = setup
        if setup:
            self._idle = threading.Timer(IDLE_SECONDS, self.keep, [None])
            self._idle.daemon = True
            self._idle.start()

    def start(self, work: Work, purpose: Purpose = "round") -> None:
        """Start long work, one at a time. A second click joins the run that is starting."""
        with self._starting:
            if not (self.run and self.run.going):
                self.run = Run(work, purpose)
            elif self.run.purpose != purpose or not self.run.is_starting:
                raise refusal("desk_busy")

    def handle(self, *texts: str) -> str:
        """A random stand-in for a name or an id in an address, which the browser's history would keep past a purge."""
        handle = self._handles.setdefault(texts, secrets.token_hex(8))
        self._held[handle] = texts
        return handle

    def held(self, handle: str, parts: int) -> tuple[str, ...]:
        """The texts that a handle stands for, which must be so many `parts`."""
        texts = self._held.get(handle, ())
        return texts if len(texts) == parts else abort(404)

    def forget_people(self) -> None:
        self.keep(None)
        self._handles.clear()
        self._held.clear()

    def close(self) -> None:
        if self.run:
            self.run.stop()
        self.forget_people()


def desk() -> Desk:
    """The one that this request is for: the programme's, or the demo's."""
    found: Desk = request.environ[KEY]
    return found
