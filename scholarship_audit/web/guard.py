"""What every request must show before the desk looks at it.

The token is the first part of every path rather than a cookie, which a browser would also send to any other program
that listens on this computer. Without it, another site cannot even address a request to the desk.
"""

import secrets
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.utils import redirect
from werkzeug.wrappers import Response

from scholarship_audit.wording.words import LANGUAGES, Words, message

LOOPBACK = "127.0.0.1"
HEADERS = {
    # Charts carry their own styles. Scripts come from the desk alone.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSED = message(
    "This address does not open the desk. Use the link in the window that started it: the link changes at each start."
)


class RequestGuard:
    """Lets through the requests that have the `token`.

    `pass_once` opens the desk a single time. It is what the browser is started with, as others can see commands.
    """

    def __init__(self, desk: WSGIApplication) -> None:
        self.desk = desk
        self.token = secrets.token_urlsafe(24)
        self.pass_once = secrets.token_urlsafe(24)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
            given = {name for name, _ in headers}
            return start_response(status, [*headers, *(h for h in HEADERS.items() if h[0] not in given)], error)

        return self._answer(environ)(environ, start)

    def _answer(self, environ: WSGIEnvironment) -> WSGIApplication:
        host = environ.get("HTTP_HOST")
        port = environ["SERVER_PORT"]
        key, slash, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        # Any other name could be one that a hostile site has pointed at this computer.
        if host not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):
            return _refusal()
        if environ["REQUEST_METHOD"] not in ("GET", "HEAD") and environ.get("HTTP_ORIGIN") != f"http://{host}":
            return _refusal()
        if _same(key, self.pass_once):
            self.pass_once = secrets.token_urlsafe(24)
            return redirect(f"/{self.token}/", 303)
        if not _same(key, self.token):
            return _refusal()
        environ["SCRIPT_NAME"] = f"/{self.token}"
        environ["PATH_INFO"] = slash + path
        return self.desk


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal() -> Response:
    return Response("\n\n".join(Words(language).say(_REFUSED) for language in LANGUAGES), 403, mimetype="text/plain")
