"""Long work, in a process of its own: it can be stopped, or run out of memory, and the desk carries on."""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from scholarship_audit.cautions import Caution, listen
from scholarship_audit.errors import InputError, UnfinishedError, system_problem
from scholarship_audit.problems import Problem
from scholarship_audit.wording.words import message

Work = Callable[..., Any]
Purpose = Literal["round", "notices"]
_STARTING = message("Starting")
_PARTING_SECONDS = 8


class Run:
    """A workflow that takes `progress`, under way. Once it is done, `round` names the round that it was about."""

    def __init__(self, work: Work, purpose: Purpose) -> None:
        self.purpose = purpose
        self.stage = _STARTING
        self.share = 0.0
        self.round: str | None = None
        self.problems: tuple[Problem, ...] = ()
        self.cautions: list[Caution] = []
        # Whether its problems have been shown.
        self.reported = False
        self._stopped = False
        context = multiprocessing.get_context("spawn")
        self._news, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_do, args=(work, purpose, theirs))
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def going(self) -> bool:
        return self.round is None and not self.problems

    @property
    def is_starting(self) -> bool:
        return self.stage == _STARTING

    def stop(self) -> None:
        """End the work. The record takes it whole or not at all, so there is nothing to tidy."""
        self._stopped = True
        if self.going:
            self._process.kill()
        self._listener.join()

    def _listen(self) -> None:
        with self._news, suppress(EOFError, OSError):
            while self.going:
                # The run's own workers may keep the pipe open after it has died.
                if self._news.poll(0.2) or (not self._process.is_alive() and self._news.poll()):
                    vars(self).update(self._news.recv())
                elif not self._process.is_alive():
                    break
        if self.going:
            self.problems = (Problem("run_stopped" if self._stopped else "run_died"),)
        # It holds the uploads, and would keep the desk from closing.
        self._process.join(_PARTING_SECONDS)
        self._process.kill()
        self._process.join()


def problems_of(error: Exception) -> tuple[Problem, ...]:
    """Any error as problems to show. A fault of the program is logged without its message, which could quote data."""
    if isinstance(error, InputError):
        return error.problems
    if isinstance(error, UnfinishedError):
        return (error.problem,)
    if isinstance(error, OSError) and error.strerror:
        return (system_problem(error),)
    if isinstance(error, MemoryError):
        return (Problem("run_died"),)
    print("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__, file=sys.stderr, flush=True)
    return (Problem("unexpected", value=type(error).__name__),)


def _do(work: Work, purpose: Purpose, news: Any) -> None:
    # Ctrl+C reaches every process of the terminal, and the desk stops this one itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cautions = listen()
    try:
        results = work(progress=lambda stage, done, total: news.send({"stage": stage, "share": done / (total or 1)}))
        news.send({"cautions": cautions})
        news.send({"round": results.document.round if purpose == "round" else results.round})
    except Exception as error:
        with suppress(OSError):
            news.send({"problems": problems_of(error)})
