"""The desk's pages as one application, with its style sheet, and what it answers when something goes wrong."""

import io
from importlib.resources import files
from typing import IO
from urllib.parse import urlencode

from flask import Flask, Request, abort, g, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from scholarship_audit.cautions import listen
from scholarship_audit.errors import InputError
from scholarship_audit.problems import Code, Problem
from scholarship_audit.web import applicants, funds, oversight, rounds, sealing, starting, stationery
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import UPLOAD_MEGABYTES, go, page
from scholarship_audit.web.run import problems_of
from scholarship_audit.wording.words import LANGUAGES

MEGABYTE = 2**20
_TEMPLATES = files("scholarship_audit.templates")
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml", "ttf": "font/ttf"}
_ASSETS = {
    file.name: file
    for folder in ("desk", "fonts")
    for file in (_TEMPLATES / folder).iterdir()
    if file.name.rpartition(".")[2] in _TYPES
}


class InMemory(Request):
    """Werkzeug would spool a large upload to a temporary file."""

    def _get_file_stream(self, *args: object, **kwargs: object) -> IO[bytes]:
        return io.BytesIO()


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.request_class = InMemory
    app.config.update(MAX_CONTENT_LENGTH=UPLOAD_MEGABYTES * MEGABYTE, MAX_FORM_MEMORY_SIZE=8 * MEGABYTE)
    for module in (rounds, funds, starting, sealing, stationery, applicants, oversight):
        app.register_blueprint(module.pages)
    app.add_url_rule("/assets/<name>", view_func=asset)
    app.before_request(_listen)
    app.before_request(_choose_language)
    app.register_error_handler(Exception, _trouble)
    return app


def asset(name: str) -> Response:
    content = (_ASSETS.get(name) or abort(404)).read_bytes()
    return send_file(io.BytesIO(content), _TYPES[name.rpartition(".")[2]], max_age=86400)


def _listen() -> None:
    g.cautions = listen()


def _choose_language() -> Response | None:
    others = request.args.to_dict()
    if (language := others.pop("language", None)) not in LANGUAGES:
        return None
    desk().visitor.language = language
    return go(f"{request.base_url}?{urlencode(others)}".removesuffix("?"))


def _trouble(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status = error.code or 500
        codes: dict[int, Code] = {404: "no_page", 413: "upload_too_large"}
        g.problems = (Problem(codes.get(status, "bad_request"), details={"limit": UPLOAD_MEGABYTES}),)
    else:
        status = 422 if isinstance(error, InputError) else 500
        g.problems = problems_of(error)
    return page("trouble", None, status)
