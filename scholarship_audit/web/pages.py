"""Rendering a page, and trying a form's action, which ends in news, a download, or problems on the same page."""

import datetime
import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import PureWindowsPath
from typing import Any

from flask import abort, g, redirect, request, send_file, url_for
from jinja2 import ChoiceLoader, DictLoader, Environment
from werkzeug.wrappers import Response

from scholarship_audit import clock
from scholarship_audit.casework.explanation import named
from scholarship_audit.errors import InputError, UnfinishedError, refusal
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.documents import pages
from scholarship_audit.report.sentences import record_words
from scholarship_audit.report.sentences.log_words import what_was_done
from scholarship_audit.report.sentences.notice_words import OUTCOMES
from scholarship_audit.tables.table import Upload
from scholarship_audit.web.desk import desk
from scholarship_audit.web.run import problems_of
from scholarship_audit.wording.desk_advice import reworded
from scholarship_audit.wording.problems import advice, describe
from scholarship_audit.wording.words import LANGUAGES, Words
from scholarship_audit.workflows.browse import Programme, programme

BOTH = ("GET", "POST")
UPLOAD_MEGABYTES = 300


@cache
def environment(language: str) -> Environment:
    """The reports' templates with the desk's, so that it can include their sections. Figures and asides differ."""
    shared = pages.environment(language)
    assert shared.loader
    parts = "".join(shared.loader.get_source(shared, name)[0] for name in ("parts.html", "desk/figure.html"))
    own = shared.overlay(loader=ChoiceLoader([DictLoader({"parts.html": parts}), shared.loader]), cache_size=400)
    own.globals = shared.globals | {
        "request": request,
        "url_for": url_for,
        "applicant_url": applicant_url,
        # Without the query or the anchor, which a form with no address would keep.
        "this_page": lambda: request.script_root + request.path,
        "advice": lambda problem: advice(reworded(problem, Words(language)), language),
        "describe": lambda problem: describe(reworded(problem, Words(language)), language),
        "named": named,
        "outcomes": OUTCOMES,
        "record_words": record_words,
        "what_was_done": what_was_done,
        "upload_megabytes": UPLOAD_MEGABYTES,
    }
    return own


def words() -> Words:
    """The language chosen; until then the programme's, or the browser's."""
    visitor = desk().visitor
    if visitor.language is None:
        policy = _programme().policy
        visitor.language = policy.language if policy else request.accept_languages.best_match(LANGUAGES, "en")
    return Words(visitor.language)


def labels_for(policy: Policy) -> Labels:
    return Labels(policy, words())


def page(template: str, policy: Policy | None = None, status: int = 200, /, **context: Any) -> Response:
    """Render a template of the desk. `policy` is that of the round shown; by default, the latest."""
    here = desk()
    latest = _programme()
    problems = g.get("problems", ())
    policy = policy or latest.policy
    news, here.news = here.news, []
    cautions = [one.problem for one in here.cautions]
    here.cautions = []
    shared = {"desk": here, "programme": latest, "policy": policy, "labels": policy and labels_for(policy)}
    shared |= {"news": news, "cautions": cautions, "problems": problems, "today": clock.today()}
    html = environment(words().language).get_template(f"desk/{template}.html").render(shared | context)
    return Response(html, 422 if problems and status == 200 else status, mimetype="text/html")


def attempted(**actions: Callable[[], Response | None]) -> Response | None:
    """Do what the posted form asks. None means that the page is to be shown, with any problems and what was typed."""
    if request.method != "POST":
        return None
    action = actions.get(request.form.get("action", "")) or abort(400)
    try:
        return action()
    except (InputError, UnfinishedError, OSError) as error:
        g.problems = problems_of(error)
        return None


def go(address: str, news: Iterable[str] = ()) -> Response:
    """Lead to another page, which tells the `news` and this request's cautions."""
    desk().news.extend(news)
    desk().cautions.extend(g.cautions)
    return redirect(address, 303)


def again(*news: str) -> Response:
    """Show the same page afresh, so that reloading it does not send the form twice."""
    return go(request.url, news)


def download(name: str, content: bytes) -> Response:
    """Hand a file over. A download shows no page, so one that was made with a caution has to be asked for again."""
    if g.cautions and "anyway" not in request.values:
        desk().cautions.extend(g.cautions)
        return page("caution")
    response = send_file(io.BytesIO(content), as_attachment=True, download_name=name.replace("/", " "))
    response.headers["Cache-Control"] = "no-store"
    return response


def applicant_url(round_name: str, applicant: str) -> str:
    return url_for("applicants.applicant", handle=desk().handle(round_name, applicant))


def is_live() -> bool:
    """Whether desk.js asks, to refresh a part of a page that is already shown."""
    return "X-Live" in request.headers


def typed(name: str) -> str:
    """What a field of the posted form holds; blank if it has none."""
    return request.form.get(name, "").replace("\r\n", "\n").strip()


def typed_date(name: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(typed(name)) if typed(name) else None
    except ValueError:
        raise refusal("bad_date", value=typed(name)) from None


def required_date(name: str) -> datetime.date:
    if (day := typed_date(name)) is None:
        raise refusal("bad_date", value="")
    return day


def signer() -> str:
    """The name that a form must give, since several people may share this computer's login."""
    if not typed("by"):
        raise refusal("no_actor")
    desk().visitor.name = typed("by")
    return typed("by")


def last_signer() -> str | None:
    """For what asks for no name, such as a download; without one, the record notes the login."""
    return desk().visitor.name or None


def require_confirmation() -> None:
    if not typed("confirmed"):
        raise refusal("not_confirmed")


def uploads(name: str) -> list[Upload]:
    files = request.files.getlist(name)
    return [Upload(PureWindowsPath(file.filename).name, file.read()) for file in files if file.filename]


def _programme() -> Programme:
    """The programme, or an empty one: a record that cannot be read must not take down the page that says so."""
    with suppress(InputError, OSError):
        return programme(desk().home)
    return Programme()
