"""Looking an applicant up: their page, a trial with other values, and their letters."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, request, url_for
from werkzeug.wrappers import Response

from scholarship_audit.award.corrections import correctable
from scholarship_audit.award.fund_answers import conditions_on
from scholarship_audit.casework.explanation import NOTIFIED, Explanation
from scholarship_audit.policy.labels import is_percentile
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import exact, written
from scholarship_audit.report.charts.explanation_picture import picture
from scholarship_audit.report.sentences import record_words
from scholarship_audit.report.sentences.explanation_words import account
from scholarship_audit.report.sentences.values import shown
from scholarship_audit.web.casework import actions_for, answer_request, typed_values
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import (
    BOTH,
    applicant_url,
    attempted,
    download,
    go,
    is_live,
    labels_for,
    last_signer,
    page,
    signer,
    typed,
    words,
)
from scholarship_audit.web.review_fields import review_fields
from scholarship_audit.workflows.appeals import Docket, list_appeals, show_appeals
from scholarship_audit.workflows.browse import funds_today, programme, unfilled
from scholarship_audit.workflows.explain import explain, explanation_letter, find_applicants
from scholarship_audit.workflows.export import export_applicant, export_scope
from scholarship_audit.workflows.log import read_log
from scholarship_audit.workflows.notices import one_notice
from scholarship_audit.workflows.requests import list_requests

MOST_MATCHES = 25

pages = Blueprint("applicants", __name__)


@pages.route("/applicants", methods=BOTH)
def search() -> Response:
    """Find applicants. What is typed is posted, so that no name enters an address."""
    here = desk()
    text = here.held(request.args["q"], 1)[0] if "q" in request.args else typed("text")
    has_rounds = programme(here.home).policy is not None
    matches = find_applicants(text, home=here.home, limit=MOST_MATCHES + 1) if text and has_rounds else []
    if request.method == "POST" and not is_live():
        if len(matches) == 1:
            return go(applicant_url(matches[0].round, matches[0].decision.id))
        return go(url_for(".search", q=here.handle(text) if text else None))
    return page("search", text=text, matches=matches[:MOST_MATCHES], more=len(matches) > MOST_MATCHES)


@pages.route("/applicants/<handle>", methods=BOTH)
def applicant(handle: str) -> Response:
    """An applicant's page. While a value is being typed, only its explanation is made again."""
    round_name, who = desk().held(handle, 2)
    at: dict[str, Any] = {"home": desk().home, "round_name": round_name}
    tried: Explanation | None = None
    revealed: Docket | None = None

    def trial() -> None:
        nonlocal tried
        tried = explain(who, tried=typed_values("try"), **at)

    def reveal() -> None:
        nonlocal revealed
        revealed = show_appeals(who, restricted=True, by=signer(), **at)

    if done := attempted(trial=trial, reveal=reveal, **actions_for(who, round_name), **_downloads(who, round_name)):
        return done
    if is_live():
        found = tried or explain(who, **at)
        return page("trial", found.policy, **_explained(found))
    actual = explain(who, **at)
    policy = actual.policy
    labels = labels_for(policy)
    appeals = (revealed or show_appeals(who, **at)).appeals
    committee_offers = actual.sealed and policy.decided_by == "committee"
    return page(
        "applicant",
        policy,
        **_explained(tried or actual),
        actual=actual,
        appeals=[(appeal, list(record_words.appeal_sentences(appeal, labels))) for appeal in appeals],
        columns=correctable(policy),
        shown=shown,
        exported=_exported(who, at) if policy.applicants.person else [],
        as_typed=partial(_as_typed, policy),
        review_fields=partial(review_fields, actual, labels),
        percentiles=[column for column in policy.merit if is_percentile(column, policy)],
        notified=NOTIFIED,
        requests=[one for one in list_requests(**at).requests if one.applicant == who],
        log=read_log(who, **at).lines,
        asked_for=partial(_asked_for, actual),
        unfilled=unfilled(**at) if actual.sealed and not policy.funds else None,
        funds_today=funds_today(**at) if committee_offers and policy.funds else (),
    )


@pages.route("/appeals", methods=BOTH)
def appeals() -> Response:
    home = desk().home
    if not programme(home).policy:
        return page("appeals", appeals=(), requests=())

    def answer() -> Response:
        round_name, who = desk().held(typed("request"), 2)
        return answer_request(who, round_name)

    if done := attempted(answered=answer):
        return done
    found = list_requests(home=home)
    appeals = list_appeals(home=home).appeals
    return page("appeals", appeals=appeals, requests=found.requests, dropped=found.dropped)


def _explained(found: Explanation) -> dict[str, Any]:
    """What explanation.html shows."""
    labels = labels_for(found.policy)
    said = account(found, labels, every_fund="funds" in request.args)
    return {"found": found, "said": said, "picture": picture(found, labels)}


def _downloads(who: str, round_name: str) -> dict[str, Callable[[], Response]]:
    """An applicant's files. Their names stay in the browser's history, so they do not say whom they are about."""
    at: dict[str, Any] = {"home": desk().home, "round_name": round_name, "by": last_signer()}
    return {
        "letter": lambda: download(f"{round_name} explanation.pdf", explanation_letter(who, **at)),
        "notice": lambda: download(f"{round_name} notice.pdf", one_notice(who, **at)),
        "export": lambda: download(f"{round_name} export.json", export_applicant(who, **at).content),
        "readable": lambda: download(f"{round_name} export.pdf", export_applicant(who, readable=True, **at).pdf or b""),
    }


def _exported(applicant: str, at: dict[str, Any]) -> list[str]:
    """What an export would hold, where other applications have the same code."""
    scope = export_scope(applicant, **at)
    if len(scope.holds) == 1 and not scope.left_out:
        return []
    return list(record_words.export_sentences(scope, words()))


def _asked_for(found: Explanation, column: str) -> list[str]:
    """The answers that funds name, to pick a correction from."""
    return sorted({value for condition in conditions_on(column, found.sheet) for value in condition.allowed})


def _as_typed(policy: Policy, column: str, number: float) -> str:
    """A number for a field. Three decimals could be taken for thousands, so they get a fourth."""
    text = written(exact(number))
    if len(text.partition(".")[2]) == 3:
        text += "0"
    if is_percentile(column, policy):
        text += "%"
    return text.replace(".", ",") if words().language == "fr" else text
