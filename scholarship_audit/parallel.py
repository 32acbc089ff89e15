"""Sharing a round's slow jobs between this process and workers on the other cores."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import Any

from loky import ProcessPoolExecutor, cpu_count
from threadpoolctl import threadpool_limits

MOST_WORKERS = 3
LIBRARIES = ("sklearn.ensemble", "fairlearn.reductions", "fairlearn.postprocessing", "scholarship_audit.compare.trial")
# Threads inside the numerical libraries would only fight the processes for the same cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# To take a job, this process must first import LIBRARIES. That is not worth it for the last second of work.
WORTH_JOINING_SECONDS = 1.0

Job = Callable[[], Any]


def dedicate_process() -> None:
    """Set up a process that ends with its round, before it imports numpy."""
    os.environ.update(ONE_THREAD)
    # Imports and page layout make millions of objects, nearly all in use.
    gc.disable()


def _prepare_worker() -> None:
    # Ctrl-C is for the parent, which then dismisses its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    dedicate_process()
    for name in LIBRARIES:
        import_module(name)
    gc.freeze()


class Workers:
    """Workers take jobs from the front of one queue once they are ready; this process takes them from the back.

    `chores` are what this process has to do sooner or later anyway, and does while it would otherwise wait.
    """

    def __init__(self, workers: int) -> None:
        self.chores: list[Job] = []
        self._queue: deque[tuple[Job, Future[Any]]] = deque()
        self._changed = threading.Condition()
        self._dismissed = False
        self._ready, self._taken, self._since = 0, 0, 0.0
        self._feeders = []
        for _ in range(workers):
            # The time-out ends a worker whose parent was killed.
            worker = ProcessPoolExecutor(1, env=ONE_THREAD, timeout=20)
            self._feeders.append(threading.Thread(target=self._feed, args=(worker, worker.submit(_prepare_worker))))
            self._feeders[-1].start()

    def _feed(self, worker: Any, prepared: Future[None]) -> None:
        with worker, suppress(BrokenExecutor):
            prepared.result()
            with self._changed:
                self._ready += 1
            while taken := self._take():
                job, result = taken
                try:
                    result.set_result(worker.submit(job).result())
                except Exception as error:
                    result.set_exception(error)

    def _take(self) -> tuple[Job, Future[Any]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._dismissed)
            if self._dismissed:
                return None
            self._since = self._since if self._taken else time.monotonic()
            self._taken += 1
            self._changed.notify_all()
            return self._queue.popleft()

    def start(self, jobs: Sequence[Job]) -> list[Future[Any]]:
        results: list[Future[Any]] = [Future() for _ in jobs]
        with self._changed:
            self._queue.extend(zip(jobs, results, strict=True))
            self._changed.notify_all()
        return results

    def finish(self, report: Callable[[], None] = lambda: None) -> None:
        """Return once every job has been taken, by a worker or here."""
        while self.chores:
            self.chores.pop(0)()
            report()
        joined = False
        while True:
            with self._changed:
                if not self._queue:
                    return
                joined = joined or not self._ready or self._seconds_left() > WORTH_JOINING_SECONDS
                if not joined:
                    self._changed.wait(0.1)
                    continue
                job, result = self._queue.pop()
            result.set_result(job())
            report()

    def _seconds_left(self) -> float:
        return (time.monotonic() - self._since) / self._taken * len(self._queue) if self._taken else 0

    def dismiss(self) -> None:
        """Waits for the workers to end: an exiting process would close their queues first, and then wait for them."""
        with self._changed:
            self._dismissed = True
            self._changed.notify_all()
        for feeder in self._feeders:
            feeder.join()


_at_work: ContextVar[Workers | None] = ContextVar("workers", default=None)


@contextmanager
def workers(wanted: bool = True) -> Iterator[Workers]:
    """The workers already at work, or new ones. They start importing at once, so ask as early as possible."""
    opened = _at_work.get()
    can_start = wanted and not multiprocessing.current_process().daemon
    pool = opened or Workers(min(MOST_WORKERS, cpu_count() - 1) if can_start else 0)
    token = _at_work.set(pool)
    try:
        with threadpool_limits(1):
            yield pool
    finally:
        _at_work.reset(token)
        if not opened:
            pool.dismiss()
