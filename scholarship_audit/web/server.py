"""The desk on this computer's loopback address, with the demo's desk beside it in a folder of its own."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from waitress import wasyncore
from waitress.server import create_server

from scholarship_audit.errors import refusal
from scholarship_audit.web.app import MEGABYTE, create_app
from scholarship_audit.web.desk import KEY, Desk, Visitor
from scholarship_audit.web.guard import LOOPBACK, RequestGuard
from scholarship_audit.web.pages import UPLOAD_MEGABYTES

DEMO = "/demo"


@dataclass(frozen=True)
class Server:
    desk: Desk
    guard: RequestGuard
    waitress: Any
    channels: dict[int, Any]

    @property
    def origin(self) -> str:
        return f"http://{LOOPBACK}:{self.waitress.effective_port}"

    @property
    def link(self) -> str:
        return f"{self.origin}/{self.guard.token}/"

    @property
    def single_use_link(self) -> str:
        return f"{self.origin}/{self.guard.pass_once}/"

    def serve(self) -> None:
        """Until Ctrl+C, or `stop`."""
        self.waitress.run()

    def stop(self) -> None:
        """From another thread."""
        self.waitress.trigger.pull_trigger(lambda: wasyncore.close_all(self.channels))


@contextmanager
def open_desk(home: Path, *, port: int = 0, language: str | None = None) -> Iterator[Server]:
    """Listen on a port, without serving yet. Port 0 takes any that is free."""
    if home.exists() and not home.is_dir():
        raise refusal("not_a_folder", file=str(home))
    app = create_app()
    visitor = Visitor(language)
    # Its warnings are about queues, and its errors would quote the address asked for.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    with (
        tempfile.TemporaryDirectory(prefix="scholarship-audit-demo-", ignore_cleanup_errors=True) as scratch,
        closing(Desk(home.resolve(), visitor)) as own,
        closing(Desk(Path(scratch), visitor, is_demo=True)) as demo,
    ):

        def desks(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            environ[KEY] = own
            if environ["PATH_INFO"].startswith(f"{DEMO}/"):
                environ[KEY] = demo
                environ["SCRIPT_NAME"] += DEMO
                environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(DEMO)
            return app(environ, start_response)

        # A little above the pages' own limit, so that they can explain it. Nothing overflows to a temporary file.
        largest = (UPLOAD_MEGABYTES + 50) * MEGABYTE
        sizes = {"max_request_body_size": largest, "inbuf_overflow": largest, "outbuf_overflow": 2**40}
        guard = RequestGuard(desks)
        channels = dict[int, Any]()
        try:
            waitress = create_server(guard, channels, host=LOOPBACK, port=port, threads=6, recv_bytes=2**18, **sizes)
        except OSError as error:
            raise refusal("port_taken", value=str(port)) from error
        try:
            yield Server(desk=own, guard=guard, waitress=waitress, channels=channels)
        finally:
            waitress.task_dispatcher.shutdown(timeout=1)
            wasyncore.close_all(channels)
