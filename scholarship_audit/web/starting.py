"""Starting a round: its files, the pages of questions, a check, and the run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, abort, request, url_for
from werkzeug.wrappers import Response

from scholarship_audit.cautions import caution
from scholarship_audit.errors import refusal
from scholarship_audit.problems import Problem
from scholarship_audit.report.sentences.file_notes import review_notes
from scholarship_audit.report.sentences.preview_words import outlook
from scholarship_audit.report.workbooks.readers import READERS
from scholarship_audit.setup.answers import answer
from scholarship_audit.setup.attached import ATTACHMENTS
from scholarship_audit.setup.finish import finished, policy_of
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.start import start_setup, with_files, with_policy_text
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.steps import STEPS, cards_of, unanswered
from scholarship_audit.web.desk import desk
from scholarship_audit.web.form import Form
from scholarship_audit.web.pages import (
    BOTH,
    again,
    attempted,
    download,
    go,
    is_live,
    labels_for,
    last_signer,
    page,
    require_confirmation,
    typed,
    uploads,
    words,
)
from scholarship_audit.wording import file_terms
from scholarship_audit.wording.words import LANGUAGES
from scholarship_audit.workflows.browse import programme
from scholarship_audit.workflows.demo import run_demo
from scholarship_audit.workflows.preview import look_before_running, readers_so_far
from scholarship_audit.workflows.round import run_round

pages = Blueprint("starting", __name__)


@pages.route("/new", methods=BOTH)
def files() -> Response:
    here = desk()
    if here.is_demo:
        abort(404)

    def read() -> Response:
        applicants, history, policy = (uploads(name) for name in ("applicants", "history", "policy"))
        if not applicants:
            raise refusal("no_applicants_file")
        base = policy[0] if policy else request.args.get("round")
        attached = {name: uploads(name) for name in ATTACHMENTS}
        setup = start_setup(here.home, applicants[0], history, base=base, language=words().language, attached=attached)
        here.keep(setup)
        return go(url_for(".questions", step="reading"))

    def discard() -> Response:
        here.keep(None)
        return again()

    return attempted(read=read, replace=_replace_files, discard=discard) or _step("files", "files", here.setup)


@pages.route("/new/<any(reading, columns, criteria, funds, budget, readers):step>", methods=BOTH)
def questions(step: str) -> Response:
    form = Form(setup := _setup())

    def save() -> Response:
        form.require_current()
        desk().keep(answered := answer(setup, dict(form.answers()), words().language))
        to = typed("to")
        if to in LANGUAGES:
            return go(url_for(".questions", step=step, language=to))
        if to == "files":
            return go(url_for(".files"))
        # An answer about the files may raise another question, and everything else depends on it.
        if step == "reading" and _reading_is_open(answered):
            caution(Problem("unanswered"), words().language)
            return again()
        if (step, to) == ("criteria", "budget") and cards_of(answered, "funds", words()):
            to = "funds"
        return go(url_for(".check") if to == "check" else url_for(".questions", step=to if to in STEPS else step))

    if done := attempted(save=save):
        return done
    if not (cards := cards_of(setup, step, words())):
        following = {"reading": "columns", "funds": "budget"}.get(step)
        return go(url_for(".questions", step=following) if following else url_for(".check"))
    return _step("questions", step, setup, form=form, cards=cards)


@pages.route("/new/check", methods=BOTH)
def check() -> Response:
    here = desk()
    form = Form(setup := _setup())
    text = policy_text(finished(setup)).strip()

    def edited() -> Setup:
        form.require_current()
        return setup if typed("text") == text else with_policy_text(setup, typed("text"))

    def run() -> Response:
        if (changed := edited()) is not setup:
            here.keep(changed)
            caution(Problem("text_edited"), words().language)
            return again()
        if typed("repeats"):
            require_confirmation()
        history = [book.source for book in setup.history] or None
        given: dict[str, Any] = {"history": history, "round_name": setup.round_name, "by": last_signer()}
        given["attached"] = setup.sources
        here.start(partial(run_round, setup.applicants.source, policy=policy_of(setup), home=here.home, **given))
        return go(url_for(".running"))

    def rewrite(language: str | None = None) -> Response:
        here.keep(edited())
        return go(url_for(".check", language=language))

    def save() -> Response:
        edited()
        return download("policy.toml", (typed("text") + "\n").encode())

    def of_readers(file: str, name: str) -> Response:
        return download(name, readers_so_far(setup)[file])

    more: dict[str, Callable[[], Response]] = {code: partial(rewrite, code) for code in LANGUAGES}
    more["readers_report"] = partial(of_readers, "report.pdf", "readers.pdf")
    more["readers_workbook"] = partial(of_readers, READERS, READERS)
    if done := attempted(run=run, rewrite=rewrite, replace=_replace_files, save=save, **more):
        return done
    found, preview = look_before_running(setup, here.home, words())
    ahead = {"outlook": outlook(preview, words()), "preview": preview} if preview else {}
    read_as = labels_for(found.policy) if found.policy else None
    reviews = review_notes(found.reviews, read_as) if read_as else []
    return _step("check", "check", setup, form=form, found=found, text=text, read_as=read_as, reviews=reviews, **ahead)


@pages.route("/run", methods=BOTH)
def running() -> Response:
    here = desk()

    def demo() -> Response:
        if not here.is_demo:
            abort(404)
        if not (programme(here.home).policy or (here.run and here.run.going)):
            here.start(partial(run_demo, here.home, words().language))
        return again()

    def stop() -> Response:
        if here.run:
            here.run.stop()
        return again()

    if done := attempted(demo=demo, stop=stop):
        return done
    if here.run is None:
        return go(url_for("rounds.home"))
    if here.run.round is None:
        here.run.reported = bool(here.run.problems) and not is_live()
        return page("run", run=here.run)
    if not is_live():
        here.cautions.extend(here.run.cautions)
        here.run.cautions = []
    return go(url_for("rounds.summary" if here.run.purpose == "round" else "sealing.notices", name=here.run.round))


def _setup() -> Setup:
    """The set-up under way. Working on it puts off the time when its files are let go."""
    here = desk()
    if here.setup is None:
        caution(Problem("files_let_go"), words().language)
        abort(go(url_for(".files")))
    here.keep(setup := here.setup)
    return setup


def _replace_files() -> Response:
    applicants = next(iter(uploads("applicants")), None)
    history = [] if typed("no_history") else uploads("history") or None
    attached = {name: own for name in ATTACHMENTS if (own := uploads(name))}
    attached |= {name: [] for name in ATTACHMENTS if typed(f"no_{name}")}
    desk().keep(setup := with_files(_setup(), applicants, history, attached, words().language))
    if request.endpoint == "starting.check" and not _reading_is_open(setup):
        return go(url_for(".check"))
    return go(url_for(".questions", step="reading"))


def _reading_is_open(setup: Setup) -> bool:
    return any(one.step == "reading" for one in unanswered(setup, words()))


def _has_step(setup: Setup | None, step: str) -> bool:
    """The pages about sheets, funds and readers are there only for files that raise such a question."""
    if step == "readers":
        return bool(setup and setup.has_readers)
    if step in ("reading", "funds"):
        return bool(setup and cards_of(setup, step, words()))
    return True


def _step(template: str, step: str, setup: Setup | None, **context: Any) -> Response:
    """Render a page of set-up, under the list of its steps."""
    asked = {name: words().say(title) for name, title in STEPS.items() if _has_step(setup, name)}
    steps = {"files": words().say("Spreadsheets"), **asked, "check": words().say("Check and run")}
    return page(
        f"new/{template}", setup=setup, step=step, steps=steps, terms=file_terms, attachments=ATTACHMENTS, **context
    )
