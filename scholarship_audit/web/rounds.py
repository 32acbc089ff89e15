"""The list of rounds, and the pages that show one: summary, findings, awards, what if, checks and downloads."""

from decimal import Decimal
from functools import partial
from typing import Any

from flask import Blueprint, abort, request
from markupsafe import Markup
from werkzeug.wrappers import Response

from scholarship_audit.report.documents.governance import report_context
from scholarship_audit.report.sentences import verify_words
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.settings import settings_of
from scholarship_audit.web.consent import offer_typed, undo_chosen
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import BOTH, attempted, download, labels_for, last_signer, page, typed, words
from scholarship_audit.workflows.appeals import list_appeals
from scholarship_audit.workflows.awards import todays_file
from scholarship_audit.workflows.browse import (
    RoundView,
    funds_today,
    ranking,
    round_file,
    unfilled,
    view_round,
    view_rounds,
)
from scholarship_audit.workflows.log import read_log
from scholarship_audit.workflows.reports import Kind, make_report
from scholarship_audit.workflows.to_verify import to_verify
from scholarship_audit.workflows.whatif import what_if

pages = Blueprint("rounds", __name__)


def round_page(template: str, view: RoundView, **context: Any) -> Response:
    """Render a tab of a round, with all that the report's own sections need. Their headings are not numbered here."""
    contents: list[tuple[str, str]] = []

    def heading(anchor: str, title: str, about: str = "", *, is_folded: bool = False) -> Markup:
        contents.append((anchor, title))
        text = Markup('<span class="subject about">{}</span><h2 id="{}">{}</h2>').format(about, anchor, title)
        return Markup("<summary>{}</summary>").format(text) if is_folded else text

    def as_sealed(title: str) -> str:
        return words().say("As sealed: {text}", text=title) if shared["govern"].budget_changes else title

    shared = report_context(view.document, labels_for(view.policy), view.current)
    shared |= {"chapter": heading, "contents": contents, "as_sealed": as_sealed}
    return page(f"round/{template}", view.policy, round=view, **(shared | context))


@pages.get("/")
def home() -> Response:
    rounds = view_rounds(desk().home)
    if not rounds:
        return page("welcome")
    waiting = [appeal for appeal in list_appeals(home=desk().home).appeals if not appeal.outcome]
    return page("rounds", rounds=rounds, waiting=waiting)


@pages.get("/rounds/<name>/")
def summary(name: str) -> Response:
    return round_page("summary", view_round(desk().home, name))


@pages.get("/rounds/<name>/findings")
def findings(name: str) -> Response:
    return round_page("findings", view_round(desk().home, name))


@pages.get("/rounds/<name>/checks")
def checks(name: str) -> Response:
    return round_page(
        "checks", view_round(desk().home, name), to_verify=to_verify(desk().home, name), verify_words=verify_words
    )


@pages.route("/rounds/<name>/log", methods=BOTH)
def log(name: str) -> Response:
    if done := attempted(undo=partial(undo_chosen, name)):
        return done
    return round_page("log", view_round(desk().home, name), log=read_log(home=desk().home, round_name=name).lines)


@pages.get("/rounds/<name>/today.<any(xlsx, csv):suffix>")
def today(name: str, suffix: str) -> Response:
    by_fund = request.args.get("by") == "fund"
    found, content = todays_file(f".{suffix}", home=desk().home, round_name=name, by_fund=by_fund, by=last_signer())
    return download(f"{found.round} awards {found.date}.{suffix}", content)


@pages.route("/rounds/<name>/awards", methods=BOTH)
def awards(name: str) -> Response:
    if done := attempted(offer=partial(offer_typed, name, typed("offer_to") or None)):
        return done
    view = view_round(desk().home, name)
    today: dict[str, Any] = {}
    if view.current.seal and view.policy.funds:
        today["funds_today"] = funds_today(desk().home, name)
    elif view.current.seal:
        today["unfilled"] = unfilled(desk().home, name)
    stretch = ranking(desk().home, name, request.args.get("pool"), request.args.get("page", 1, int))
    return round_page("awards", view, stretch=stretch, **today)


@pages.get("/rounds/<name>/what-if")
def scenario(name: str) -> Response:
    size = request.args.get("size", type=float)
    strength = request.args.get("strength", 0.0, float)
    found = what_if(desk().home, name, strength=strength, size=None if size is None else Decimal(str(size)))
    return round_page("what_if", view_round(desk().home, name), scenario=found)


@pages.get("/rounds/<name>/files/<file>")
def file(name: str, file: str) -> Response:
    if file == "policy.toml":
        return download(file, policy_text(settings_of(view_round(desk().home, name).policy)).encode())
    content = round_file(desk().home, name, file, by=last_signer()) or abort(404)
    if file.startswith(("awards.", "offers.")) and view_round(desk().home, name).current.seal:
        file = file.replace(".", f" ({words().say('as sealed')}).")
    return download(f"{name} {file}", content)


@pages.get("/rounds/<name>/reports/<any(full, brief, public, compliance):kind>")
def report(name: str, kind: Kind) -> Response:
    made = make_report(desk().home, kind, name, language=words().language)
    return download(made.place, made.pdf)
