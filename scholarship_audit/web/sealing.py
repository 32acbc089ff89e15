"""From a draft to a decision that applicants know of: the blind review, the seal and the notices."""

from functools import partial
from typing import Any

from flask import Blueprint, request, url_for
from werkzeug.wrappers import Response

from scholarship_audit.blind_review import sampling
from scholarship_audit.errors import refusal
from scholarship_audit.report.sentences import letter_words
from scholarship_audit.report.sentences.letter_words import sending_sentences
from scholarship_audit.report.sentences.notice_words import contact_line
from scholarship_audit.report.sentences.record_words import sealed_by
from scholarship_audit.web.consent import with_consent
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import (
    BOTH,
    again,
    attempted,
    download,
    go,
    last_signer,
    require_confirmation,
    required_date,
    signer,
    typed,
    typed_date,
    uploads,
    words,
)
from scholarship_audit.web.rounds import round_page
from scholarship_audit.workflows.browse import RoundView, view_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.notices import MOST_LETTERS, check_notices, write_notices
from scholarship_audit.workflows.put_right import set_contact
from scholarship_audit.workflows.review import disputed_files, import_review, sample_review
from scholarship_audit.workflows.sending import notices_archive, outbox, record_sending

pages = Blueprint("sealing", __name__)


@pages.route("/rounds/<name>/review", methods=BOTH)
def review(name: str) -> Response:
    home = desk().home
    language = words().language
    if view_round(home, name).policy.funds:
        raise refusal("review_many_funds")

    def sample() -> Response:
        size = request.form.get("size", 0, int)
        drawn = sample_review(home, name, size=size, write=False, by=last_signer(), language=language)
        return download(f"{drawn.round} blind-review.xlsx", drawn.workbook)

    def take_back() -> Response:
        import_review(home, uploads("workbooks"), name, by=signer(), language=language)
        return again(words().say("The readers’ answers are recorded."))

    if done := attempted(sample=sample, take_back=take_back):
        return done
    return round_page("review", view_round(home, name), sizes=sampling, disputes=disputed_files(home, name))


@pages.route("/rounds/<name>/seal", methods=BOTH)
def seal(name: str) -> Response:
    here = desk()

    def sign() -> Response:
        require_confirmation()
        adopted = bool(typed("adopt"))
        done = finalize(
            name, home=here.home, by=signer(), reason=typed("reason"), adopt_weights=adopted, draft=typed("draft")
        )
        if here.setup and (here.setup.round_name or "").casefold() == done.round.casefold():
            here.keep(None)
        news = sealed_by(done.round, done.by, done.awarded, words())
        return go(url_for(".notices", name=done.round), [news])

    if done := attempted(seal=sign):
        return done
    view = view_round(here.home, name)
    return _notices_page(view) if view.current.seal else round_page("seal", view)


@pages.route("/rounds/<name>/notices", methods=BOTH)
def notices(name: str) -> Response:
    here = desk()
    at: dict[str, Any] = {"home": here.home, "round_name": name}

    def write() -> Response:
        asked: dict[str, Any] = at | {"date": typed_date("date"), "accept_by": typed_date("accept_by")}
        asked["everybody"] = bool(typed("everybody"))
        check_notices(**asked)
        here.start(partial(write_notices, contact=typed("contact"), by=signer(), **asked), "notices")
        return go(url_for("starting.running"))

    def fetch() -> Response:
        return download(f"{typed('folder')}.zip", notices_archive(here.home, name, typed("folder"), by=last_signer()))

    def sent() -> Response:
        before_change = bool(typed("before_change"))
        done = record_sending(
            required_date("sent"), folder=typed("folder"), before_change=before_change, by=signer(), **at
        )
        promised = done.policy.contact.appeal_days
        return again(*sending_sentences(done.letters, done.date, done.days_left, promised, words()))

    def correct_contact() -> Response | None:
        return with_consent(partial(set_contact, typed("contact"), reason=typed("reason"), **at))

    if done := attempted(write=write, fetch=fetch, sent=sent, contact=correct_contact):
        return done
    view = view_round(here.home, name)
    return _notices_page(view) if view.current.seal else go(url_for(".seal", name=name))


def _notices_page(view: RoundView) -> Response:
    found = outbox(home=desk().home, round_name=view.name)
    context = {"letter_words": letter_words, "contact_line": contact_line, "most_letters": MOST_LETTERS}
    return round_page("notices", view, outbox=found, **context)
